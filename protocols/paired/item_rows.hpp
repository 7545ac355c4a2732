#pragma once

#include "protocols/context.hpp"
#include "protocols/paired/item_bets.hpp"
#include "protocols/paired/item_schedule.hpp"

namespace topcut {

/// The places on the smaller side of the cut.
inline std::size_t smaller_side(const problem& problem) {
  return std::min(problem.places, problem.arms - problem.places);
}

/// What `item_race` knows of each arm's row, and what that proves. It works on the smaller side of the cut:
/// for m above n / 2 it finds the best n - m on 1 - x, and answers the others.
class item_rows {
public:
  /// `run` must outlive it.
  explicit item_rows(const context& run);

  std::span<const row_state> states() const { return states_; }

  /// Bets on the first items of the shuffled order, for a round in which all arms get them.
  void stake_on_prefix(std::size_t count);

  /// Draws this many items for each arm, and bets on them.
  plan draw(std::span<const std::size_t> counts);

  /// The cells that are sure to end the race: the rest of each row that may still belong in the answer.
  plan last_plan() const;

  /// Reads the ledger's new cells, and renews the bounds and the forecasts.
  void update();

  /// The answer that the bounds support best, and the tolerance that they prove for it.
  standing current() const;

  /// The certified answer, once the cells of `last_plan` are in.
  standing best_complete() const;

private:
  struct arm_bets {
    row_bets gains;
    row_bets losses;
  };

  /// The least of the lower bounds of some arms, and the largest upper bound of the others.
  struct split {
    std::vector<arm_index> chosen;
    double low = infinity;
    double high = -infinity;
  };

  split split_by(double row_state::* score) const;
  void stake(arm_index arm, std::span<const weighted_cell> unseen, std::size_t count);
  standing described(const std::vector<arm_index>& chosen) const;
  double slack() const { return run_.problem.tolerance * real(items_); }

  const context& run_;
  std::size_t items_;
  std::size_t places_;
  bool flipped_;
  seen_rows seen_;
  item_forecasts forecasts_;
  std::vector<arm_bets> bets_;
  std::vector<row_state> states_;
  std::size_t updates_ = 0;
};

} // namespace topcut
