// `halving`: Algorithm 11 of the paper, repaired. The listing divides its budget as if each round started
// afresh, and so leaves about half unspent. This scales the same schedule to the whole budget.
//
// Open arms get equal pulls in every round, so whatever shifts all values of a round cancels between them.

#include "protocols/fixed_time/halving.hpp"

namespace topcut {
namespace paper {
namespace {

task<done> run_halving(context& run) {
  const auto show = [&run](const decisions& now) {
    now.show(run.standing);
    // Arms that left in different rounds saw different drift, so their means do not compare. Their margins
    // do, and are shown from the leader's mean down.
    auto& scores = run.standing.scores = now.margins();
    const auto leader = static_cast<arm_index>(std::ranges::max_element(scores) - scores.begin());
    for (const double level = run.ledger.totals[leader].mean - scores[leader]; double& score : scores)
      score += level;
  };
  decisions open_arms(all_arms(run.problem.arms), run.problem.places, run.problem.seed, show);
  co_return co_await halving(open_arms, step_budget::left_in(run, default_halving_rounds(run.problem.arms)));
}

} // namespace

std::size_t default_halving_rounds(std::size_t arms) {
  return std::min<std::size_t>(5, halvings(arms));
}

task<done> halving(decisions& open_arms, step_budget limit) {
  const std::size_t arms = open_arms.open().size();
  // Finer steps than these only add rounds, each of which ranks all open arms.
  const std::size_t rounds = std::min(limit.rounds, 4 * halvings(arms));
  return play_phases(open_arms, geometric_phases(arms, rounds), limit);
}

} // namespace paper

protocol_info halving_info() {
  return {.name = "halving",
          .summary =
              "Keeps the open arms in step and settles a fixed share each round. The default for totals.",
          .source = paper::citation("Algorithm 11, scaled to spend the budget"),
          .guarantee = "The tolerance that the arms' intervals establish.",
          .make = from_coroutine(paper::run_halving)};
}

} // namespace topcut
