#pragma once

#include "arms/node_check.hpp"
#include "arms/pull_window.hpp"
#include "stats/numbers.hpp"

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <stop_token>

namespace topcut {

/// How a slot's pulls are watched from outside. No protocol or agent can read what passes here.
struct pull_watch {
  std::stop_token stop{};
  std::function<void(pull_log)> on_finished{};    ///< Gets the pulls that are recorded, or count for a limit.
  std::function<void(double)> on_unscored_cost{}; ///< Gets the cost of checks, and of tries that they undid.
  std::atomic<pull_count>* made = nullptr;        ///< Counts pulls, for the progress line.
  std::shared_ptr<node_check> node = std::make_shared<node_check>();
  bool has_peers =
      false; ///< Other nodes can take over, so this one is checked before a failure ends the run.
};

/// Counts the money and the time that one slot's pulls take, and passes on those that have finished.
class pull_meter {
public:
  explicit pull_meter(pull_watch watch) : watch_(std::move(watch)) {}

  const pull_watch& watch() const { return watch_; }

  /// Starts to count against a new allowance.
  void allow(spending allowance);

  bool limits_cost() const { return allowed_.cost < infinity; }
  bool has_used_allowance() const;

  /// Counts a request that was made, whatever comes of it.
  void count(const pull_request& made, double seconds);

  /// Counts pulls for the progress line, be they new, known or drawn as a tally.
  void count_progress(pull_count pulls) const;

  /// Counts the cost of a check.
  void count_check(double cost);

  /// Passes on the cost of a counted request whose values are dropped.
  void drop(const pull_request& made) const;

  /// Whether `pass_on` has a use for the pulls of this request's window.
  bool wants(const pull_request& made) const;

  void pass_on(pull_log log) const;

  /// Adds the seconds of each arm's pulls since the last call, if their rules asked for them.
  void take_timings(std::vector<arm_details>& details);

private:
  void pass_on_unscored(double cost) const;

  pull_watch watch_;
  spending allowed_{infinity, infinity};
  std::chrono::steady_clock::time_point allowed_since_;
  double cost_ = 0;
  std::vector<tally> seconds_; ///< By arm.
  std::vector<arm_index> timed_arms_;
};

} // namespace topcut
