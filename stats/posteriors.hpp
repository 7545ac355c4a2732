#pragma once

// Where each arm's true mean may lie, under a prior that is fitted to all the other arms.

#include <topcut/tally.hpp>

#include <vector>

namespace topcut {

/// What was seen of one arm.
struct reading {
  double mean = 0;
  /// For values of 0 and 1 their count, and otherwise one over the mean's variance. Zero if nothing was seen.
  double weight = 0;
};

/// Arms on one side of the cut whose readings are so alike that they share a posterior.
struct arm_group {
  double size = 0;
  bool chosen = false;
  reading typical{};
  std::vector<double> mass{};  ///< The chance of each of the grid's points.
  std::vector<double> above{}; ///< The chance of a mean above each point, which has half of its own mass.
};

struct posteriors {
  std::vector<double> points{}; ///< The grid, rising. It is densest at the cut.
  std::vector<arm_group> groups{};
  std::vector<std::uint32_t> group_of{}; ///< For each arm.
};

/// Every arm of `answer` must have been seen. Beyond a few passes, the time does not grow with the arms.
posteriors fit_posteriors(std::span<const reading> arms, bool binary, std::span<const arm_index> answer);

} // namespace topcut
