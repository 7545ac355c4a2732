#pragma once

// What a run has established, on the protocols' scale.

#include "engine/run_state.hpp"
#include "protocols/context.hpp"
#include "stats/intervals.hpp"

namespace topcut {

/// The chance of a false claim that the whole run may have.
double run_delta(const problem& problem);

/// An interval for every arm. If they are proved, all hold together with chance at least 1 - `delta`.
std::vector<interval> arm_intervals(const run_state& run, double delta);

/// False if the intervals are only approximate.
bool intervals_are_proved(const run_state& run);

struct derived_guarantee {
  topcut::status status = status::uncertified;
  double confidence = 0;
  std::optional<double> tolerance{}; ///< Nothing if nothing was shown.
  bool from_intervals = false;
};

/// The protocol's own certificate or tolerance if it has one, and otherwise the one that intervals give.
derived_guarantee derive_guarantee(const problem& problem, const run_state& run, const standing& now);

} // namespace topcut
