#pragma once

#include "actors/slot_pool.hpp"

namespace topcut {

/// What other threads may read while a round is played.
struct meter {
  std::atomic<pull_count> pulls = 0;
  std::atomic<std::size_t> trials = 0;
};

/// Starts the coordinator: it splits each plan over the agents, and gathers. It holds no statistics.
/// `counts` must outlive it.
hub_actor spawn_hub(caf::actor_system& system, slot_pool_config terms, meter& counts);

} // namespace topcut
