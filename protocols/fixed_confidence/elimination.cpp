// `elimination`: Algorithm 12 of the paper. Round r estimates every open arm to within eps_r / 4, where
// eps_r = 2^-(r+1), and settles those that are more than eps_r clear of the other side.
//
// For values in [0, 1], Theorem 40 makes it right with chance 1 - delta, in O(log 1/gap) rounds and in a time
// that falls as 1 / K. On the same event the best open arms complete an answer within eps_r / 2.
//
// Departures:
// - It also stops once eps_r / 2 is within the tolerance, as a tie would never end.
// - K T_r is rounded up, not T_r, so that the pulls and rounds do not depend on K.
// - A budget below the first round is spread evenly, so that there is an answer.

#include "protocols/fixed_confidence/elimination.hpp"

#include "protocols/decisions.hpp"

#include <fmt/core.h>

namespace topcut {
namespace paper {
namespace {

double elimination_margin(std::size_t r) {
  return std::pow(0.5, real(r + 1));
}

/// K T_r
pull_count elimination_pulls(const problem& problem, std::size_t r) {
  const double events = 4 * real(problem.arms) * square(real(r + 1));
  return ceil_count(8 * std::log(events / *problem.delta) / square(elimination_margin(r)));
}

/// Lines 7 to 10.
void settle_clear_arms(decisions& open_arms, double margin) {
  const std::size_t size = open_arms.open().size();
  const double last_in = open_arms.mean_at(open_arms.places_left() - 1);
  const double first_out = open_arms.mean_at(open_arms.places_left());
  std::size_t best = 0;
  std::size_t worst = 0;
  while (open_arms.mean_at(best) > first_out + margin)
    ++best;
  while (open_arms.mean_at(size - 1 - worst) < last_in - margin)
    ++worst;
  open_arms.decide_ends(best, worst);
}

task<done> run_elimination(context& run) {
  const problem& problem = run.problem;
  run.standing.interval_share = 0;
  auto open_arms = decisions::of(run);
  pull_count so_far = 0;
  if (const pull_count first = elimination_pulls(problem, 0); first * problem.arms > run.pulls_left()) {
    run.note(fmt::format("The proof of `elimination` says nothing before its first {} pulls.",
                         first * problem.arms));
    so_far = run.pulls_left() / problem.arms;
    co_await open_arms.pull_open(so_far);
  }
  for (std::size_t r = 0; !run.standing.certified; ++r) {
    const pull_count more = elimination_pulls(problem, r) - so_far;
    co_await open_arms.pull_open(more);
    so_far += more;
    settle_clear_arms(open_arms, elimination_margin(r));
    run.standing.tolerance = elimination_margin(r) / 2;
    run.standing.certified = open_arms.decided() || *run.standing.tolerance <= problem.tolerance;
  }
  co_return done{};
}

} // namespace
} // namespace paper

protocol_info elimination_info() {
  return {.name = "elimination",
          .summary = "Halves its margin each round, and settles the arms that are clear of the cut by it.",
          .source = paper::citation("Algorithm 12"),
          .guarantee = "The top m within the tolerance, at the confidence asked for.",
          .needs = stop_rule::confidence,
          .needs_range = true,
          .takes_raised_budget = true,
          .make = from_coroutine(paper::run_elimination)};
}

} // namespace topcut
