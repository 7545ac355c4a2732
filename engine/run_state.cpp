#include "engine/run_state.hpp"

#include "arms/pull_log.hpp"
#include "engine/derive_guarantee.hpp"
#include "engine/relative_tolerance.hpp"
#include "protocols/ranking.hpp"

#include <topcut/error.hpp>

#include <fmt/core.h>

namespace topcut {
namespace {

std::size_t answer_size(const problem& problem) {
  return problem.task == task_kind::select ? 1 : problem.places;
}

template <class Score>
std::vector<arm_index> answer_by(const problem& problem, Score score) {
  const ranking order(problem.seed);
  auto best = order.best(all_arms(problem.arms), problem.places, score);
  if (problem.task != task_kind::select)
    return best;
  order.sort(best, score);
  return {best.back()};
}

/// Each arm's mean over a full table, in which a repeated cell counts once. Empty if the totals say the same.
std::vector<double> means_without_repeats(const cell_table& cells, std::size_t arms) {
  std::vector<double> means;
  if (std::ranges::any_of(all_arms(arms), [&](arm_index arm) { return cells.has_repeats(arm); }))
    for (arm_index arm = 0; arm < arms; ++arm)
      means.push_back(tally::of(cells.values(arm)).mean);
  return means;
}

std::string limit_notice(spending left) {
  return fmt::format("The run stopped at its `{}`.",
                     left.cost <= 0 || left.seconds == infinity ? "max_cost" : "deadline");
}

std::vector<item_job> reusable_cells(const pull_index& reused, const cell_table& cells, pull_count items) {
  std::vector<item_job> jobs;
  reused.for_each([&](arm_index arm, pull_count number, double /*value*/) {
    if (number >= items)
      return;
    if (jobs.empty() || jobs.back().arm != arm)
      jobs.push_back({arm});
    jobs.back().items.push_back(cells.item_at(number));
  });
  return jobs;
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
      next_number_(problem_.arms), meter_(setup) {
  if (problem_.items && problem_.task != task_kind::correlated)
    ledger_.cells = {problem_.arms, permutation(*problem_.items, stream(problem_.seed, purpose::items))};
  if (!ledger_.cells.empty())
    ledger_.reusable = reusable_cells(setup.reused, ledger_.cells, problem_.items.value());
  if (problem_.relative && problem_.has_range())
    size_at_cut_ = least_size(*problem_.relative, {0, 1});
  if (answer_size(problem_) < problem_.arms)
    protocol_ = setup.protocol.make(problem_, ledger_);
}

const plan* run_state::next() {
  // A relative tolerance may have grown past the one that the protocol has shown.
  if (!protocol_ || (problem_.relative && current().certified))
    return nullptr;
  auto wanted = protocol_->ask();
  if (!wanted)
    return nullptr;
  plan_ = std::move(*wanted);
  expand_item_jobs();
  std::erase_if(plan_.batches, [](const batch& job) { return job.count == 0; });
  plan_.keep_values = plan_.keep_values || !ledger_.cells.empty();
  check_jobs();
  number_pulls();
  if (problem_.repeats_cells && ledger_.rounds == 0)
    add_repeats();
  if (stopped_ = find_known_pulls(); stopped_)
    return nullptr;
  unused_ -= std::min<pull_count>(unused_, known_.values.size() - reused_);
  const auto open = protocol_->current().open;
  open_ = open ? open->size() : problem_.arms;
  return &plan_;
}

void run_state::expand_item_jobs() {
  for (const item_job& job : std::exchange(plan_.item_jobs, {}))
    for (const std::size_t item : job.items) {
      if (ledger_.cells.empty() || item >= problem_.items)
        throw run_error("The protocol asked for an item that does not exist.");
      plan_.pull(job.arm, 1, ledger_.cells.number_of(item));
    }
}

/// Where the budget has no room for the repeats, nothing shows that the cells are fixed.
void run_state::add_repeats() {
  repeats_.add_to(plan_, problem_, setup_.reused);
  if (find_known_pulls())
    repeats_.remove_from(plan_);
}

/// Gives the reason if the plan's other pulls may not be made.
std::optional<std::string> run_state::find_known_pulls() {
  pull_log reused = setup_.reused.within(plan_);
  reused.costs.clear();
  reused_ = reused.values.size();
  known_ = stored_.within(plan_);
  known_.append(reused);
  for (const auto passed :
       {&run_state::passed_cap, &run_state::passed_stored_budget, &run_state::passed_limit})
    if (auto reason = (this->*passed)())
      return reason;
  return std::nullopt;
}

spending run_state::left() const {
  if (problem_.limits.empty())
    return {infinity, infinity};
  const spending limit = problem_.limits.back();
  return {limit.cost - ledger_.spent.cost - total_cost(known_.costs), limit.seconds - ledger_.spent.seconds};
}

std::optional<std::string> run_state::passed_limit() const {
  const bool used_up = left().cost <= 0 || left().seconds <= 0;
  return used_up && known_.values.empty() ? std::optional(limit_notice(left())) : std::nullopt;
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
  const pull_count pulls = paid_pulls();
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
  const pull_count unused = unused_ - std::min<pull_count>(unused_, known_.values.size() - reused_);
  if (!pays || paid_pulls() + unused <= problem_.last_budget().value_or(most_pulls))
    return std::nullopt;
  return fmt::format(
      "The run stopped, as {} stored pulls that its plan does not use also count against the budget.",
      unused);
}

void run_state::number_pulls() {
  const auto reserve = [&](arm_index arm, pull_count first, pull_count count) {
    if (first == batch::unnumbered)
      first = next_number_[arm];
    else if (!problem_.paired)
      throw run_error("The protocol numbered its own pulls, which only a paired run allows.");
    if (problem_.items && (count > *problem_.items || first > *problem_.items - count))
      throw run_error("The protocol asked for more items than there are.");
    repeated_a_seed_ = repeated_a_seed_ || first < next_number_[arm];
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
    // The repeats of a round that was cut short.
    if (problem_.items && job.first >= *problem_.items)
      continue;
    ledger_.totals[job.arm].merge(results.tallies[i]);
    if (!ledger_.cells.empty()) {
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
  meter_.add(results.details, ledger_);
}

void run_state::take(round_outcome&& round) {
  if (problem_.repeats_cells && ledger_.rounds == 0) {
    repeats_.judge(plan_, round.results);
    ledger_.population = !repeats_.passed();
  }
  enter(round);
  ledger_.reused += std::min(reused_, round.results.pulls);
  history_.push_back({++ledger_.rounds, round.results.pulls, open_, 2 * problem_.agents});
  meter_.end_round(std::exchange(plan_, {}), round.seconds, ledger_);
  known_ = {};
  // The protocol tests with the tolerance that the new pulls allow, and what it shows may raise that again.
  bound_size_at_cut();
  protocol_->tell(std::move(round.results));
  bound_size_at_cut();
  // A study's trials have no names, and keep no history.
  if (setup_.arms.roster)
    history_.back().leaders = leaders();
}

void run_state::take_unfinished(const round_outcome& round) {
  enter(round);
  known_ = {};
}

void run_state::take_cut_short(const round_outcome& round) {
  take_unfinished(round);
  stop(limit_notice(left()));
}

void run_state::bound_size_at_cut() {
  if (!problem_.relative || !intervals_are_proved(*this))
    return;
  const auto intervals = arm_intervals(*this, size_bound_share * run_delta(problem_));
  size_at_cut_ =
      std::max(size_at_cut_, least_size(*problem_.relative, mean_at_cut(problem_, intervals, current())));
  ledger_.tolerance = gap_for_share(problem_.relative->share, size_at_cut_);
}

bool run_state::claims_items() const {
  return problem_.items && (problem_.repeats_cells ? repeats_.passed() : !problem_.population);
}

bool run_state::is_exact() const {
  if (!claims_items())
    return false;
  // Joint observations leave no cells in the ledger.
  return ledger_.cells.empty() ? !repeated_a_seed_ && ledger_.pulls == *problem_.items * problem_.arms
                               : ledger_.cells.complete();
}

standing run_state::current() const {
  if (!protocol_)
    return {.answer = all_arms(problem_.arms), .certified = true, .confidence = 1};
  standing now = protocol_->current();
  // A full table is called exact, so its means must decide, and not a test that stopped within a tolerance.
  if (is_exact() && !ledger_.cells.empty()) {
    now.scores = means_without_repeats(ledger_.cells, problem_.arms);
    now.answer = now.scores.empty() ? std::vector<arm_index>()
                                    : answer_by(problem_, [&](arm_index arm) { return now.scores[arm]; });
  }
  if (ledger_.population && !setup_.protocol.covers_population) {
    now.certified = now.decisions_proved = false;
    now.tolerance.reset();
  }
  if (problem_.relative && problem_.delta && now.tolerance && *now.tolerance <= ledger_.tolerance)
    now.certified = true;
  if (now.answer.empty())
    now.answer = answer_by(problem_, by_mean(ledger_.totals));
  else if (!is_answer(now.answer, problem_))
    throw run_error(fmt::format("The protocol's answer is not {} different arms.", answer_size(problem_)));
  if (stopped_)
    now.notes.push_back(*stopped_);
  return now;
}

} // namespace topcut
