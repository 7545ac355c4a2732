// `uniform`: the baseline that adapts nothing. It spreads the budget evenly in one round.

#include "protocols/fixed_time/uniform.hpp"

#include "protocols/correlated/survivors.hpp"

namespace topcut {
namespace {

/// The non-adaptive policy of Liu and Bubeck (2014). With a budget of all its cells it solves a table
/// exactly.
task<done> uniform_vectors(context& run) {
  survivors observed(run);
  observed.require_first_round();
  do {
    co_await observed.observe(observed.vectors_for(run.pulls_left()));
  } while (run.raise_budget());
  co_return done{};
}

task<done> uniform_pulls(context& run) {
  const auto arms = run.candidates();
  do {
    pull_count total = run.pulls_left();
    // Paired arms stay in step, so that their means are over the same items.
    if (run.problem.paired)
      total -= total % arms.size();
    if (run.problem.items)
      total = std::min(total, *run.problem.items * arms.size() - run.ledger.pulls);
    co_await play_round(spread_evenly(arms, total));
  } while (run.raise_budget());
  co_return done{};
}

task<done> uniform(context& run) {
  return run.problem.task == task_kind::correlated ? uniform_vectors(run) : uniform_pulls(run);
}

} // namespace

protocol_info uniform_info() {
  return {.name = "uniform",
          .summary = "Spreads the budget evenly in one round. A baseline.",
          .source = "folklore",
          .guarantee = "The tolerance that the arms' intervals establish. For correlated arms, none short of "
                       "a whole table.",
          .tasks = {task_kind::top, task_kind::select, task_kind::correlated},
          .pulls = pairing::either,
          .takes_best_effort = true,
          .takes_raised_budget = true,
          .options = {estimator_option(estimator::classical), work_limit_option()},
          .make = from_coroutine(uniform)};
}

} // namespace topcut
