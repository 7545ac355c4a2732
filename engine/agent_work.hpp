#pragma once

// What an agent does with its assignment. Nothing here needs an actor.

#include "arms/puller.hpp"
#include "engine/run_state.hpp"

#include <exception>

namespace topcut {

/// Does an assignment. An error becomes the report's failure, and also goes to `thrown` if that is given.
/// Only `pull_cancelled` and `allowance_used` are thrown.
report do_assignment(assignment work, puller& pulls, const catalogue& protocols,
                     std::exception_ptr* thrown = nullptr);

/// Plays one round on this thread, with the same result as on many slots.
round_outcome play_inline(const plan& jobs, const split_rule& rule, puller& pulls);

/// Plays rounds with `play` until the run is over (true), or until it gives no outcome, which leaves that
/// round open.
bool play_to_end(run_state& run, const std::function<std::optional<round_outcome>(const plan&)>& play);

/// Plays all rounds that a run has left inline. After `pull_cancelled` its last round is still open.
void play_to_end(run_state& run, puller& pulls);

} // namespace topcut
