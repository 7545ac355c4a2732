// `focus`, the default for a fixed budget, for the top m and for selection.
//
// Each round spends its pulls on the arms whose side of the cut is least certain, and no arm is dropped for
// good. In round 1 every agent runs the same planner on a shard, which is what makes two or three rounds
// enough. The budget and the round cap hold by construction. Its accuracy is measured, not proved.

#include "protocols/fixed_time/focus.hpp"

#include "protocols/local/local_focus.hpp"

namespace topcut {
namespace {

constexpr std::size_t default_focus_rounds = 10;

/// As few shards as still give an agent about 300 pulls for each of its arms, and at least 4 arms in each.
std::size_t shard_count(std::size_t arms, std::size_t agents, pull_count pulls_per_agent) {
  std::size_t shards = 1;
  while (shards < agents && real(pulls_per_agent) * real(shards) / real(arms) < 300)
    shards *= 2;
  shards = std::min(shards, agents);
  while (shards > 1 && arms / shards < 4)
    shards /= 2;
  return shards;
}

/// The ranks within a random shard between which the cut of all arms probably lies.
cut_target shard_cuts(const problem& problem, std::size_t arms, std::size_t shard) {
  cut_target target = task_cuts(problem);
  if (shard == arms)
    return target;
  const double n = real(arms);
  const double m = real(problem.places);
  const double share = real(shard) / n;
  const double spread = 0.7 * std::sqrt(m * share * (1 - share) * (n - m) / (n - 1));
  const double above = problem.task == task_kind::select ? 2 : 1;
  target.low_cut = floor_count(std::round(m * share - spread) - above);
  target.high_cut = std::min(shard, floor_count(std::max(1.0, std::round(m * share + spread)) + 1));
  target.band = true;
  return target;
}

plan first_focus_round(const context& run, const std::vector<arm_index>& arms, pull_count size, bool last) {
  const std::size_t agents = run.problem.agents;
  const std::size_t shards = shard_count(arms.size(), agents, size / agents);
  const bool local =
      run.problem.local_steps && run.problem.limits.empty() && run.setting("local_steps").value_or(1) != 0;
  if (last || !local || size / agents < ceil_divide(arms.size(), shards))
    return spread_evenly(arms, size);

  plan jobs;
  for (std::size_t agent = 0; agent < agents; ++agent) {
    const auto edge = [&](std::size_t shard) {
      return arms.begin() + static_cast<std::ptrdiff_t>(shard * arms.size() / shards);
    };
    std::vector<arm_index> shard(edge(agent % shards), edge(agent % shards + 1));
    const cut_target target = shard_cuts(run.problem, arms.size(), shard.size());
    jobs.local_jobs.push_back(local_focus_job(std::move(shard), even_share(size, agents, agent), target,
                                              run.random.fork(1).fork(agent).seed()));
    jobs.local_jobs.back().agent = agent;
  }
  return jobs;
}

plan next_focus_round(const context& run, std::span<const arm_index> arms, const cut_target& target,
                      std::size_t rounds) {
  return next_even_round(run, rounds, [&](pull_count size) {
    auto random = run.random.fork(2).fork(run.ledger.rounds);
    return plan_pulls(run.ledger.totals, arms, target, size, random);
  });
}

task<done> refine_for(context& run, std::vector<arm_index> arms, cut_target target, std::size_t rounds,
                      std::function<void()> after_round) {
  std::erase_if(arms, [&](arm_index arm) { return run.ledger.totals[arm].count == 0; });
  // Reading the totals in the arms' order is much kinder to the cache than a shuffled order.
  std::ranges::sort(arms);
  for (; rounds > 0; --rounds) {
    co_await play_round(next_focus_round(run, arms, target, rounds));
    if (after_round)
      after_round();
  }
  co_return done{};
}

task<done> focus(context& run) {
  co_await focus_afresh(run);
  const cut_target target = task_cuts(run.problem);
  while (run.raise_budget())
    co_await refine(run, all_arms(run.problem.arms), target, nullptr);
  co_return done{};
}

} // namespace

cut_target task_cuts(const problem& problem) {
  cut_target target{problem.places, problem.places, false, problem.model == reward_model::binary};
  if (problem.task == task_kind::select) {
    target.low_cut = std::max<std::size_t>(1, problem.places - 1);
    target.high_cut = std::min(problem.places, problem.arms - 1);
  }
  return target;
}

plan next_even_round(const context& run, std::size_t rounds,
                     const std::function<plan(pull_count)>& plan_of_size) {
  const pull_count most = run.round_size(run.pulls_left() / rounds);
  if (run.ledger.prices.empty())
    return plan_of_size(most);
  // Prices are estimates, and a last round that passes a limit would be cut short.
  const double wanted = rounds > 1 ? 1 / real(rounds) : 0.95;
  plan jobs = spread_evenly(all_arms(run.problem.arms), run.problem.arms);
  double share = run.share_of(jobs, run.spending_left());
  for (int tries = 0; tries < 4 && jobs.cost() > 0; ++tries) {
    jobs = plan_of_size(run.round_size(std::min(most, floor_count(real(jobs.cost()) * wanted / share))));
    share = run.share_of(jobs, run.spending_left());
    if (std::abs(share / wanted - 1) < 0.02)
      break;
  }
  return jobs;
}

pull_count first_round_size(const context& run, std::size_t arms, std::size_t rounds) {
  return std::max<pull_count>(2 * arms, run.problem.limits.empty() ? run.pulls_left() / rounds : 0);
}

task<done> focus_afresh(context& run) {
  auto arms = run.candidates();
  const std::size_t rounds = run.rounds_left(default_focus_rounds);
  const pull_count wanted = first_round_size(run, arms.size(), rounds);
  const pull_count rounded_up =
      run.problem.budget_is_time ? run.round_size(wanted + run.problem.agents - 1) : wanted;
  co_await play_round(first_focus_round(run, arms, std::min(run.pulls_left(), rounded_up), rounds == 1));
  const cut_target target = task_cuts(run.problem);
  co_return co_await refine_for(run, std::move(arms), target, rounds - 1, nullptr);
}

task<done> refine(context& run, std::vector<arm_index> arms, cut_target target,
                  std::function<void()> after_round) {
  return refine_for(run, std::move(arms), target, run.rounds_left(default_focus_rounds),
                    std::move(after_round));
}

protocol_info focus_info() {
  return {.name = "focus",
          .summary = "Spends each round on the arms nearest the cut. The default for a budget.",
          .source = "topcut",
          .guarantee = "The tolerance that the arms' intervals establish.",
          .tasks = {task_kind::top, task_kind::select},
          .takes_best_effort = true,
          .takes_raised_budget = true,
          .plans_spending = true,
          .options = {{.name = "local_steps",
                       .summary = "Agents adapt their pulls within round 1",
                       .fallback = 1,
                       .choices = {"false", "true"}}},
          .make = from_coroutine(focus),
          .pull_bounds = [](const problem& problem) {
            return pull_range{problem.limits.empty() ? problem.budget.value() : 0};
          }};
}

} // namespace topcut
