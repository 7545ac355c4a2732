// `paired_race`, the default for a fixed confidence when all arms share their items or seeds.
//
// All open arms move in step, and pairs are compared on their differences, so the items' own difficulty and
// any drift cancel. At most delta of runs end with a wrong certificate, if the items are independent or a
// finite set and the declared model holds. On a finite set no cell is pulled twice. docs/guarantees.md has
// the proof.

#include "protocols/paired/paired_race.hpp"

#include "protocols/paired/paired_focus.hpp"
#include "protocols/paired/paired_phase.hpp"

namespace topcut {
namespace {

class paired_rule final : public race_rule {
public:
  paired_rule(context& run, pull_count pilot) : run_(run), items_(run.problem, run.ledger), pilot_(pilot) {
    items_.add_block();
  }

  bool closed() const override { return run_.problem.items.has_value(); }

  std::unique_ptr<race_phase> start(phase_config config) override {
    return make_paired_phase(run_, items_, std::move(config), pilot_);
  }

  task<done> spend_rest(undecided left) override { return fill_by_items(run_, items_, std::move(left)); }

private:
  context& run_;
  shared_items items_;
  pull_count pilot_;
};

} // namespace

task<done> paired_race(context& run, pull_count pilot) {
  if (run.problem.has_range() && run.problem.tolerance >= 1) {
    run.note(
        "The `tolerance` spans the whole range of `rewards`, so any answer is right and nothing was pulled.");
    run.standing.certified = true;
    co_return done{};
  }
  if (run.problem.items && !run.problem.has_range() && !run.ledger.population)
    run.note("`claim: items` can be certified before the last item only with a range of rewards. Declare "
             "`rewards: {min: ..., max: ...}` for a certificate.");
  paired_rule rule(run, pilot);
  co_return co_await run_phases(run, rule);
}

protocol_info paired_race_info() {
  return {
      .name = "paired_race",
      .summary =
          "Races arms in step on shared items or seeds. The default for a confidence when pulls are paired.",
      .source = "topcut",
      .guarantee =
          "At most 1 - confidence of runs certify an answer that is wrong by more than the tolerance.",
      .tasks = {task_kind::top, task_kind::select},
      .needs = stop_rule::confidence,
      .pulls = pairing::paired,
      .takes_best_effort = true,
      .takes_raised_budget = true,
      .plans_spending = true,
      .covers_population = true,
      .options = {{"most_pulls", "Pulls of one arm at which a race on endless seeds gives up", 0x1p20, 2, 1e8,
                   true}},
      .make = from_coroutine([](context& run) { return paired_race(run); }),
      .normal_assumption = "normal differences between arms"};
}

} // namespace topcut
