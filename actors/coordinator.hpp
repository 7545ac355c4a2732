#pragma once

#include "actors/slot_pool.hpp"

#include <atomic>

namespace topcut {

/// What other threads may read while a round is played.
struct progress_counts {
  std::atomic<pull_count> pulls = 0;
  std::atomic<std::size_t> trials = 0;
};

/// Starts the coordinator: it shares each round among the slots, and gathers. It holds no statistics.
/// `counts` must outlive it.
round_actor spawn_round_actor(caf::actor_system& system, slot_pool_config config,
                              std::function<void(pull_log)> record, progress_counts& counts);

} // namespace topcut
