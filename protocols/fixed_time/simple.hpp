#pragma once

#include "protocols/fixed_time/schedule.hpp"

namespace topcut {

protocol_info simple_info();

namespace paper {

/// Algorithm 11, CollabTopMSimple, on the open arms.
task<done> simple(decisions& open_arms, step_budget limit);

/// The budget at which Lemma 28 bounds the error of `simple` by `error`, for an instance of this complexity.
double lemma_28_budget(std::size_t arms, std::size_t rounds, double complexity, double error);

} // namespace paper
} // namespace topcut
