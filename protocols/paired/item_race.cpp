// `item_race`, the default for a fixed confidence about the top m on a finite set of items with fixed values.
//
// A model forecasts the unseen cells, and each arm is drawn mostly on the items that the model is unsure of.
// Bets bound each row's sum whatever the forecasts are. At most delta of runs end with a wrong certificate,
// if the values are within the declared range. docs/guarantees/item-race.md has the proof.

#include "protocols/paired/item_race.hpp"

#include "protocols/paired/item_rows.hpp"
#include "protocols/paired/paired_race.hpp"

namespace topcut {
namespace {

constexpr std::size_t usual_item_rounds = 12;

/// The items of a pilot that chooses the rule. No bet reads them, and `paired_race` may need as few as 32.
constexpr std::size_t choosing_items = 12;

double grid_cells(const problem& problem) {
  return real(problem.arms) * real(problem.items.value());
}

/// A budget that could run out is left to `paired_race`, which plans for it.
bool can_choose_items(const problem& problem) {
  return problem.task == task_kind::top && problem.items && problem.has_range() && !problem.population &&
         !problem.timed && !problem.relative && problem.tolerance < 1 && !problem.budget_is_time &&
         real(problem.budget.value_or(most_pulls)) >= grid_cells(problem);
}

/// The rows of the answer are read nearly whole. This is what their items beyond the first `common` add to
/// the cells of the average arm.
double whole_row_cost(const problem& problem, double common = 0) {
  return real(smaller_side(problem)) * (real(problem.items.value()) - common) / real(problem.arms);
}

/// Whether, on the pilot's items, the first arm left out looks like the last one chosen less a few successes.
/// Comparing such arms item by item is much cheaper than bounding each alone.
bool has_near_copy(const context& run) {
  auto arms = all_arms(run.problem.arms);
  run.order.sort(arms, by_mean(run.ledger.totals));
  const auto chosen = run.ledger.cells.values(arms[run.problem.places - 1]);
  const auto rival = run.ledger.cells.values(arms[run.problem.places]);
  double lead = 0;
  double lost = 0;
  for (std::size_t item = 0; item < chosen.size(); ++item) {
    lead += chosen[item] - rival[item];
    lost += std::max(0.0, rival[item] - chosen[item]);
  }
  return lost < 0.5 && lead <= real(chosen.size()) / 4;
}

std::size_t item_rounds(const problem& problem) {
  return problem.rounds.value_or(usual_item_rounds);
}

std::size_t first_cells(const problem& problem) {
  return first_cell_count(problem.arms, smaller_side(problem), problem.items.value());
}

std::vector<std::size_t> next_cells(const problem& problem, const item_rows& rows, std::size_t rounds) {
  if (std::ranges::none_of(rows.states(), &row_state::drawn)) {
    const bool after_pilot = rows.states().front().unseen < problem.items;
    return std::vector(problem.arms, after_pilot ? choosing_items : first_cells(problem));
  }
  return next_cell_counts(rows.states(), problem.tolerance * real(problem.items.value()), rounds);
}

/// Goes on from the cells that the ledger has, and certifies within `rounds` more rounds.
task<done> race_on_items(context& run, item_rows& rows, std::size_t rounds) {
  for (;; --rounds) {
    if (run.ledger.pulls > 0) {
      rows.update();
      run.standing = rows.current();
    }
    if (run.standing.certified)
      co_return done{};
    if (rounds <= 1)
      break;
    co_await play_round(rows.draw(next_cells(run.problem, rows, rounds - 1)));
  }
  co_await play_round(rows.last_plan());
  rows.update();
  run.standing = rows.best_complete();
  co_return done{};
}

/// Whether all cells of earlier runs are among the first of the shuffled order, where `paired_race` meets
/// them.
bool reuses_only_prefixes(const ledger& so_far) {
  return std::ranges::all_of(so_far.reusable, [&](const item_job& job) {
    return so_far.cells.number_of(job.items.back()) < job.items.size();
  });
}

/// The cells of earlier runs beyond a pilot of `count` items. They only count as seen.
plan known_cells(const ledger& so_far, std::size_t count) {
  plan jobs{.item_jobs = so_far.reusable};
  for (item_job& job : jobs.item_jobs)
    std::erase_if(job.items, [&](std::size_t item) { return so_far.cells.number_of(item) < count; });
  std::erase_if(jobs.item_jobs, [](const item_job& job) { return job.items.empty(); });
  return jobs;
}

/// Round 1 gives all arms the same first items, which either rule can go on from.
task<done> race_after_pilot(context& run, bool pilot_chooses) {
  const problem& problem = run.problem;
  const std::size_t count = item_rounds(problem) == 1 ? *problem.items
                            : pilot_chooses           ? choosing_items
                                                      : first_cells(problem);
  co_await play_round(spread_evenly(all_arms(problem.arms), problem.arms * count));
  if (run.ledger.population)
    co_return co_await paired_race(run);
  // Bets that read the cells which chose them would let the errors of the two rules add up.
  if (pilot_chooses && reuses_only_prefixes(run.ledger) && has_near_copy(run)) {
    run.note("The best arms are much alike on the first items, so the run went on as `paired_race`.");
    co_return co_await paired_race(run, count);
  }
  item_rows rows(run);
  if (!run.ledger.reusable.empty()) {
    auto known = known_cells(run.ledger, count);
    if (!known.item_jobs.empty() && item_rounds(problem) > 2)
      co_await play_round(std::move(known));
  } else if (!pilot_chooses) {
    rows.stake_on_prefix(count);
  }
  co_return co_await race_on_items(run, rows, item_rounds(problem) - run.ledger.rounds);
}

task<done> item_race(context& run) {
  const problem& problem = run.problem;
  if (!can_choose_items(problem)) {
    run.note(
        "The run went on as `paired_race`. `item_race` needs items with fixed values, a range of rewards, "
        "a tolerance that is no percentage, and no budget below the full table.");
    co_return co_await paired_race(run);
  }
  run.standing.interval_share = 0;
  // Even on near-copies `paired_race` reads some 200 items of those rows, so only the others can be a loss.
  const bool pilot_chooses =
      run.setting("pilot") != 0 && whole_row_cost(problem, 200) > 30 && item_rounds(problem) > 3;
  if (pilot_chooses || problem.repeats_cells || !run.ledger.reusable.empty())
    co_return co_await race_after_pilot(run, pilot_chooses);
  item_rows rows(run);
  co_return co_await race_on_items(run, rows, item_rounds(problem));
}

} // namespace

bool suits_item_race(const problem& problem) {
  return can_choose_items(problem) && problem.arms >= 8 &&
         whole_row_cost(problem) <= std::min(200.0, 12 * real(problem.arms)) && grid_cells(problem) <= 1e7 &&
         item_rounds(problem) >= 8;
}

protocol_info item_race_info() {
  protocol_info entry = paired_race_info();
  entry.name = "item_race";
  entry.summary =
      "Gives each arm the items that say most about it. The default for many arms on fixed items.";
  entry.tasks = {task_kind::top};
  entry.plans_spending = false;
  entry.options.push_back({.name = "pilot",
                           .summary = "With many items, go on as paired_race if the first show near-copies",
                           .fallback = 1,
                           .choices = {"false", "true"}});
  entry.make = from_coroutine(item_race);
  return entry;
}

} // namespace topcut
