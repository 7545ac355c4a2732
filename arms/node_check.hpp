#pragma once

// Tells a failure of one pull from an outage of the node that made it.

#include "arms/sampler.hpp"

#include <topcut/assignment.hpp>
#include <topcut/error.hpp>

#include <atomic>
#include <functional>
#include <limits>
#include <mutex>
#include <optional>

namespace topcut {

/// No pull works on this node, so its failures say nothing of the arms.
class node_failure : public run_error {
public:
  using run_error::run_error;
};

enum class node_state {
  works,
  recovered, ///< It works now, but the first check failed.
  broken
};

/// Checks whether pulls work on one node. Its slots share it, and may call it at the same time.
class node_check {
public:
  /// Notes a pull that succeeded. The quickest is the one that a check repeats.
  void succeeded(const pull& which, double seconds);

  /// Tries pulls until one gives a value, or so many have failed that chance is no explanation. Their values
  /// are dropped, and `on_cost` gets their costs.
  node_state check(sampler& source, const pull& failed, const pull_rules& rules, const std::stop_token& stop,
                   const std::function<void(double)>& on_cost);

private:
  std::optional<pull> good_pull() const;
  void set_good_pull(const pull& which, double seconds);

  mutable std::mutex mutex_;
  std::optional<pull> good_pull_;
  std::atomic<double> good_seconds_ = std::numeric_limits<double>::infinity();
};

} // namespace topcut
