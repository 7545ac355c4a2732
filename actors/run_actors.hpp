#pragma once

// The actors of a run, behind an interface with no CAF in it.

#include "arms/pull_index.hpp"
#include "engine/run_setup.hpp"

namespace topcut {

struct hosting;

/// An actor system that serves many runs.
std::shared_ptr<const hosting> make_hosting();

/// True if the application's own agents make the pulls there.
bool brings_agents(const hosting* host);

/// The slots that a process uses for this source: `jobs`, or the default.
std::size_t slots_for(const source& values, std::optional<std::size_t> jobs);

/// A coordinator with its slots and workers. The thread that calls it also gets the options' callbacks.
class run_actors {
public:
  /// Null for `host` starts an actor system for these actors alone. `record` may be called on any thread.
  run_actors(const hosting* host, const options& controls, std::size_t slots,
             std::function<void(pull_log)> record);
  /// Waits until no slot is pulling.
  ~run_actors();

  /// Sets the arms that are pulled from now on.
  void set_arms(const arms& candidates);

  /// Plays a run to its end. It makes none of the `stored` pulls again.
  result run(const run_setup& setup, const pull_index& stored);

  /// Has assignments done, and gives their reports: all, or after a stop the first few.
  /// `on_tick` gets the number of trials that have been finished by these actors.
  std::vector<report> do_all(std::vector<assignment> work, const std::function<void(std::size_t)>& on_tick);

private:
  struct state;
  std::unique_ptr<state> state_;
};

} // namespace topcut
