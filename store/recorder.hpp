#pragma once

#include "store/run_file.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>
#include <thread>

namespace topcut {

using notifier = std::function<void(const std::string&)>;

/// Writes, and while that fails says why and tries again. It throws after a stop, or once it is plain that
/// the cause will not pass. `notify` may be null.
void write_patiently(run_file& file, const run_changes& changes, const std::stop_token& stop,
                     const notifier& notify);

/// Writes finished pulls to a run file on a thread of its own: at once if they are slow, and in batches if
/// not.
class recorder {
public:
  /// `run` ends the waiting for a write. The recorder asks for that stop itself if it has to give up.
  recorder(run_file& file, std::stop_source run, notifier notify);

  /// May be called on any thread. While a write is overdue it does not return, which pauses the pulling.
  void add(const pull_log& log);
  void add(const round_time& time);

  /// True once it has been given a pull.
  bool has_pulls() const { return has_pulls_; }

  /// Passes on what it has to say, on the caller's thread.
  void give_notices();

  /// Writes what is left, and throws if it has had to give up.
  void finish();

private:
  void write_until(const std::stop_token& stop);
  void take_waiting();

  run_file& file_;
  std::stop_source run_;
  notifier notify_;
  std::mutex mutex_;
  std::condition_variable_any news_;
  std::condition_variable_any written_;
  run_changes waiting_;
  run_changes writing_; ///< Kept until it is stored.
  std::optional<std::chrono::steady_clock::time_point> write_due_;
  std::vector<std::string> notices_;
  std::atomic<bool> has_pulls_ = false;
  std::exception_ptr failure_;
  std::jthread writer_;
};

} // namespace topcut
