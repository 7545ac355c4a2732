// `two_step`: the paper's selection of the m-th best arm. It finds the top m, and then the worst of those.
//
// The paper leaves the details open. Here each step is `halving` on fresh pulls, with half of the budget and
// of the rounds. For m = 1 and m = n only one step has anything to decide, and it gets all of both.

#include "protocols/selection/two_step.hpp"

#include "protocols/fixed_time/halving.hpp"

namespace topcut {
namespace paper {
namespace {

step_budget first_step_budget(const context& run) {
  const std::size_t rounds = default_halving_rounds(run.problem.arms);
  if (run.problem.places == 1)
    return step_budget::left_in(run, rounds);
  auto half = step_budget::left_in(run, 2 * rounds).halved();
  half.rounds = ceil_divide(half.rounds, 2);
  return half;
}

/// Any arm that the first step has not rejected may still be the m-th.
void show_first_step(context& run, const decisions& open_arms) {
  auto top = open_arms.best_guess().top_arms();
  run.order.sort(top, by_mean(run.ledger.totals));
  run.standing.answer = {top.back()};
  run.standing.open =
      joined(std::move(top), open_arms.arms_at(std::span(open_arms.open()).subspan(open_arms.places_left())));
}

/// The one arm that a search for all places but one leaves out.
arm_index left_out(const decisions& open_arms) {
  const guess found = open_arms.best_guess();
  return found.arms[complement(found.arms.size(), found.top).front()];
}

task<done> run_two_step(context& run) {
  const std::size_t m = run.problem.places;
  decisions all(all_arms(run.problem.arms), m, run.problem.seed,
                [&run](const decisions& now) { show_first_step(run, now); });
  co_await halving(all, first_step_budget(run));
  if (m == 1)
    co_return done{};
  if (!run.affords(m)) {
    run.note(
        "No round or too few pulls were left for the second step of `two_step`, so the first one decided. "
        "Allow 2 `rounds`, and two pulls of each arm.");
    co_return done{};
  }

  // The worst of m arms is the one that is not among their top m - 1.
  decisions best(all.best_guess().top_arms(), m - 1, run.problem.seed, [&run](const decisions& now) {
    run.standing.answer = {left_out(now)};
    run.standing.open = now.arms_at(now.open());
  });
  co_return co_await halving(best, step_budget::left_in(run, default_halving_rounds(m)));
}

} // namespace
} // namespace paper

protocol_info two_step_info() {
  return {.name = "two_step",
          .summary = "Finds the top m with half of the budget, and the worst of them with the other half.",
          .source = paper::citation("Section 1"),
          .guarantee = "The tolerance that the arms' intervals establish.",
          .tasks = {task_kind::select},
          .make = from_coroutine(paper::run_two_step)};
}

} // namespace topcut
