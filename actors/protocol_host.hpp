#pragma once

#include "actors/actor_thread.hpp"
#include "actors/messages.hpp"
#include "arms/pull_index.hpp"
#include "engine/run_setup.hpp"

namespace topcut {

struct host_config {
  const run_setup* setup = nullptr;
  const pull_index* stored = nullptr; ///< Pulls that were paid for before.
  round_actor coordinator{};
  caf::actor listener{};
  /// Sends the listener `progress` after each round, and waits for `proceed`.
  bool pauses = false;
};

/// Starts the protocol actor, which hosts any protocol. It plays rounds through the coordinator, and at last
/// sends the listener a `result` or a `run_failure` and exits.
actor_thread spawn_protocol_host(caf::actor_system& system, host_config config);

/// The exception in flight, as a message.
run_failure current_failure();

} // namespace topcut
