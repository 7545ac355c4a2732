#pragma once

#include "actors/messages.hpp"
#include "arms/pull_index.hpp"
#include "engine/run_setup.hpp"

namespace topcut {

struct host_terms {
  const run_setup* setup = nullptr;
  const pull_index* stored = nullptr; ///< Pulls that were paid for before.
  hub_actor hub{};
  caf::actor listener{};
  /// Sends the listener `progress` after each round, and waits for `proceed`.
  bool pauses = false;
};

/// Starts the protocol actor, which hosts any protocol. After `proceed` it plays rounds through the hub, and
/// at last sends the listener a `result` or a `run_failure` and exits.
host_actor spawn_host(caf::actor_system& system, const host_terms& terms);

/// The exception in flight, as a message.
run_failure current_failure();

} // namespace topcut
