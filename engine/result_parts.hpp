#pragma once

// The parts of a result that a run and the analysis of a table share, in the user's sign and units.

#include "engine/run_setup.hpp"
#include "stats/chance.hpp"
#include "stats/intervals.hpp"

namespace topcut {

/// The part of a result that only repeats the scenario.
result result_of_scenario(const run_setup& setup);

void describe_values(arm_result& row, const tally& pulls, double score, interval bounds,
                     const value_map& map);

void describe_chances(result& out, const std::optional<chances>& estimated);

/// A gap on the protocols' scale, in the user's units or as a share of a mean of at least this size.
double user_tolerance(const run_setup& setup, double gap, double size_at_cut);

} // namespace topcut
