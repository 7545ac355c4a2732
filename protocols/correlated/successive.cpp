// `sr_c` and `se_c`: the two algorithms of Liu and Bubeck, "Most Correlated Arms Identification" (COLT 2014).
//
// Both drop arms by the exact statistic U, and fail if its search runs out of work. Their proofs assume
// normal vectors with means of 0 and variances of 1, and the difference estimator. Departures from the paper:
// other values use Pearson's estimator, with no proof; `se_c` spaces its tests out unless `growth` is 0; and
// under `time` each agent takes a whole vector where the paper takes one.

#include "protocols/correlated/successive.hpp"

#include "protocols/correlated/survivors.hpp"
#include "stats/subset_ratios.hpp"

#include <topcut/error.hpp>

#include <fmt/core.h>

namespace topcut {
namespace {

constexpr const char* liu_and_bubeck = "Liu and Bubeck, Most Correlated Arms Identification (2014)";

void require_exact_ratios(const context& run, const survivors& remaining, const subset_ratios& ratios) {
  if (!ratios.exact() || !run.standing.search_exact)
    throw run_error("protocol",
                    fmt::format("The exact statistic of {} arms takes more than the `work_limit` of "
                                "{}. Raise that option, or use `protocol: auto`.",
                                remaining.size(), remaining.work_limit()));
}

/// The paper's n_k for k = 1 to n - h: the vectors by the end of each round.
std::vector<pull_count> rejection_schedule(const context& run, const survivors& remaining) {
  const std::size_t arms = remaining.size();
  double log_bar = 1;
  for (std::size_t size = run.problem.places + 1; size <= arms; ++size)
    log_bar += 1 / real(size);
  const pull_count turn = remaining.in_whole_turns(1);
  const pull_count first_turns = ceil_divide(fewest_observations(remaining.kind()), turn);
  remaining.require_budget(arms + 2 + floor_count(real(first_turns - 1) * log_bar * real(arms)));

  const pull_count budget = run.budget() / turn;
  std::vector<pull_count> schedule;
  for (std::size_t size = arms; size > run.problem.places; --size)
    schedule.push_back(
        std::min(remaining.rows_left(), turn * ceil_count(real(budget - arms - 1) / (log_bar * real(size)))));
  return schedule;
}

void require_rejection_rounds(const context& run, std::vector<pull_count> schedule) {
  const std::size_t rounds = schedule.size() - std::ranges::unique(schedule).size();
  if (run.rounds_left(rounds) < rounds)
    throw error("rounds", fmt::format("`rounds` is {}, but `sr_c` needs at least {} here. Raise it, or use "
                                      "`protocol: auto`.",
                                      run.rounds_left(rounds), rounds));
}

void reject_worst(const context& run, survivors& remaining) {
  subset_ratios ratios(remaining.distances(), remaining.best(), remaining.work_limit());
  const auto rivals = complement(remaining.size(), remaining.best());
  std::array worst{rivals.front()};
  double largest = 1;
  for (const arm_index rival : rivals)
    if (const double statistic = ratios.against_any(rival, largest); statistic > largest) {
      largest = statistic;
      worst = {rival};
    }
  require_exact_ratios(run, remaining, ratios);
  remaining.keep(complement(remaining.size(), worst));
}

task<done> sr_c(context& run) {
  auto remaining = survivors::that_vary(run);
  const auto schedule = rejection_schedule(run, remaining);
  require_rejection_rounds(run, schedule);
  for (const pull_count vectors : schedule) {
    co_await remaining.observe(vectors - remaining.vectors());
    if (remaining.rows_left() == 0)
      break;
    reject_worst(run, remaining);
  }
  co_return done{};
}

/// The U at which an arm is dropped. The logarithm of Pearson's estimate has up to twice the variance of the
/// difference estimate's, so its vectors count half, and heavy tails raise the threshold further.
double elimination_threshold(const context& run, const survivors& remaining) {
  const double t = real(remaining.vectors());
  const double evidence = std::log(2 * square(real(run.problem.arms) * t) / *run.problem.delta);
  if (remaining.kind() == estimator::difference)
    return square(ratio_with_exponent(evidence / t));
  double power = 1;
  double shared = t;
  for_each_pair(remaining.size(), [&](arm_index j, arm_index l) {
    power = std::max({power, tail_power(remaining.seen(), j), tail_power(remaining.seen(), l)});
    shared = std::min(shared, real(remaining.seen().overlap(j, l).count));
  });
  return shared > 3 ? std::pow(ratio_with_exponent(2 * evidence / (shared - 3)), 2 * power) : infinity;
}

void eliminate_by_threshold(const context& run, survivors& remaining) {
  const double threshold = elimination_threshold(run, remaining);
  // A ratio beyond this is made of rounding errors.
  if (!(threshold < 1e9))
    return;
  subset_ratios ratios(remaining.distances(), remaining.best(), remaining.work_limit());
  auto kept = all_arms(remaining.size());
  std::erase_if(kept, [&](arm_index at) { return ratios.against_any(at, threshold) > threshold; });
  require_exact_ratios(run, remaining, ratios);
  remaining.keep(kept);
}

task<done> se_c(context& run) {
  auto remaining = survivors::that_vary(run);
  remaining.require_first_round();
  while (remaining.size() > run.problem.places) {
    const pull_count least = remaining.vectors() == 0 ? fewest_observations(remaining.kind()) : 1;
    const pull_count step = floor_count(run.setting("growth").value_or(0) * real(remaining.vectors()));
    const pull_count more =
        std::min(remaining.in_whole_turns(std::max(least, step)), remaining.vectors_for(run.pulls_left()));
    if (more == 0 || remaining.stops_before(remaining.vectors() + more))
      co_return done{};
    co_await remaining.observe(more);
    if (remaining.rows_left() > 0)
      eliminate_by_threshold(run, remaining);
  }
  remaining.finish(remaining.kind() == estimator::pearson ? "`se_c` has no proof for Pearson's estimator"
                                                          : nullptr);
  co_return done{};
}

} // namespace

protocol_info sr_c_info() {
  return {.name = "sr_c",
          .summary = "Successive rejects for correlated arms: drops one arm in each of n - h rounds.",
          .source = liu_and_bubeck,
          .guarantee =
              "None is stated. For standard normal values the error falls exponentially with the budget "
              "over H_C.",
          .tasks = {task_kind::correlated},
          .pulls = pairing::paired,
          .options = {estimator_option(estimator::pearson), work_limit_option()},
          .make = from_coroutine(sr_c)};
}

protocol_info se_c_info() {
  return {
      .name = "se_c",
      .summary = "Successive elimination for correlated arms, in hundreds of small rounds.",
      .source = liu_and_bubeck,
      .guarantee = "For standard normal values, the most correlated set at the stated confidence.",
      .tasks = {task_kind::correlated},
      .needs = stop_rule::confidence,
      .pulls = pairing::paired,
      .options = {estimator_option(estimator::pearson),
                  {.name = "growth",
                   .summary = "The share by which a round adds to the observations. 0 tests after each, as "
                              "the paper does",
                   .fallback = 0.02,
                   .max = 10},
                  max_vectors_option(),
                  work_limit_option()},
      .make = from_coroutine(se_c)};
}

} // namespace topcut
