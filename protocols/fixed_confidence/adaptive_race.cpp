// `adaptive_race`, the default for a fixed confidence with a tolerance, for the top m and for selection.
//
// Each arm gets the pulls that it needs, and rests once it is proved to be on its side within the tolerance.
// The evidence is the wealth of bets, which holds for any counts. At most delta of runs end with a wrong
// certificate, if pulls are independent and within the declared range, or under `normal` symmetric about
// their mean. docs/guarantees/adaptive-race.md has the proof.

#include "protocols/fixed_confidence/adaptive_race.hpp"

#include "protocols/fixed_confidence/adaptive_phase.hpp"
#include "protocols/fixed_confidence/race.hpp"

namespace topcut {
namespace {

class adaptive_rule final : public race_rule {
public:
  explicit adaptive_rule(context& run) : run_(run) {}

  /// Its closing round comes too late for a round cap to count on it.
  bool closed() const override { return false; }

  std::unique_ptr<race_phase> start(phase_config config) override {
    auto phase = std::make_unique<adaptive_phase>(run_, std::move(config));
    phase_ = phase.get();
    return phase;
  }

  /// The bets hold whoever chose the pulls, so those of the planner can finish the proof.
  task<done> spend_rest(undecided left) override {
    co_await spend_rest_by_means(run_, std::move(left));
    if (run_.problem.task != task_kind::top)
      co_return done{};
    phase_->test();
    standing now = phase_->current();
    if (now.certified || now.tolerance) {
      run_.standing.answer = std::move(now.answer);
      run_.standing.open = std::move(now.open);
      run_.standing.certified = now.certified;
      run_.standing.tolerance = now.tolerance;
    }
    co_return done{};
  }

private:
  context& run_;
  adaptive_phase* phase_ = nullptr;
};

pull_range adaptive_pull_bounds(const problem& problem) {
  if (problem.budget)
    return {};
  const double phases = problem.task == task_kind::select ? 2 : 1;
  const double arms = real(problem.arms);
  if (!has_closing_round(problem))
    return {0, ceil_count(phases * arms * std::max(60.0, problem.settings.at("most_pulls")))};
  // Selection's two races have at most the pairs of a cut in the middle.
  const closing_round last(problem, problem.arms, phases > 1 ? problem.arms / 2 : problem.places,
                           *problem.delta / phases);
  return {0, ceil_count(phases * (last.due_after + arms * real(last.pulls_each)))};
}

task<done> adaptive_race(context& run) {
  adaptive_rule rule(run);
  co_return co_await run_phases(run, rule);
}

} // namespace

protocol_info adaptive_race_info() {
  protocol_info entry = race_info();
  entry.name = "adaptive_race";
  entry.summary = "Pulls each arm until it is proved within the tolerance. The default for a tolerance.";
  std::erase_if(entry.options, [](const protocol_option& option) { return option.name == "first_pulls"; });
  entry.make = from_coroutine(adaptive_race);
  entry.pull_bounds = adaptive_pull_bounds;
  entry.closes = has_closing_round;
  entry.normal_assumption = "values that are symmetric about their mean";
  return entry;
}

} // namespace topcut
