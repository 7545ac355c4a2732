#pragma once

#include "arms/spawn.hpp"

#include <chrono>
#include <cstdint>

namespace topcut {

/// How a program ended.
struct exit_report {
  int status = 0; ///< As `waitpid` gives it.
  double wall_seconds = 0;
  double cpu_seconds = 0;
};

/// A program and all that it starts, which are killed together, however this process ends. Wrappers such as
/// `timeout` leave their process group, but only a daemon leaves its session.
class session {
public:
  /// The arguments are those of `spawn`.
  session(const launch& program, std::span<const int> streams);
  session(const session&) = delete;
  session& operator=(const session&) = delete;
  ~session();

  /// Becomes readable when the program exits.
  int exit_watch() const { return watch_.number(); }

  /// Kills the program alone. It may be called on any thread, also after `end`.
  void interrupt() const;

  /// Kills whatever is left. Throws `run_error` if the program's status was lost.
  exit_report end();

private:
  std::optional<exit_report> kill_and_reap();

  std::optional<std::size_t> entry_; ///< In the table of live sessions.
  std::chrono::steady_clock::time_point started_;
  pid_t leader_ = 0;
  owned_descriptor watch_;
};

/// How often this process has been stopped and continued, as far as a blocked SIGCONT shows.
std::uint64_t pauses_so_far();

} // namespace topcut
