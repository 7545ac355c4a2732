// `improved`: Algorithm 8 of the paper. Half of the budget reduces the arms to O(m), and Algorithm 3 spends
// the other half on those. Its rounds then grow with log log m, not log log n (Theorems 15 and 23).
//
// Departures:
// - The reduction is skipped where it promises nothing: for m = 1, and for n <= 16 e m.
// - Verification covers the arms that the reduction dropped as well, as nothing else would vouch for them.

#include "protocols/fixed_time/improved.hpp"

#include "protocols/fixed_time/collab.hpp"
#include "protocols/fixed_time/general.hpp"
#include "protocols/fixed_time/reduction.hpp"

#include <fmt/core.h>

#include <numbers>

namespace topcut {
namespace paper {
namespace {

/// Why the reduction cannot run or cannot help, if that is so.
const char* reason_not_to_reduce(const problem& problem, step_budget half) {
  if (problem.places == 1 || real(problem.arms) <= 16 * std::numbers::e * real(problem.places))
    return "it needs m above 1 and more than 43.5 m arms";
  if (half.rounds < 4)
    return "the two stages need 4 `rounds` between them";
  if (half.pulls < problem.arms + half.grain)
    return "the budget is too small to pull each arm in both stages";
  return nullptr;
}

task<done> run_improved(context& run) {
  const problem& problem = run.problem;
  auto half = step_budget::left_in(run).halved();
  auto candidates = all_arms(problem.arms);
  run.standing.interval_share = 0; // Until Algorithm 3 knows its own risk.
  if (const char* reason = reason_not_to_reduce(problem, half)) {
    run.note(
        fmt::format("The reduction was skipped, as {}. This run was `general` on half the budget.", reason));
  } else {
    candidates = co_await reduce_arms(run, {half.pulls, half.rounds / 2, half.grain}, run.random.fork(2));
    half.rounds -= run.ledger.rounds;
  }
  if (candidates.size() < problem.arms) {
    run.standing.answer = run.order.best(candidates, problem.places, by_mean(run.ledger.totals));
    run.standing.open = candidates;
    run.note(fmt::format("The reduction kept {} of the {} arms.", candidates.size(), problem.arms));
  }
  co_return co_await general(run, std::move(candidates), half);
}

} // namespace
} // namespace paper

protocol_info improved_info() {
  auto options = paper::collab_options();
  options.append_range(paper::reduction_options());
  return {.name = "improved",
          .summary = "Reduces the arms to a few times m by random sampling, and then runs `general`.",
          .source = paper::citation("Algorithms 4 to 8"),
          .guarantee = "The exact top m, if it passes verification. That takes a budget of about 2,000 H.",
          .needs_range = true,
          .needs_local_steps = true,
          .options = std::move(options),
          .make = from_coroutine(paper::run_improved)};
}

} // namespace topcut
