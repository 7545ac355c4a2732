#pragma once

#include "protocols/context.hpp"

namespace topcut::paper {

/// What one step of a fixed-time algorithm may spend.
///
/// Departure: the paper counts and rounds the pulls of one agent, T. A copy often has fewer than K pulls for
/// an arm, so this counts all K T, and the run deals them over the agents.
struct step_budget {
  pull_count pulls = 0;
  std::size_t rounds = 0;
  pull_count grain = 1; ///< A round costs a multiple of this: K under `time`, where idle agents count too.

  /// All that the run has left. `uncapped` is the number of rounds if the scenario gives none.
  static step_budget left_in(const context& run,
                             std::size_t uncapped = std::numeric_limits<std::size_t>::max());

  step_budget halved() const { return {pulls / 2, rounds, grain}; }

  /// What copies that share at most `most_rounds` rounds may divide. Rounding each round up is paid for here.
  step_budget for_copies(std::size_t most_rounds) const;
};

/// The part of a budget that level `s` gets: 6 / (pi^2 s^2), which sums to 1 over all levels.
double level_weight(std::size_t s);

/// How many of `wanted` copies one of `levels` levels may run, with `arms` arms in each.
///
/// Departure: copies that share rounds are all in memory, so their number is capped, and the run says so.
std::size_t copies_that_fit(context& run, double wanted, std::size_t arms, std::size_t levels);

/// H as the means of all pulls suggest it. Gaps that the budget could not resolve are raised to its limit.
double apparent_complexity(const context& run);

} // namespace topcut::paper
