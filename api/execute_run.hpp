#pragma once

// The one path by which every run is played: its actors, its run file and its result.

#include "actors/run_actors.hpp"
#include "api/checked_run.hpp"

#include <topcut/limits.hpp>

namespace topcut {

/// The local slots of a run or study that can keep `tasks` of them busy. Throws `error` if they could not
/// pull.
std::size_t local_slots(const arms& candidates, const options& controls, std::size_t tasks = limits::jobs);

/// Checks a scenario and runs it. Null for `host` starts an actor system for this run alone.
/// `other_stop` ends the run as the options' own token does.
result run_at(const hosting* host, arms candidates, const options& options,
              const std::stop_token& other_stop = {});

/// Plays a checked run. If it has no file, it creates the one that the options name, if they name any.
result execute_run(const hosting* host, checked_run run, const std::stop_token& other_stop = {});

} // namespace topcut
