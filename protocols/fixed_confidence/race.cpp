// `race`, the default for a fixed confidence, for the top m and for selection.
//
// Each round names m leaders and tests them on a fresh batch. A wrong decision then needs one of only m pairs
// to go wrong, so delta is divided by m and not by m (n - m). At most delta of runs end with a wrong
// certificate, if pulls are independent and follow the declared model. docs/guarantees.md has the proof.

#include "protocols/fixed_confidence/race.hpp"

#include "protocols/fixed_confidence/leader_phase.hpp"
#include "protocols/fixed_time/focus.hpp"

namespace topcut {
namespace {

class independent_rule final : public race_rule {
public:
  explicit independent_rule(context& run) : run_(run) {}

  bool closed() const override { return has_closing_round(run_.problem); }

  std::unique_ptr<race_phase> start(phase_config config) override {
    return make_leader_phase(run_, std::move(config));
  }

  task<done> spend_rest(undecided left) override { return spend_rest_by_means(run_, std::move(left)); }

private:
  context& run_;
};

/// Bounds that hold on any grid: its steps grow by at least 1.4, so all of its ends add up to under four of
/// the last.
pull_range race_pull_bounds(const problem& problem) {
  if (problem.budget)
    return {};
  const double arms = real(problem.arms);
  const double places = real(std::min(problem.places, problem.arms - problem.places));
  const double phases = problem.task == task_kind::select ? 2 : 1;
  const auto proof = [&](double share) {
    const double pairs = std::max(places * (arms - places), real(problem.places));
    return 1 + std::log(pairs / (share * *problem.delta / phases)) / square(problem.tolerance);
  };
  const double first = real(first_race_pulls(problem));
  const double last =
      std::max(2 * first, has_closing_round(problem) ? proof(1) : problem.settings.at("most_pulls"));
  const double leaders =
      std::max({1.0, 0.75 * places, 0.5 * std::sqrt(places * arms), phases > 1 ? std::sqrt(arms) : 0});
  const double closing_round = has_closing_round(problem) ? arms * proof(1.0 / 64) : 0;
  return {0, ceil_count(phases * (arms * last + 4 * leaders * last + closing_round))};
}

task<done> race(context& run) {
  independent_rule rule(run);
  co_return co_await run_phases(run, rule);
}

} // namespace

task<done> spend_rest_by_means(context& run, undecided left) {
  run.standing.answer.clear();
  if (run.ledger.pulls == 0)
    co_return co_await focus_afresh(run);
  cut_target target = task_cuts(run.problem);
  std::function<void()> answer;
  if (run.problem.task == task_kind::top) {
    target.low_cut = target.high_cut = run.problem.places - left.accepted.size();
    answer = [&] {
      run.standing.answer =
          joined(left.accepted, run.order.best(left.open, target.low_cut, by_mean(run.ledger.totals)));
    };
    answer();
  }
  co_return co_await refine(run, left.open, target, answer);
}

protocol_info race_info() {
  return {.name = "race",
          .summary = "Tests m leaders on fresh pulls until they are proved. The default for a confidence.",
          .source = "topcut",
          .guarantee =
              "At most 1 - confidence of runs certify an answer that is wrong by more than the tolerance.",
          .tasks = {task_kind::top, task_kind::select},
          .needs = stop_rule::confidence,
          .takes_best_effort = true,
          .takes_raised_budget = true,
          .plans_spending = true,
          .options = {{"first_pulls",
                       "Pulls of each arm in round 1 (default: 8, or up to 40 under normal rewards)",
                       std::nullopt, 2, 1e9, true},
                      {"most_pulls", "Pulls of one arm at which a race that is not closed gives up", 0x1p30,
                       4, 1e15, true},
                      {.name = "skew_guard",
                       .summary = "Under normal rewards, wait for more pulls of an arm that looks skewed",
                       .fallback = 1,
                       .choices = {"false", "true"}}},
          .make = from_coroutine(race),
          .pull_bounds = race_pull_bounds};
}

} // namespace topcut
