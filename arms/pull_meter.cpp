#include "arms/pull_meter.hpp"

#include "arms/pull_log.hpp"

#include <utility>

namespace topcut {

void pull_meter::allow(spending allowance) {
  allowed_ = allowance;
  allowed_since_ = std::chrono::steady_clock::now();
  cost_ = 0;
}

bool pull_meter::has_used_allowance() const {
  return cost_ >= allowed_.cost ||
         (allowed_.seconds < infinity && std::chrono::steady_clock::now() - allowed_since_ >=
                                             std::chrono::duration<double>(allowed_.seconds));
}

void pull_meter::count(const pull_request& made, double seconds) {
  cost_ += made.cost();
  if (!made.rules.time_pulls)
    return;
  for (std::size_t i = made.first; i < made.end();) {
    const arm_index arm = made.window.arm(i);
    const std::size_t start = i;
    while (i < made.end() && made.window.arm(i) == arm)
      ++i;
    if (arm >= seconds_.size())
      seconds_.resize(arm + std::size_t{1});
    if (seconds_[arm].count == 0)
      timed_arms_.push_back(arm);
    seconds_[arm].merge({i - start, seconds / real(made.size)});
  }
}

void pull_meter::count_progress(pull_count pulls) const {
  if (watch_.made != nullptr)
    watch_.made->fetch_add(pulls, std::memory_order_relaxed);
}

void pull_meter::count_check(double cost) {
  cost_ += cost;
  pass_on_unscored(cost);
}

void pull_meter::drop(const pull_request& made) const {
  pass_on_unscored(made.cost());
}

void pull_meter::pass_on_unscored(double cost) const {
  if (cost > 0 && limits_cost() && watch_.on_unscored_cost)
    watch_.on_unscored_cost(cost);
}

bool pull_meter::wants(const pull_request& made) const {
  const bool costs_before_deadline = allowed_.seconds < infinity && !made.window.details.costs.empty();
  return watch_.on_finished && (made.rules.record || limits_cost() || costs_before_deadline);
}

void pull_meter::pass_on(pull_log log) const {
  if (!log.values.empty())
    watch_.on_finished(std::move(log));
}

void pull_meter::take_timings(std::vector<arm_details>& details) {
  for (const arm_index arm : timed_arms_)
    details.push_back({.arm = arm, .seconds = std::exchange(seconds_[arm], {})});
  timed_arms_.clear();
}

} // namespace topcut
