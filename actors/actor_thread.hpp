#pragma once

// CAF 0.17 hangs if it cannot make the thread of a detached actor, and now and then keeps the thread of one
// that has used the network. So topcut's actors that may block run on threads of its own.

#include <caf/scoped_actor.hpp>

#include <functional>
#include <thread>

namespace topcut {

/// A blocking actor with its thread.
class actor_thread {
public:
  /// `body` must return once it receives an `exit_msg`. Throws `run_error` if no thread can be made.
  actor_thread(caf::actor_system& system, std::function<void(caf::scoped_actor&)> body);
  actor_thread(actor_thread&&) = default;
  actor_thread& operator=(actor_thread&&) = delete;

  /// Tells it to exit, and waits for that.
  ~actor_thread();

  const caf::actor& handle() const { return handle_; }

  void request_exit() const;

private:
  caf::actor handle_;
  std::jthread thread_;
};

/// Throws `run_error` unless there is room for the threads of an actor system, which CAF does not check.
void require_system_threads();

} // namespace topcut
