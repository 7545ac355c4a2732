#pragma once

// Intervals that hold at every count at once, so that any allocation and any stopping rule may use them.
// The proofs are in docs/guarantees.md.

#include "stats/numbers.hpp"

#include <vector>

namespace topcut {

struct interval {
  double low = -infinity;
  double high = infinity;
};

/// The means that one bet rules out, for values in [0, 1] whose own mean is above 0. `cost` is the logarithm
/// of the wealth that wins it, divided by the count.
double lower_end_at_stake(double mean, double variance, double stake, double cost);

/// For i.i.d. pulls in [0, 1]. It ever misses the mean with chance at most `alpha`.
interval bounded_interval(const tally& pulls, double alpha);

/// For i.i.d. normal pulls of unknown variance.
interval normal_interval(const tally& pulls, double alpha);

/// For values in [0, 1] that were drawn in this order, without replacement, from a set of `items`.
interval finite_interval(std::span<const double> values, pull_count items, double alpha);

/// Bounds on the mean of that `rank`, from 1, if every interval holds.
interval interval_at_rank(std::span<const interval> intervals, std::size_t rank);

/// By how much an arm left out of `answer` can exceed one in it, if every interval holds.
double top_tolerance(std::span<const interval> intervals, std::span<const arm_index> answer);

/// How far the mean of `answer` can lie from the mean of that `rank`, if every interval holds.
double selection_tolerance(std::span<const interval> intervals, arm_index answer, std::size_t rank);

} // namespace topcut
