#pragma once

// Starting a process, and nothing of its later life.

#include "arms/descriptor.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <sys/types.h>

namespace topcut {

struct launch {
  std::vector<std::string> words{};
  std::string folder{};              ///< Empty is the current folder.
  std::optional<std::size_t> slot{}; ///< Becomes TOPCUT_SLOT in the environment.
};

/// Where a new process writes its own id before its program starts, padded with spaces.
struct id_entry {
  static constexpr std::size_t bytes = 8;
  int file = -1;
  std::size_t index = 0;
};

/// Starts a program as the leader of a new session, so it has no terminal. `streams` become its descriptors
/// from 0 on, with -1 for /dev/null, and it inherits no others. Throws `run_error` if it cannot be started.
pid_t spawn(const launch& program, std::span<const int> streams, id_entry entry = {});

struct pipe_ends {
  owned_descriptor reader{};
  owned_descriptor writer{};
};

pipe_ends open_pipe();

/// Takes over the descriptor that a system call returned, or throws `run_error` with its reason.
owned_descriptor opened(int result);

/// Raises this process's limit on open files as far as it may, and returns it. Programs get the old limit.
std::size_t raise_open_file_limit();

} // namespace topcut
