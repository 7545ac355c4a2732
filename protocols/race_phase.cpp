#include "protocols/race_phase.hpp"

#include <topcut/error.hpp>

namespace topcut {
namespace {

/// With a budget, this share of delta is kept for the tolerance of the planner's answer.
constexpr double planner_share = 0.1;

undecided left_open(const context& run, const race_phase& race) {
  if (run.problem.task == task_kind::select)
    return {{}, all_arms(run.problem.arms)};
  standing now = race.current();
  undecided left{std::move(now.answer), std::move(now.open).value()};
  std::ranges::sort(left.open);
  std::erase_if(left.accepted, [&](arm_index arm) { return std::ranges::binary_search(left.open, arm); });
  return left;
}

/// Whether a round leaves what is held back for the planner, or is affordable and likely to end the race.
bool is_worth_playing(const context& run, const race_phase& race, const plan& jobs, pull_count held_pulls,
                      spending held) {
  const spending left = run.spending_left();
  if (!run.affords(jobs.cost()) || run.share_of(jobs, left) > 1)
    return false;
  const auto beyond = [](double all, double part) { return std::isinf(all) ? all : all - part; };
  const spending free{beyond(left.cost, held.cost), beyond(left.seconds, held.seconds)};
  return (run.pulls_left() - jobs.cost() >= held_pulls && run.share_of(jobs, free) <= 1) ||
         race.nearly_settled();
}

/// Plays a phase, holding half of a budget back for the planner. False if the planner had the last word.
task<bool> play_phase(context& run, race_rule& rule, race_phase& race,
                      std::function<void(standing&)> adjust) {
  const auto publish = [&] {
    standing now = race.current();
    now.interval_share = run.problem.budget ? planner_share : 0;
    now.decisions_proved = true;
    now.notes = std::move(run.standing.notes);
    adjust(now);
    run.standing = std::move(now);
  };
  publish();
  do {
    const pull_count held_back = run.pulls_left() / 2;
    const spending half{run.spending_left().cost / 2, run.spending_left().seconds / 2};
    while (auto jobs = race.next_plan()) {
      if (run.problem.budget && jobs->cost() > 0 && !is_worth_playing(run, race, *jobs, held_back, half))
        break;
      const auto results = co_await play_round(std::move(*jobs));
      race.take(results);
      publish();
    }
    if (race.out_of_items())
      co_return true;
    if (!race.settled() && !run.problem.budget)
      run.note(
          "The race ended before it could tell the arms at the cut apart. They may be tied, which only a "
          "larger `tolerance` settles.");
    if (race.settled() || !run.problem.budget)
      co_return true;
    auto left = left_open(run, race);
    // The phase's own tolerance belongs to its own answer.
    run.standing.tolerance.reset();
    if (run.problem.task == task_kind::select)
      run.standing.open.reset();
    co_await rule.spend_rest(std::move(left));
  } while (run.raise_budget());
  co_return false;
}

/// The rounds that the phases may use. An open race leaves one for the planner.
std::optional<std::size_t> racing_rounds(const context& run, const race_rule& rule) {
  if (!run.problem.rounds)
    return std::nullopt;
  const std::size_t kept = run.problem.budget && !rule.closed() ? 1 : 0;
  return run.rounds_left(0) - std::min(kept, run.rounds_left(0));
}

task<done> race_top_then_worst(context& run, race_rule& rule, phase_config config) {
  if (config.rounds == 1 && !run.problem.budget)
    throw error("rounds", "Selection races twice, so it needs `rounds` of 2 or more.");
  config.delta /= 2;
  if (config.rounds)
    config.rounds = ceil_divide(*config.rounds, 2);
  const auto first = rule.start(config);
  const std::function<void(standing&)> only_halfway = [](standing& now) {
    // Any arm of the top m may still turn out to be the worst of them.
    auto& open = now.open.value();
    open = joined(std::move(open), now.answer);
    std::ranges::sort(open);
    open.erase(std::ranges::unique(open).begin(), open.end());
    now.answer.clear();
    now.certified = false;
    now.tolerance.reset();
  };
  const bool raced = co_await play_phase(run, rule, *first, only_halfway);
  const standing top = first->current();
  if (!raced || top.answer.empty())
    co_return done{};

  const auto carried = top.certified ? run.ledger.tolerance : top.tolerance;
  config = {top.answer, 1, true, config.delta, racing_rounds(run, rule)};
  const auto second = rule.start(config);
  const std::function<void(standing&)> on_both_phases = [&](standing& now) {
    const auto own = now.certified ? run.ledger.tolerance : now.tolerance;
    now.certified = now.certified && top.certified;
    now.tolerance = own && carried ? std::max(own, carried) : std::nullopt;
  };
  co_await play_phase(run, rule, *second, on_both_phases);
  co_return done{};
}

} // namespace

task<done> run_phases(context& run, race_rule& rule) {
  const problem& problem = run.problem;
  phase_config config{all_arms(problem.arms), problem.places, false,
                      problem.delta.value() * (problem.budget ? 1 - planner_share : 1),
                      racing_rounds(run, rule)};
  if (!rule.closed() && problem.budget && problem.rounds && *problem.rounds <= 5)
    run.note(
        "With 5 rounds or fewer this run often cannot certify. Allow more rounds, or give a tolerance and a "
        "range of rewards.");
  if (problem.task == task_kind::select && problem.places == problem.arms) {
    config.places = 1;
    config.lowest = true;
  } else if (problem.task == task_kind::select && problem.places > 1) {
    co_return co_await race_top_then_worst(run, rule, std::move(config));
  }
  const auto race = rule.start(std::move(config));
  const std::function<void(standing&)> as_it_is = [](standing&) {};
  co_await play_phase(run, rule, *race, as_it_is);
  co_return done{};
}

} // namespace topcut
