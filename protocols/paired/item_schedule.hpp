#pragma once

// How many cells each arm gets in a round of `item_race`. It decides the cost, and leaves the proof alone.

#include <cstddef>
#include <span>
#include <vector>

namespace topcut {

/// What is known of the sum of an arm's row.
struct row_state {
  double low = 0;
  double estimate = 0;
  double high = 0;
  std::size_t drawn = 0; ///< The cells that its bets have read.
  std::size_t unseen = 0;
  bool leader = false; ///< Its estimate is among the largest m.
};

/// The cells of each arm in the first round of bets.
std::size_t first_cell_count(std::size_t arms, std::size_t places, std::size_t items);

/// The further cells of each arm, so that the leaders' lower bounds come within `slack` of the others' upper
/// bounds. `rounds` are left for that, this one included.
std::vector<std::size_t> next_cell_counts(std::span<const row_state> rows, double slack, std::size_t rounds);

} // namespace topcut
