#pragma once

#include "actors/actor_thread.hpp"
#include "actors/messages.hpp"

#include <atomic>
#include <exception>
#include <stop_token>

namespace topcut {

/// What the slots of one node share.
struct slot_config {
  std::shared_ptr<const topcut::arms> arms{};
  const catalogue* protocols = nullptr;
  std::stop_token stop{};
  round_actor coordinator{};
  /// Takes finished pulls on the slot's thread. Without it, or under a limit, they go to the coordinator.
  std::function<void(pull_log)> record{};
  /// Gets the exception behind a report's failure, which cannot travel in a message.
  std::function<void(std::exception_ptr)> on_exception{};
  std::atomic<pull_count>* pulls_made = nullptr;
  bool has_peers = false; ///< Other nodes can take over from this one.
  /// How long a failure is held back, to be dropped if a stop follows. A service manager may signal a worker
  /// and its programs together, which must not end the run.
  double failure_delay_seconds = 0;
};

/// The slots of one node for one set of arms. Each is an actor with a thread and a sampler of its own, and
/// ends its programs before anyone hears that it is down.
class slot_group {
public:
  /// Throws `run_error` if their threads cannot all be made.
  slot_group(caf::actor_system& system, slot_config config, std::size_t count);
  slot_group(const slot_group&) = delete;
  slot_group& operator=(const slot_group&) = delete;

  /// Waits for the slots to exit. Unless they were cancelled, their servers see the end of their input.
  ~slot_group() { request_exit(); }

  std::vector<agent_actor> slots() const;

  /// Kills the pulls that are under way.
  void cancel() { cancel_.request_stop(); }

  void request_exit() const;

private:
  std::stop_source cancel_;
  std::stop_callback<std::function<void()>> on_stop_;
  slot_config config_;
  std::vector<actor_thread> threads_;
};

} // namespace topcut
