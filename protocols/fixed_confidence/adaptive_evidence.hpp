#pragma once

// What one arm's pulls in one stage of `adaptive_race` say about its mean.

#include <topcut/rewards.hpp>
#include <topcut/tally.hpp>

#include <array>

namespace topcut {

using bet_row = std::array<double, 5>;

/// The five bets of a stage on one side, up to a scale that each arm has of its own.
struct bet_shape {
  reward_model model = reward_model::normal;
  double growth = 2; ///< From one bet to the next.
  double centre =
      0; ///< With a range, the mean near which the bets are to be used. Zero leaves them as they are.
  bet_row weights{0.1, 0.2, 0.3, 0.3, 0.1};

  /// A value's mirror image, in which larger is smaller.
  double mirrored(double value) const { return (model == reward_model::normal ? 0 : 1) - value; }
};

/// An arm's pulls since a stage opened, with the scale of its bets. With no pulls it has no evidence.
struct staked_pulls {
  tally pulls{};
  double scale = 0;
};

/// The evidence that an arm's mean is above a value: a lower bound on the wealth of its bets against that
/// value.
class mean_evidence {
public:
  mean_evidence(const bet_shape& shape, const staked_pulls& arm);

  double above(double value) const;

  /// A value at and below which the evidence grows no more.
  double lowest_value() const;

private:
  double log_wealth(std::size_t bet, double value) const;

  const bet_shape& shape_;
  double count_;
  double mean_;
  bet_row stakes_{};
  bet_row offsets_{}; ///< The part of each bet's log wealth that does not depend on the value.
};

} // namespace topcut
