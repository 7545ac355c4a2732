#pragma once

// The planner of `focus`: it spends a round on the arms whose side of a cut is least certain.

#include "stats/stream.hpp"

#include <topcut/plan.hpp>

namespace topcut {

/// The cuts that matter. Cut k lies between the ranks k and k + 1.
struct cut_target {
  std::size_t low_cut = 0;
  std::size_t high_cut = 0;
  bool band = false; ///< Everything between the two cuts counts as lying on a cut.
  bool binary = false;
};

/// An arm's claim on a round's pulls.
struct arm_demand {
  double count = 0;    ///< Its pulls so far, at least 1.
  double variance = 0; ///< Of one pull.
  double score2 = 0;   ///< Its squared distance from the cut, in standard errors.
};

/// The value midway between the ranks `cut` and `cut` + 1. It reorders `scores`.
double cut_value(std::vector<double>& scores, std::size_t cut);

/// The variance of one pull of each tally, drawn towards their average so that a few pulls cannot mislead.
std::vector<double> shrunk_variances(std::span<const tally> tallies);

/// The claims of `arms`, each of which has been pulled.
std::vector<arm_demand> assess(const std::vector<tally>& totals, std::span<const arm_index> arms,
                               const cut_target& target);

/// Shares out `budget`, so that counts end in proportion to weights that fall with the distance from the cut.
/// No arm gets more than its entry of `room`, if that is given. Less is shared only when all room is used.
std::vector<pull_count> share_out(std::span<const arm_demand> demands, pull_count budget, stream& random,
                                  std::span<const pull_count> room = {});

/// The plan that spends `budget` on `arms`.
plan plan_pulls(const std::vector<tally>& totals, std::span<const arm_index> arms, const cut_target& target,
                pull_count budget, stream& random);

} // namespace topcut
