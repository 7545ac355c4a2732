#pragma once

// A tolerance that is a share of the mean becomes an absolute one, by a bound on the size of the mean at the
// cut. docs/guarantees.md has the proof.

#include "stats/intervals.hpp"

#include <topcut/protocol.hpp>

namespace topcut {

/// The share of the run's delta that goes to the bound. `problem::delta` is the rest.
inline constexpr double size_bound_share = 0.05;

/// How far from the user's 0 a mean in this interval must lie.
double least_size(const relative_tolerance& relative, interval mean);

/// Bounds on the m-th best mean, from the arms' intervals and from a tolerance that has been shown.
interval mean_at_cut(const problem& problem, std::span<const interval> intervals, const standing& now);

/// The gap that is within a share of any mean near a cut of this size.
inline double gap_for_share(double share, double size) {
  return size * share / (1 + share);
}

/// Its inverse: infinity if the gap could be all of the mean.
inline double share_for_gap(double gap, double size) {
  return gap == 0 ? 0 : gap < size ? gap / (size - gap) : infinity;
}

} // namespace topcut
