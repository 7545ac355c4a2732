#pragma once

#include "actors/messages.hpp"

namespace topcut {

/// CAF gives each thread that starts a system or an actor a share in that system's logger. The system cannot
/// end on another thread while one is held, and the end of the program frees it before a static system.
inline void release_logger() {
  caf::logger::set_current_actor_system(nullptr);
}

/// An actor system of topcut's own. It reads no configuration file.
class node {
public:
  explicit node(bool networked);

  caf::actor_system& system() { return system_; }

  /// Lets whoever is at the other end of `socket` reach `coordinator`.
  void offer(int socket, const round_actor& coordinator);

  /// The coordinator at the other end of `socket`, or null if it does not answer.
  round_actor reach(int socket);

private:
  caf::actor_system_config config_;
  caf::actor_system system_;
};

/// Where a run's actors live, and which of them are the application's.
struct hosting {
  caf::actor_system& system;
  std::vector<agent_actor> agents{};
};

} // namespace topcut
