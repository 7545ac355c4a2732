#include "arms/node_check.hpp"

#include "arms/pull_log.hpp"
#include "arms/record.hpp"
#include "stats/numbers.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace topcut {
namespace {

/// Repeats of a good pull that must fail. Tries of other pulls go between them, since its arm may be the one
/// that has broken.
constexpr std::size_t failed_repeats = 5;

/// Before any pull has succeeded, each arm gets a try, within these bounds.
constexpr std::size_t fewest_blind_tries = 30;
constexpr std::size_t most_blind_tries = 1000;

/// The pauses after the first tries double from this, and add up to about a second.
constexpr double first_pause_seconds = 0.005;
constexpr std::size_t tries_with_pause = 8;

/// Consecutive steps go through all arms in a scattered order, each with another seed and item.
pull other_pull(const pull& failed, std::uint64_t step, const pull_rules& rules) {
  constexpr std::uint64_t prime = 2'654'435'761;
  const std::size_t arms = std::max(rules.arms, failed.arm + 1);
  return {step % arms * prime % arms, short_seed(failed.seed, step % short_seed_count),
          rules.items ? scramble(step) % *rules.items : failed.item};
}

bool gives_value(sampler& source, const pull& which) {
  double value = not_a_number;
  try {
    source.sample({&which, 1}, {&value, 1}, 1);
  } catch (const pull_cancelled&) {
    throw;
  } catch (const bad_record&) {
    return true; // It would be as bad on any node.
  } catch (...) {
    return false;
  }
  return !std::isnan(value);
}

} // namespace

std::optional<pull> node_check::good_pull() const {
  const std::scoped_lock lock(mutex_);
  return good_pull_;
}

void node_check::set_good_pull(const pull& which, double seconds) {
  const std::scoped_lock lock(mutex_);
  good_pull_ = which;
  good_seconds_ = seconds;
}

void node_check::succeeded(const pull& which, double seconds) {
  if (seconds < good_seconds_.load(std::memory_order_relaxed))
    set_good_pull(which, seconds);
}

node_state node_check::check(sampler& source, const pull& failed, const pull_rules& rules,
                             const std::stop_token& stop, const std::function<void(double)>& on_cost) {
  using clock = std::chrono::steady_clock;
  // No result depends on these pulls, and a resumed run should not try the same ones in vain.
  auto step = static_cast<std::uint64_t>(clock::now().time_since_epoch().count());
  if (other_pull(failed, step, rules).arm == failed.arm)
    ++step;
  const std::size_t blind_tries = std::clamp(rules.arms, fewest_blind_tries, most_blind_tries);
  for (std::size_t tries = 0, repeats = 0;; ++tries) {
    if (stop.stop_requested())
      throw pull_cancelled();
    const auto good = good_pull();
    const bool repeat = good && tries % 2 == 0;
    const pull which = repeat ? *good : other_pull(failed, step++, rules);
    const auto start = clock::now();
    const bool works = gives_value(source, which);
    on_cost(total_cost(source.take_details().costs));
    if (works) {
      if (!repeat)
        set_good_pull(which, std::chrono::duration<double>(clock::now() - start).count());
      return tries == 0 ? node_state::works : node_state::recovered;
    }
    if (repeat ? ++repeats == failed_repeats : !good_pull() && tries + 1 == blind_tries)
      return node_state::broken;
    if (tries < tries_with_pause)
      sleep_unless_stopped(first_pause_seconds * std::exp2(real(tries)), stop);
  }
}

} // namespace topcut
