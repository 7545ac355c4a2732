#include "engine/relative_tolerance.hpp"

namespace topcut {

double least_size(const relative_tolerance& relative, interval mean) {
  return std::max({0.0, mean.low - relative.zero, relative.zero - mean.high});
}

interval mean_at_cut(const problem& problem, std::span<const interval> intervals, const standing& now) {
  const interval by_rank = interval_at_rank(intervals, problem.places);
  if (!now.tolerance || now.answer.empty())
    return by_rank;
  // Arms that were dropped early have wide intervals, but the answer's worst arm is near the cut.
  interval worst{infinity, infinity};
  for (const arm_index arm : now.answer)
    worst = {std::min(worst.low, intervals[arm].low), std::min(worst.high, intervals[arm].high)};
  return {std::max(by_rank.low, worst.low - *now.tolerance),
          std::min(by_rank.high, worst.high + *now.tolerance)};
}

} // namespace topcut
