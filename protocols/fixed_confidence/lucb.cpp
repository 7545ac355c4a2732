// `lucb`: Algorithm 9 of the paper. Each round pulls the weakest leader and its strongest rival, so it is the
// yardstick for full adaptivity and gains nothing from more than two agents.
//
// For values in [0, 1], all bounds hold at all steps with chance 1 - delta. So the overlap of those two arms'
// bounds is a proved tolerance wherever the run ends.
//
// Departure: a tie at the cut with no tolerance would never end, so `max_rounds` caps the rounds.

#include "protocols/fixed_confidence/lucb.hpp"

#include "protocols/decisions.hpp"
#include "protocols/local/local_search.hpp"

#include <topcut/limits.hpp>

#include <fmt/core.h>

namespace topcut {
namespace paper {
namespace {

constexpr double default_lucb_rounds = 100'000;

struct contenders {
  arm_index leader = 0; ///< h*
  arm_index rival = 0;  ///< l*
  double overlap = 0;
};

/// Lines 3 and 4. It brings the standing up to date.
contenders find_contenders(context& run, pull_count t) {
  const problem& problem = run.problem;
  const auto& totals = run.ledger.totals;
  auto arms = all_arms(problem.arms);
  run.order.bring_forward(arms, problem.places, by_mean(totals));
  const auto leaders = std::span(arms).first(problem.places);

  const double unit_radius = lucb_radius(1, t, problem.arms, *problem.delta);
  const auto radius = [&](arm_index arm) { return unit_radius / std::sqrt(real(totals[arm].count)); };
  const auto lower = [&](arm_index arm) { return totals[arm].mean - radius(arm); };
  const auto upper = [&](arm_index arm) { return totals[arm].mean + radius(arm); };
  const arm_index leader = std::ranges::min(leaders, {}, lower);
  const arm_index rival = std::ranges::max(std::span(arms).subspan(problem.places), {}, upper);
  const double overlap = upper(rival) - lower(leader);

  run.standing.answer.assign(leaders.begin(), leaders.end());
  run.standing.tolerance = overlap < 1 ? std::optional(std::max(0.0, overlap)) : std::nullopt;
  run.standing.open.emplace();
  for (std::size_t i = 0; i < arms.size(); ++i)
    if (i < problem.places ? lower(arms[i]) <= upper(rival) : upper(arms[i]) >= lower(leader))
      run.standing.open->push_back(arms[i]);
  return {leader, rival, overlap};
}

task<done> run_lucb(context& run) {
  const std::size_t most_rounds = floor_count(run.setting("max_rounds").value_or(default_lucb_rounds));
  run.standing.interval_share = 0;
  co_await play_round(spread_evenly(all_arms(run.problem.arms), run.problem.arms));
  for (pull_count t = run.problem.arms + 1;; ++t) {
    const contenders next = find_contenders(run, t);
    run.standing.certified = next.overlap < run.problem.tolerance / 2;
    if (run.standing.certified)
      break;
    if (run.ledger.rounds >= most_rounds) {
      run.note(fmt::format(
          "`lucb` ended at its `max_rounds` of {}. Raise that, or give a `tolerance` that settles "
          "near ties.",
          most_rounds));
      break;
    }
    plan jobs;
    jobs.pull(next.leader, 1);
    jobs.pull(next.rival, 1);
    co_await play_round(std::move(jobs));
  }
  co_return done{};
}

} // namespace
} // namespace paper

protocol_info lucb_info() {
  return {.name = "lucb",
          .summary = "Pulls the two arms that most blur the cut, one pair a round. Fully sequential.",
          .source = paper::citation("Algorithm 9"),
          .guarantee = "The top m within the tolerance, at the confidence asked for.",
          .needs = stop_rule::confidence,
          .needs_range = true,
          .takes_raised_budget = true,
          .options = {{.name = "max_rounds",
                       .summary = "Ends the run, which a tie at the cut would keep going",
                       .fallback = paper::default_lucb_rounds,
                       .min = 1,
                       .max = limits::rounds,
                       .whole = true}},
          .make = from_coroutine(paper::run_lucb)};
}

} // namespace topcut
