#pragma once

// Bounds for counts that were fixed beforehand. Each is wrong with a chance of at most `alpha`. Values with a
// range are scaled to [0, 1]. The proofs are in docs/analyze.md.

#include "stats/intervals.hpp"

#include <topcut/rewards.hpp>

namespace topcut {

interval fixed_sample_interval(const tally& values, reward_model model, double alpha);

/// The most by which the mean of `rival` can exceed that of `chosen`, if their values are independent.
double most_lead(const tally& rival, const tally& chosen, reward_model model, double alpha);

/// The same from the differences, the rival's value less the chosen arm's, on the items that both have.
double most_paired_lead(const tally& differences, reward_model model, double alpha);

} // namespace topcut
