#pragma once

// Playing rounds on this thread from stored values alone.

#include "arms/pull_index.hpp"
#include "engine/run_setup.hpp"
#include "engine/run_state.hpp"

namespace topcut {

/// The outcome of a round, unless it needs a pull that is not `known`.
std::optional<round_outcome> replay_round(const run_setup& setup, const plan& jobs, pull_log known);

/// The first pulls that a round would make, if each had a value that the rules allow.
std::vector<pull> first_pulls(const run_setup& setup, const plan& jobs, std::size_t count);

} // namespace topcut
