#pragma once

// What an agent does with its assignment. Nothing here needs an actor.

#include "arms/puller.hpp"
#include "engine/run_state.hpp"

namespace topcut {

/// Makes the pulls of some numbered jobs, under the rules that `pulls` follows.
outcome do_jobs(const plan& jobs, puller& pulls);

/// Does an assignment. An error becomes the report's failure, and only `pull_cancelled` is thrown.
report do_assignment(assignment work, puller& pulls, const catalogue& protocols);

/// Plays one round on this thread, agent after agent, with the same result as agents on many slots.
round_outcome play_inline(const plan& jobs, const split_rule& rule, puller& pulls);

/// Plays rounds with `play` until the run is over (true), or until it gives no outcome, which leaves that
/// round open.
bool play_to_end(run_state& run, const std::function<std::optional<round_outcome>(const plan&)>& play);

/// Plays all rounds that a run has left inline. After `pull_cancelled` its last round is still open.
void play_to_end(run_state& run, puller& pulls);

} // namespace topcut
