#pragma once

// The one path by which every run is played: its actors, its run file and its result.

#include "actors/run_actors.hpp"
#include "store/run_file.hpp"

namespace topcut {

/// The local slots of a run or study that can keep `tasks` of them busy. Throws `error` if they could not
/// pull.
std::size_t local_slots(const arms& candidates, const options& controls, std::size_t tasks);

/// Checks a scenario and runs it. Null for `place` starts an actor system for this run alone.
/// `other_stop` ends the run as the options' own token does.
result run_at(const hosting* place, arms candidates, const options& options,
              const std::stop_token& other_stop = {});

/// Plays a checked run. Without a `file`, it creates the one that the options name, if they name any.
result execute_run(const hosting* place, run_setup setup, std::optional<run_file> file, pull_log stored,
                   const std::stop_token& other_stop = {});

} // namespace topcut
