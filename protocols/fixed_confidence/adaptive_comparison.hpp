#pragma once

// The pair test of `adaptive_race`, for one arm against all arms on the other side of the cut at once.

#include "protocols/fixed_confidence/adaptive_evidence.hpp"

#include <optional>
#include <vector>

namespace topcut {

/// How a stage tests one side. An arm of it beats a rival with slack e if, for every y,
/// (`own_constant` + its evidence above y) (`rival_constant` + the rival's evidence below y + e) reaches
/// exp(`threshold`).
struct pair_rule {
  bet_shape own_bets{};
  bet_shape rival_bets{};
  double own_constant = 0;
  double rival_constant = 0;
  double threshold = 0;

  /// The leaders' rule in a stage of `members` arms that may err with chance `delta`. It opens with `places`
  /// places still to fill, and `others` open arms beyond those.
  static pair_rule of_stage(const bet_shape& leaders, const bet_shape& challengers, std::size_t members,
                            std::size_t places, std::size_t others, double delta);

  /// The same rule from the other side, on mirrored values.
  pair_rule mirrored() const { return {rival_bets, own_bets, rival_constant, own_constant, threshold}; }
};

/// The arms of one side, which a rival meets together. Each side's values are such that larger is its own
/// way.
class side_comparison {
public:
  side_comparison(const pair_rule& rule, std::vector<staked_pulls> arms);

  /// Whether every arm of the side is shown to beat `rival`.
  bool beats(const staked_pulls& rival, double slack);

private:
  static constexpr int levels = 48;

  /// A value at which every arm's factor of the product has reached a level, or minus infinity.
  double point_of(int level);

  pair_rule rule_;
  std::vector<staked_pulls> arms_;
  double lowest_level_;
  double level_step_;
  std::array<std::optional<double>, levels + 1> points_{};
};

} // namespace topcut
