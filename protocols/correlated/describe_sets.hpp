#pragma once

#include "stats/pair_weights.hpp"

#include <topcut/protocol.hpp>

namespace topcut {

/// Fills in what a result shows of the answer and the runner-up: each arm's mean correlation with the answer,
/// and the correlations among both sets and the arms nearest to the answer.
void describe_sets(const pair_weights& distances, std::span<const arm_index> constant_arms, standing& now);

} // namespace topcut
