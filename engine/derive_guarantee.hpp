#pragma once

// What a run has established, on the protocols' scale.

#include "engine/run_state.hpp"
#include "stats/intervals.hpp"

namespace topcut {

/// The chance that some interval misses, where no confidence was asked for.
inline constexpr double default_delta = 0.05;

/// An interval for every arm. With a declared model, all hold together with chance at least 1 - `delta`.
std::vector<interval> arm_intervals(const problem& problem, const run_state& run, double delta);

struct derived_guarantee {
  topcut::status status = status::uncertified;
  double confidence = 0;
  std::optional<double> tolerance; ///< Nothing if nothing was shown.
};

/// The protocol's own certificate or tolerance if it has one, and otherwise the one that intervals give.
derived_guarantee derive_guarantee(const problem& problem, const run_state& run, const standing& now);

} // namespace topcut
