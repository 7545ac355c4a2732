#pragma once

// How a round that was told as totals counts, when the pulls that were made are not those that were planned.

#include "engine/run_setup.hpp"
#include "store/stored_run.hpp"

namespace topcut {

struct planned_total {
  pull_count planned = 0;
  told_total told{};
};

/// One for each batch of the round's plan.
using totals_round = std::vector<planned_total>;

outcome outcome_of(const totals_round& round, const pull_rules& rules);

/// Puts the real counts into a result of these rounds, and says which arms got too few pulls.
void describe_totals(std::span<const totals_round> rounds, result& result);

} // namespace topcut
