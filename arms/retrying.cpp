#include "arms/retrying.hpp"

#include "stats/numbers.hpp"

#include <topcut/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <mutex>

namespace topcut {

void sleep_unless_stopped(double seconds, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, std::chrono::duration<double>(seconds),
                                         [] { return false; });
}

void retrying_sampler::sample(std::span<const pull> pulls, std::span<double> values, std::size_t width) {
  details_ = {};
  const pull_results results(values, &details_);
  const std::size_t unit = takes_batches() ? width : 1;
  std::optional<attempt_failure> together;
  if (takes_batches() && pulls.size() > unit) {
    together = attempt(pulls, results);
    if (!together)
      return;
    // A try that broke off does not show which pull is at fault, so it counts as a try of none.
    if (!together->answered)
      together.reset();
  }
  for (std::size_t first = 0; first < pulls.size(); first += unit)
    if (const auto own = results.part(first, unit); std::ranges::any_of(own, lacks_value))
      retry(pulls.subspan(first, unit), own, together);
}

void retrying_sampler::retry(std::span<const pull> pulls, pull_results results,
                             std::optional<attempt_failure> first_try) {
  const auto try_again = [&] {
    if (stop_.stop_requested())
      throw pull_cancelled();
    std::ranges::fill(results, not_a_number);
    return attempt(pulls, results);
  };
  auto last = first_try ? std::move(first_try) : try_again();
  for (std::size_t tries = 1; last && tries <= policy_.retries; ++tries) {
    sleep_unless_stopped(std::min(10.0, 0.05 * std::pow(2, real(tries))), stop_);
    last = try_again();
  }
  if (!last)
    return;
  last_failure_ = describe(pulls, results, *last);
  if (policy_.on_failure) {
    last_failure_.pop_back();
    return;
  }
  if (last->exception)
    std::rethrow_exception(last->exception);
  throw run_error(fmt::format("{}To ride out such failures, set {}`on_failure`.", last_failure_,
                              policy_.retries == 0 ? "`retries` or " : ""));
}

std::string retrying_sampler::describe(std::span<const pull> pulls, std::span<const double> values,
                                       const attempt_failure& last) const {
  const auto position = static_cast<std::size_t>(std::ranges::find_if(values, lacks_value) - values.begin());
  const pull& failed = pulls[position % pulls.size()];
  return fmt::format("The pull of arm {} (seed {}{}) failed{}: {}.\n{}{}{}",
                     candidates_.roster->names[failed.arm], failed.seed,
                     candidates_.items ? ", item " + candidates_.items->names[failed.item] : "",
                     policy_.retries > 0 ? fmt::format(" {} times", policy_.retries + 1) : "", last.cause,
                     last.last_words, how_to_repeat(pulls), last.advice);
}

} // namespace topcut
