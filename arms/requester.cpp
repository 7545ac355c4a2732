#include "arms/requester.hpp"

#include "arms/pull_rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

namespace topcut {
namespace {

/// Requests grow while they take less than this, so that slow pulls are stored as they finish.
constexpr double request_seconds = 0.04;

/// A request of several observations that takes longer than this had time for an outage to come and go.
constexpr double overrun_seconds = 10 * request_seconds;

/// After this many failed observations in a row, the node is checked.
constexpr std::size_t failure_streak = 3;

/// A function's own exception is nested in the `run_error`.
[[noreturn]] void rethrow_as_run_error(const std::exception_ptr& thrown, const std::string& which) {
  try {
    std::rethrow_exception(thrown);
  } catch (const pull_cancelled&) {
    throw;
  } catch (const run_error&) {
    throw;
  } catch (const std::exception& failure) {
    std::throw_with_nested(run_error(fmt::format("The pull of {} failed: {}", which, failure.what())));
  } catch (...) {
    std::throw_with_nested(run_error(
        fmt::format("The pull of {} failed: it threw something that is no std::exception.", which)));
  }
}

} // namespace

requester::requester(sampler& source, std::shared_ptr<const roster> names, pull_watch watch)
    : source_(source), names_(std::move(names)), meter_(std::move(watch)) {}

void requester::throw_if_stopped() const {
  if (meter_.watch().stop.stop_requested())
    throw pull_cancelled();
}

void requester::fill(pull_window& window, std::size_t width, const pull_rules& rules,
                     const pull_index& known) {
  window.details = {};
  if (known.empty()) {
    request_all({window, rules, width});
    return;
  }
  // An observation is known whole or not at all, so the missing pulls still come in whole observations.
  std::vector<std::size_t> positions;
  missing_.size = 0;
  missing_.details = {};
  for (std::size_t i = 0; i < window.size; ++i) {
    if (auto given = known.find_record(window.arm(i), window.numbers[i])) {
      window.set(i, std::move(*given));
      continue;
    }
    const std::size_t position = missing_.extend(1);
    missing_.pulls[position] = window.pulls[i];
    missing_.numbers[position] = window.numbers[i];
    positions.push_back(i);
  }
  throw_if_stopped();
  request_all({missing_, rules, width});
  for (std::size_t i = 0; i < positions.size(); ++i)
    window.set(positions[i], missing_.at(i));
}

void requester::request_all(pull_request request) {
  held_.clear();
  held_in_doubt_ = false;
  // All pulls of a request are paid for before the first of their costs is seen.
  const bool singly = source_.one_at_a_time() || meter_.limits_cost();
  while (request.end() < request.window.size && !meter_.has_used_allowance()) {
    const std::size_t observations = singly ? 1 : std::max<std::size_t>(1, request_size_ / request.width);
    request.first = request.end();
    request.size = std::min(request.window.size - request.first, observations * request.width);
    const double seconds = make(request);
    request_size_ = floor_count(std::min(real(std::max(request_size_, 2 * request.size)),
                                         real(request.size) * request_seconds / std::max(seconds, 1e-9)));
    throw_if_stopped();
    if (held_.size() >= failure_streak)
      resolve_failures(request);
  }
  resolve_failures(request);
  if (request.end() < request.window.size)
    throw allowance_used();
}

/// Gives the seconds that the request took.
double requester::make(const pull_request& request) {
  const pull_rules& rules = request.rules;
  const auto values = request.values();
  std::ranges::fill(values, not_a_number);
  std::exception_ptr thrown;
  const auto start = std::chrono::steady_clock::now();
  try {
    source_.sample(request.pulls(), values, request.width);
  } catch (...) {
    thrown = std::current_exception();
  }
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  request.set_details(source_.take_details());
  meter_.count(request, seconds);
  if (const auto good = std::ranges::find_if_not(values, lacks_value); good != values.end())
    meter_.watch().node->succeeded(request.pulls()[static_cast<std::size_t>(good - values.begin())],
                                   seconds / real(request.size));

  const bool complete = all_allowed(values, rules);
  if (thrown ||
      !(complete || std::ranges::all_of(values, [&](double value) { return is_acceptable(value, rules); })))
    fail(request, thrown);
  if (rules.on_failure && !(complete && held_.empty())) {
    hold_failures(request, request.size > request.width && seconds > overrun_seconds);
  } else if (meter_.wants(request)) {
    pull_log log;
    log.values.reserve(request.size);
    request.add_to(log);
    meter_.pass_on(std::move(log));
  }
  return seconds;
}

bool requester::is_acceptable(double value, const pull_rules& rules) const {
  return lacks_value(value) ? rules.on_failure || source_.has_gaps() : all_allowed({&value, 1}, rules);
}

/// Records the request's observations, and those held before, up to its last success. It holds the rest.
void requester::hold_failures(const pull_request& request, bool overran) {
  const auto failures = static_cast<std::size_t>(std::ranges::count_if(request.values(), lacks_value));
  held_in_doubt_ = held_in_doubt_ || (overran && failures >= failure_streak * request.width);
  // Whatever stops a run may also have killed its programs.
  const bool in_doubt = held_in_doubt_ || meter_.watch().stop.stop_requested();
  std::vector<std::size_t> finished;
  for (std::size_t start = request.first; start < request.end(); start += request.width) {
    const auto values = request.observation(start).values();
    if (!in_doubt && !std::ranges::all_of(values, lacks_value)) {
      finished.append_range(held_);
      held_.clear();
    }
    const bool holds = in_doubt ? std::ranges::any_of(values, lacks_value) : lacks_value(values.back());
    (holds ? held_ : finished).push_back(start);
  }
  record(request, finished);
}

/// Records the held failures once the node is seen to work. If it may have been down, they get one more try.
void requester::resolve_failures(const pull_request& request) {
  if (held_.empty())
    return;
  const bool in_doubt = std::exchange(held_in_doubt_, false);
  if (require_working_node(request) == node_state::recovered || in_doubt) {
    for (const std::size_t start : std::exchange(held_, {})) {
      meter_.drop(request.observation(start));
      make(request.observation(start));
      throw_if_stopped();
    }
    if (!held_.empty())
      require_working_node(request);
  }
  record(request, std::exchange(held_, {}));
}

node_state requester::require_working_node(const pull_request& request) {
  const node_state state = check_node(request.window.pulls[held_.back()], request.rules);
  throw_if_stopped();
  if (state != node_state::broken)
    return state;
  for (const std::size_t start : held_)
    meter_.drop(request.observation(start));
  throw node_failure(
      fmt::format("{}\nAll other pulls that were tried fail too, so this is taken for an outage, "
                  "and `on_failure` is not applied.",
                  source_.last_failure()));
}

void requester::record(const pull_request& request, std::span<const std::size_t> starts) const {
  if (!meter_.wants(request))
    return;
  pull_log log;
  for (const std::size_t start : starts)
    request.observation(start).add_to(log);
  meter_.pass_on(std::move(log));
}

node_state requester::check_node(const pull& failed, const pull_rules& rules) {
  const pull_watch& watch = meter_.watch();
  return watch.node->check(source_, failed, rules, watch.stop,
                           [&](double cost) { meter_.count_check(cost); });
}

/// Ends a request that threw, or gave a value that the rules forbid. What was paid for is recorded first.
void requester::fail(const pull_request& request, const std::exception_ptr& thrown) {
  const auto is_good = [&](double value) {
    return is_acceptable(value, request.rules) && (!lacks_value(value) || (!thrown && source_.has_gaps()));
  };
  std::vector<std::size_t> finished;
  for (std::size_t start = request.first; start < request.end(); start += request.width)
    if (std::ranges::all_of(request.observation(start).values(), is_good))
      finished.push_back(start);
  record(request, finished);

  const auto values = request.values();
  const auto bad = std::ranges::find_if_not(
      values, [&](double value) { return thrown ? is_good(value) : is_acceptable(value, request.rules); });
  const std::size_t position = std::min(request.size - 1, static_cast<std::size_t>(bad - values.begin()));
  const pull& failed = request.pulls()[position];
  try {
    if (thrown)
      rethrow_as_run_error(thrown, describe(failed));
    throw run_error(fmt::format("The value of {} is {}", describe(failed),
                                why_not_allowed(values[position], request.rules)));
  } catch (const run_error& failure) {
    if (meter_.watch().has_peers && lacks_value(values[position]) &&
        check_node(failed, request.rules) == node_state::broken)
      throw node_failure(failure.what());
    throw;
  }
}

std::string requester::describe(const pull& which) const {
  return fmt::format("arm {} (seed {})", names_ ? names_->names[which.arm] : std::to_string(which.arm),
                     which.seed);
}

} // namespace topcut
