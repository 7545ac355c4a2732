// `paired_focus`, the default for a fixed budget when all arms share their items or seeds.
//
// It is the planner of `focus` on scores from which the items' own difficulty has been taken out. The budget
// and the round cap hold by construction, and no cell is pulled twice. Its accuracy is measured, not proved.
//
// On endless seeds and for timings, each round takes a block of items that no arm has seen, and the blocks'
// scores are pooled. So only pulls of one round are ever compared, and drift cannot favour an arm.

#include "protocols/paired/paired_focus.hpp"

#include "protocols/fixed_time/focus.hpp"

namespace topcut {
namespace {

constexpr std::size_t default_paired_rounds = 5;

/// Catching up on old items is free of waste, but compares pulls that were made at different times.
bool catches_up(const problem& problem) {
  return problem.items && !problem.timed;
}

/// The share of an arm's mean that is still unknown.
double unseen_share(const context& run, arm_index arm) {
  return run.problem.items && !run.ledger.population
             ? 1 - real(run.ledger.totals[arm].count) / real(*run.problem.items)
             : 1;
}

plan first_paired_round(const context& run, const shared_items& items, std::span<const arm_index> arms,
                        std::size_t rounds) {
  const pull_count left = run.pulls_left();
  const pull_count room = items.room(0, arms.front());
  const pull_count wanted = std::min(left, first_round_size(run, arms.size(), rounds));
  const pull_count each =
      run.problem.limits.empty() && left / arms.size() >= room ? room : std::min(room, wanted / arms.size());
  plan jobs;
  for (const arm_index arm : arms)
    items.extend(jobs, 0, arm, each);
  return jobs;
}

/// On fresh items the arm with the most pulls needs another beside it, or its extra values compare with
/// nothing.
void level_longest_two(std::vector<pull_count>& counts, std::span<const arm_demand> demands) {
  if (counts.size() < 2)
    return;
  auto order = all_arms(counts.size());
  std::ranges::partial_sort(order, order.begin() + 2, std::greater{},
                            [&](arm_index i) { return std::tuple(counts[i], -demands[i].score2, i); });
  counts[order[0]] = counts[order[1]] = (counts[order[0]] + counts[order[1]]) / 2;
}

plan later_paired_round(const context& run, const shared_items& items, std::size_t block, const item_fit& fit,
                        const undecided& left, pull_count size) {
  std::vector<double> scores;
  std::vector<tally> residuals;
  for (const arm_index arm : left.open) {
    scores.push_back(fit.scores[arm]);
    residuals.push_back(fit.residuals[arm]);
  }
  const cut_target target = task_cuts(run.problem);
  const double upper = cut_value(scores, target.low_cut - left.accepted.size());
  const double lower = cut_value(scores, target.high_cut - left.accepted.size());
  const auto variances = shrunk_variances(residuals);

  std::vector<arm_index> arms;
  std::vector<arm_demand> demands;
  std::vector<pull_count> room;
  for (std::size_t i = 0; i < left.open.size(); ++i) {
    const arm_index arm = left.open[i];
    if (items.room(block, arm) == 0)
      continue;
    const double count = real(run.ledger.totals[arm].count);
    const double distance = std::min(std::abs(fit.scores[arm] - upper), std::abs(fit.scores[arm] - lower));
    arms.push_back(arm);
    demands.push_back({count, variances[i],
                       std::min(1e300, count * square(distance) / (variances[i] * unseen_share(run, arm)))});
    room.push_back(items.room(block, arm));
  }
  auto random = run.random.fork(2).fork(run.ledger.rounds);
  auto counts = share_out(demands, size, random, room);
  if (!catches_up(run.problem))
    level_longest_two(counts, demands);
  plan jobs;
  for (std::size_t i = 0; i < arms.size(); ++i)
    items.extend(jobs, block, arms[i], counts[i]);
  return jobs;
}

plan next_paired_round(const context& run, const shared_items& items, std::size_t block, const item_fit& fit,
                       const undecided& left, std::size_t rounds) {
  return next_even_round(run, rounds, [&](pull_count size) {
    return size < 2 && rounds > 1 ? plan{} : later_paired_round(run, items, block, fit, left, size);
  });
}

void publish_scores(context& run, const item_fit& fit, const undecided& left) {
  const auto score = [&](arm_index arm) { return fit.scores[arm]; };
  auto best = run.order.best(left.open, run.problem.places - left.accepted.size(), score);
  run.order.sort(best, score);
  run.standing.answer =
      run.problem.task == task_kind::select ? std::vector{best.back()} : joined(left.accepted, best);
  run.standing.scores = fit.scores;
  run.standing.score_errors = score_errors(run, fit);
}

task<done> paired_focus(context& run) {
  shared_items items(run.problem, run.ledger);
  items.add_block();
  const undecided everything{{}, all_arms(run.problem.arms)};
  do
    co_await fill_by_items(run, items, everything);
  while (run.raise_budget());
  co_return done{};
}

} // namespace

std::vector<double> score_errors(const context& run, const item_fit& fit) {
  auto errors = shrunk_variances(fit.residuals);
  for (arm_index arm = 0; arm < errors.size(); ++arm)
    errors[arm] = std::sqrt(errors[arm] * unseen_share(run, arm) / real(run.ledger.totals[arm].count));
  return errors;
}

task<done> fill_by_items(context& run, shared_items& items, undecided left) {
  item_fit fit = items.fit();
  if (run.ledger.pulls == 0) {
    left.open = run.candidates();
  } else {
    std::erase_if(left.open, [&](arm_index arm) { return run.ledger.totals[arm].count == 0; });
    publish_scores(run, fit, left);
  }
  for (std::size_t rounds = run.rounds_left(default_paired_rounds); rounds > 0; --rounds) {
    const bool first = run.ledger.pulls == 0;
    const std::size_t block = first || catches_up(run.problem) ? 0 : items.add_block();
    auto jobs = first ? first_paired_round(run, items, left.open, rounds)
                      : next_paired_round(run, items, block, fit, left, rounds);
    if (!items.can_hold(jobs.cost())) {
      run.note(out_of_room_note);
      break;
    }
    if (jobs.batches.empty())
      continue;
    const auto batches = jobs.batches;
    const auto results = co_await play_round(std::move(jobs));
    items.take(block, batches, results.values);
    fit = items.fit();
    publish_scores(run, fit, left);
  }
  co_return done{};
}

protocol_info paired_focus_info() {
  return {.name = "paired_focus",
          .summary = "`focus` on shared items or seeds. The default for a budget when pulls are paired.",
          .source = "topcut",
          .guarantee = "The tolerance that the arms' intervals establish.",
          .tasks = {task_kind::top, task_kind::select},
          .pulls = pairing::paired,
          .takes_best_effort = true,
          .takes_raised_budget = true,
          .plans_spending = true,
          .make = from_coroutine(paired_focus)};
}

} // namespace topcut
