#pragma once

#include "protocols/decisions.hpp"
#include "protocols/fixed_time/step_budget.hpp"

namespace topcut {

protocol_info general_info();

namespace paper {

/// The most frequent set, with the median estimate of each arm. Of equally frequent sets the first wins.
guess vote(std::span<const guess> guesses);

/// Algorithm 3, CollabTopMGeneral, on `candidates`. It leaves its answer and certificate in the standing.
/// Any other arms must have been pulled already: verification covers them too, with those pulls as estimates.
task<done> general(context& run, std::vector<arm_index> candidates, step_budget limit);

} // namespace paper
} // namespace topcut
