#pragma once

#include <topcut/options.hpp>

namespace topcut {

/// Writes a new key file that only its owner can read. Whoever holds it can run commands on the workers.
void generate_key(const std::string& file);

struct worker_options {
  std::string address{}; ///< The coordinator's HOST:PORT.
  std::string key_file{};
  std::optional<std::size_t> jobs{};            ///< Slots, with the same default as a run's.
  pull_function function{};                     ///< For runs whose pulls come from a C++ function.
  std::shared_ptr<const catalogue> protocols{}; ///< For studies. Null is the built-in catalogue.
  bool once = false;                            ///< Returns when the first connection ends.
  std::stop_token stop{};
  std::function<void(const std::string&)> on_notice{};
};

/// Works for one run after another, dialling again whenever the connection ends, until it is stopped.
/// Throws `run_error` if the coordinator has another key or version.
void serve(const worker_options& options);

} // namespace topcut
