#pragma once

#include "arms/pull_index.hpp"
#include "arms/pull_meter.hpp"
#include "arms/sampler.hpp"

#include <exception>
#include <memory>
#include <string>

namespace topcut {

/// Thrown in place of a pull that would start after the slot has used its allowance.
struct allowance_used : std::exception {};

/// Gets the values of pulls from a sampler, in requests that stay short, and checks and records them.
///
/// A failed pull that may take the `on_failure` value is held back until a later pull, or a check, shows that
/// the node works. If none does, it throws `node_failure`.
class requester {
public:
  requester(sampler& source, std::shared_ptr<const roster> names, pull_watch watch);

  /// Fills in the window, in the user's units. Known pulls are not made again.
  void fill(pull_window& window, std::size_t width, const pull_rules& rules, const pull_index& known);

  pull_meter& meter() { return meter_; }

  void throw_if_stopped() const;

private:
  void request_all(pull_request request);
  double make(const pull_request& request);
  bool is_acceptable(double value, const pull_rules& rules) const;
  void hold_failures(const pull_request& request, bool overran);
  void resolve_failures(const pull_request& request);
  node_state require_working_node(const pull_request& request);
  void record(const pull_request& request, std::span<const std::size_t> starts) const;
  node_state check_node(const pull& failed, const pull_rules& rules);
  [[noreturn]] void fail(const pull_request& request, const std::exception_ptr& thrown);
  std::string describe(const pull& which) const;

  sampler& source_;
  std::shared_ptr<const roster> names_; ///< May be null.
  pull_meter meter_;
  std::size_t request_size_ = 1;
  pull_window missing_;
  std::vector<std::size_t> held_; ///< Where the observations start whose failures are held back.
  bool held_in_doubt_ = false;    ///< An outage may have come and gone among them.
};

} // namespace topcut
