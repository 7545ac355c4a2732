#include "engine/run_state.hpp"

#include "protocols/ranking.hpp"

#include <topcut/error.hpp>

#include <fmt/core.h>

namespace topcut {
namespace {

std::size_t answer_size(const problem& problem) {
  return problem.task == task_kind::select ? 1 : problem.places;
}

std::vector<arm_index> answer_by_means(const problem& problem, const std::vector<tally>& totals) {
  const ranking order(problem.seed);
  auto best = order.best(all_arms(problem.arms), problem.places, by_mean(totals));
  if (problem.task != task_kind::select)
    return best;
  order.sort(best, by_mean(totals));
  return {best.back()};
}

bool is_answer(std::vector<arm_index> arms, const problem& problem) {
  std::ranges::sort(arms);
  return arms.size() == answer_size(problem) && arms.back() < problem.arms &&
         std::ranges::adjacent_find(arms) == arms.end();
}

} // namespace

run_state::run_state(const run_setup& setup, pull_index stored)
    : setup_(setup), problem_(setup.problem), stored_(std::move(stored)), unused_(stored_.size()),
      ledger_{.totals = std::vector<tally>(problem_.arms),
              .tolerance = problem_.tolerance,
              .population = problem_.population},
      next_number_(problem_.arms) {
  if (problem_.items && problem_.task != task_kind::correlated) {
    values_.resize(problem_.arms);
    ledger_.cells = {problem_.arms, permutation(*problem_.items, stream(problem_.seed, purpose::items))};
  }
  if (answer_size(problem_) < problem_.arms)
    protocol_ = setup.protocol.make(problem_, ledger_);
}

const plan* run_state::next() {
  auto options = protocol_ ? protocol_->ask() : std::nullopt;
  if (!options)
    return nullptr;
  plan_ = std::move(*options);
  for (const item_job& job : std::exchange(plan_.item_jobs, {}))
    for (const std::size_t item : job.items)
      plan_.pull(job.arm, 1, ledger_.cells.number_of(item));
  std::erase_if(plan_.batches, [](const batch& job) { return job.count == 0; });
  plan_.keep_values = plan_.keep_values || !values_.empty();
  check_jobs();
  stopped_ = passed_cap();
  if (stopped_)
    return nullptr;
  number_pulls();
  known_ = stored_.within(plan_);
  unused_ -= std::min<pull_count>(unused_, known_.values.size());
  stopped_ = passed_stored_budget();
  if (stopped_)
    return nullptr;
  const auto open = protocol_->current().open;
  open_ = open ? open->size() : problem_.arms;
  return &plan_;
}

void run_state::check_jobs() const {
  const auto unknown = [&](arm_index arm) { return arm >= problem_.arms; };
  const auto has_unknown = [&](const auto& job) {
    return job.arms.empty() || std::ranges::any_of(job.arms, unknown);
  };
  if (std::ranges::any_of(plan_.batches, unknown, &batch::arm) ||
      std::ranges::any_of(plan_.local_jobs, has_unknown) || (plan_.joint && has_unknown(*plan_.joint)))
    throw run_error("The protocol asked for an arm that does not exist.");
  if (plan_.cost() == 0)
    throw run_error(
        "The protocol asked for a round with no pulls. It should return no plan when it is done.");
}

std::optional<std::string> run_state::passed_cap() const {
  const pull_count budget = problem_.last_budget().value_or(most_pulls);
  const pull_count pulls = ledger_.pulls + plan_.cost();
  if (problem_.safety_cap && pulls > *problem_.safety_cap)
    return fmt::format("The run stopped, as its next round would pass the safety cap of {} pulls. "
                       "Give it a `budget` to go on, or a `tolerance` that settles near ties.",
                       *problem_.safety_cap);
  if (pulls > budget || (problem_.budget_is_time &&
                         ledger_.time + busiest_share(plan_, problem_.agents) > budget / problem_.agents))
    return "The run stopped, as its next round would pass the budget.";
  if (problem_.rounds && ledger_.rounds >= *problem_.rounds * (1 + problem_.raised_budgets.size()))
    return "The run stopped at the round cap.";
  return std::nullopt;
}

/// Stored pulls count against the budget even if this version's planner does not ask for them.
std::optional<std::string> run_state::passed_stored_budget() const {
  // A local job may stop short of its budget, so its stored pulls can be all that it needs.
  const bool pays =
      known_.values.size() < plan_.cost() && (plan_.local_jobs.empty() || known_.values.empty());
  if (!pays || ledger_.pulls + plan_.cost() + unused_ <= problem_.last_budget().value_or(most_pulls))
    return std::nullopt;
  return fmt::format(
      "The run stopped, as {} stored pulls that its plan does not use also count against the budget.",
      unused_);
}

void run_state::number_pulls() {
  const auto reserve = [&](arm_index arm, pull_count first, pull_count count) {
    if (first == batch::unnumbered)
      first = next_number_[arm];
    else if (!problem_.paired)
      throw run_error("The protocol numbered its own pulls, which only a paired run allows.");
    if (problem_.items && first + count > *problem_.items)
      throw run_error("The protocol asked for more items than there are.");
    next_number_[arm] = std::max(next_number_[arm], first + count);
    return first;
  };
  for (batch& job : plan_.batches)
    job.first = reserve(job.arm, job.first, job.count);
  for (local_job& job : plan_.local_jobs) {
    job.first.clear();
    for (const arm_index arm : job.arms)
      job.first.push_back(reserve(arm, batch::unnumbered, job.budget));
  }
  if (auto& job = plan_.joint) {
    if (job->first == batch::unnumbered)
      job->first =
          next_number_[std::ranges::max(job->arms, {}, [&](arm_index arm) { return next_number_[arm]; })];
    for (const arm_index arm : job->arms)
      reserve(arm, job->first, job->count);
  }
}

void run_state::enter(const round_outcome& round) {
  const outcome& results = round.results;
  const double* values = results.values.data();
  for (std::size_t i = 0; i < results.tallies.size(); ++i) {
    const batch& job = plan_.batches[i];
    ledger_.totals[job.arm].merge(results.tallies[i]);
    if (!values_.empty()) {
      values_[job.arm].insert(values_[job.arm].end(), values, values + results.tallies[i].count);
      ledger_.cells.add(job.arm, job.first, {values, results.tallies[i].count});
      values += job.count;
    }
  }
  const auto enter_arms = [&](const std::vector<arm_index>& arms, const std::vector<tally>& tallies) {
    for (std::size_t i = 0; i < tallies.size(); ++i)
      ledger_.totals[arms[i]].merge(tallies[i]);
  };
  for (std::size_t i = 0; i < results.local_outcomes.size(); ++i)
    enter_arms(plan_.local_jobs[i].arms, results.local_outcomes[i].tallies);
  if (plan_.joint)
    enter_arms(plan_.joint->arms, results.joint_arms);
  for (const arm_index arm : results.failed)
    ++failures_[arm];
  ledger_.pulls += results.pulls;
  ledger_.time += round.time;
}

void run_state::take(round_outcome&& round) {
  enter(round);
  history_.push_back({++ledger_.rounds, round.results.pulls, open_, 2 * problem_.agents});
  plan_ = {};
  protocol_->tell(std::move(round.results));
}

void run_state::take_unfinished(const round_outcome& round) {
  enter(round);
}

standing run_state::current() const {
  if (!protocol_)
    return {.answer = all_arms(problem_.arms), .certified = true, .confidence = 1};
  standing now = protocol_->current();
  // A full table is called exact, so its means must decide, and not a test that stopped within a tolerance.
  if (saw_every_cell() && problem_.task != task_kind::correlated) {
    now.answer.clear();
    now.scores.clear();
  }
  if (now.answer.empty())
    now.answer = answer_by_means(problem_, ledger_.totals);
  else if (!is_answer(now.answer, problem_))
    throw run_error(fmt::format("The protocol's answer is not {} different arms.", answer_size(problem_)));
  if (stopped_)
    now.notes.push_back(*stopped_);
  return now;
}

} // namespace topcut
