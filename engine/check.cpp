#include "engine/check.hpp"

#include "arms/recorded.hpp"
#include "arms/sampler.hpp"
#include "config/keys.hpp"
#include "engine/check_protocol.hpp"
#include "engine/check_values.hpp"
#include "engine/claim.hpp"
#include "protocols/context.hpp"
#include "stats/numbers.hpp"

#include <topcut/error.hpp>
#include <topcut/limits.hpp>

#include <fmt/core.h>

#include <random>

namespace topcut {
namespace {

constexpr std::size_t default_agents = 64;

void resolve_task(run_setup& setup) {
  const options& options = setup.options;
  if (std::ranges::count(
          std::array{options.top.has_value(), options.select.has_value(), options.correlated.has_value()},
          true) != 1)
    throw error("top", "Give exactly one of `top: m` (the m best), `select: m` (the m-th best) and "
                       "`correlated: h` (the h most correlated).");
  problem& problem = setup.problem;
  problem.task = options.top ? task_kind::top : options.select ? task_kind::select : task_kind::correlated;
  problem.places = options.top.value_or(options.select.value_or(options.correlated.value_or(0)));
  problem.arms = setup.arms.size();
  const char* key = to_string(problem.task);
  const std::size_t most_arms = options.correlated ? limits::correlated_arms : limits::arms;
  if (problem.arms == 0)
    throw error("arms", "There are no arms. Give `arms`, as a CSV file, a list of names or a grid.");
  if (problem.arms > most_arms)
    throw error("arms",
                fmt::format("There are {} arms. `{}` takes at most {}.", problem.arms, key, most_arms));
  if (problem.places > problem.arms)
    throw error(key, fmt::format("`{0}` is {1}, but there are only {2} arms. Choose {2} or fewer.", key,
                                 problem.places, problem.arms));
  if (setup.arms.items && setup.arms.items->size() == 0)
    throw error("items", "There are no items. Give at least one.");
}

/// A table can be read whole, which is quicker and surer than sampling it.
void read_table_whole_by_default(run_setup& setup) {
  options& options = setup.options;
  if (options.correlated && setup.source().table && options.protocol.name == "auto" && !options.budget &&
      !options.time) {
    options.protocol.name = "uniform";
    options.budget = setup.arms.size() * setup.arms.items->size();
  }
}

void resolve_problem(run_setup& setup) {
  options& options = setup.options;
  if (!options.confidence && !options.budget && !options.time && !options.max_cost &&
      !options.deadline_seconds)
    throw error("confidence",
                "Say when to stop: give a `confidence` such as 0.95, a `budget` of pulls, or both. "
                "A `max_cost` or a `deadline` can stand in for the budget.");
  if (!options.seed)
    options.seed = std::random_device()();
  if (!options.agents)
    options.agents = default_agents;
  problem& problem = setup.problem;
  if (options.confidence)
    problem.delta = 1 - *options.confidence;
  problem.agents = *options.agents;
  problem.budget = options.time ? *options.time * problem.agents : options.budget;
  problem.budget_is_time = options.time.has_value();
  if (options.max_cost || options.deadline_seconds)
    problem.limits = {{options.max_cost.value_or(infinity), options.deadline_seconds.value_or(infinity)}};
  problem.rounds = options.rounds;
  problem.seed = *options.seed;
  problem.best_effort = options.best_effort;
  const source_traits source = setup.source();
  problem.timed = source.timed;
  problem.local_steps = !source.ignores_seed;
  problem.unit_variance = source.unit_variance;
  if (source.table != nullptr && options.correlated)
    problem.constant_arms = constant_columns(*source.table);
}

void check_budget(const run_setup& setup) {
  const problem& problem = setup.problem;
  const std::size_t least = problem.best_effort ? problem.places : problem.arms;
  if (!problem.budget || *problem.budget >= least)
    return;
  const char* key = problem.budget_is_time ? "time" : "budget";
  const std::size_t unit = problem.budget_is_time ? problem.agents : 1;
  const bool offer = !problem.best_effort && problem.task == task_kind::top;
  throw error(
      key, fmt::format("`{}` is {}, too little for one pull of each of {} arms. Raise it to at least {}{}.",
                       key, *problem.budget / unit, least, ceil_divide(least, unit),
                       offer ? ", or set `best_effort: true` to examine only some arms" : ""));
}

void resolve_limits(run_setup& setup, std::span<const spending> raised) {
  problem& problem = setup.problem;
  if (problem.limits.empty())
    return;
  const char* key = setup.options.max_cost ? "max_cost" : "deadline";
  if (setup.options.deadline_seconds && setup.source().manual)
    throw error("deadline", "A manual run waits for `tell`, so it can keep no `deadline`. Remove it.");
  if (setup.options.max_cost && !setup.source().paid)
    throw error(key, "Simulated and replayed pulls have no cost. Give a `budget` in place of `max_cost`.");
  if (problem.rounds == 1 && setup.protocol.plans_spending)
    throw error(
        key,
        fmt::format("Round 1 only finds out what a pull takes, so `{}` needs `rounds` of 2 or more.", key));
  problem.limits.append_range(raised);
  setup.rules.time_pulls = setup.options.deadline_seconds.has_value();
}

/// A run that is paid for and might never certify must not be open-ended.
void resolve_safety_cap(run_setup& setup, std::vector<pull_count> raised_budgets) {
  problem& problem = setup.problem;
  const bool closed = problem.items || !problem.limits.empty() ||
                      (setup.protocol.closes ? setup.protocol.closes(problem) : has_closing_round(problem));
  if (problem.budget || closed || !setup.source().paid) {
    problem.raised_budgets = std::move(raised_budgets);
    return;
  }
  if (problem.rounds)
    throw error("rounds", "This run might never certify, and with few rounds each would be huge. "
                          "Add a `budget`, or remove `rounds`.");
  problem.safety_cap =
      raised_budgets.empty() ? std::max<pull_count>(100'000, 1'000 * problem.arms) : raised_budgets.back();
}

} // namespace

const catalogue& catalogue_of(const options& options) {
  static const catalogue built_in;
  return options.protocols ? *options.protocols : built_in;
}

run_setup check(arms candidates, options options, std::vector<pull_count> raised_budgets,
                std::span<const spending> raised_limits) {
  run_setup setup{};
  setup.arms = std::move(candidates);
  setup.options = std::move(options);
  check_keys(setup.options, setup.arms.source);
  resolve_task(setup);
  check_source(setup.arms);
  read_table_whole_by_default(setup);
  resolve_problem(setup);
  const bool automatic = setup.options.protocol.name == "auto";
  resolve_protocol(setup);
  resolve_values(setup);
  resolve_claim(setup);
  if (automatic)
    prefer_item_race(setup);
  check_budget(setup);
  resolve_limits(setup, raised_limits);
  resolve_safety_cap(setup, std::move(raised_budgets));
  setup.split = split_rule_for(setup.problem, setup.source());
  return setup;
}

} // namespace topcut
