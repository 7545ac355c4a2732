#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <stop_token>
#include <unordered_set>

namespace topcut {

/// Which arms have had their `setup` on one node. Its slots use this at the same time.
class arm_setups {
public:
  /// Calls `set_up` unless a call for this arm has returned true. While another slot's call for the arm is
  /// under way, it waits. Throws `pull_cancelled` once `stop` is requested.
  void run_once(std::size_t arm, const std::stop_token& stop, const std::function<bool()>& set_up);

private:
  void finish(std::size_t arm, bool succeeded);

  std::mutex mutex_;
  std::condition_variable_any finished_;
  std::unordered_set<std::size_t> running_;
  std::unordered_set<std::size_t> done_;
};

} // namespace topcut
