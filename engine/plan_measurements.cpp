// The planner of `focus`, on a table that exists.

#include "engine/table_analysis.hpp"
#include "protocols/fixed_time/focus.hpp"

#include <numeric>

namespace topcut {
namespace {

/// Holes are filled before new items are asked for, in the arms within this many standard errors of the cut.
constexpr double contending_errors = 3;

/// The items that an arm lacks, those first on which most other arms can be compared with it.
std::vector<arm_index> missing_items(const measured_table& table, arm_index arm,
                                     std::span<const arm_index> items_by_use) {
  std::vector<bool> seen(table.items());
  for (const measured_table::cell& each : table.cells(arm))
    seen[each.item] = true;
  std::vector<arm_index> missing;
  std::ranges::remove_copy_if(items_by_use, std::back_inserter(missing),
                              [&](arm_index item) { return seen[item]; });
  return missing;
}

std::vector<arm_index> items_by_use(const measured_table& table, std::span<const arm_demand> demands) {
  std::vector<double> use(table.items());
  for (arm_index arm = 0; arm < demands.size(); ++arm)
    for (const measured_table::cell& each : table.cells(arm))
      use[each.item] += 1 / (1 + demands[arm].score2);
  auto items = all_arms(table.items());
  ranking(0).sort(items, [&](arm_index item) { return use[item]; });
  return items;
}

/// An arm with no value could lie anywhere, so it counts as lying on the cut.
std::vector<arm_demand> demands_of(const measured_table& table, const problem& problem) {
  auto measured = all_arms(problem.arms);
  std::erase_if(measured, [&](arm_index arm) { return table.rows()[arm] == 0; });
  cut_target target = task_cuts(problem);
  target.binary = target.binary && table.items() == 0;
  const auto known = assess(table.fitted(), measured, target);
  const double widest = known.empty() ? 1 : std::ranges::max(known, {}, &arm_demand::variance).variance;
  std::vector demands(problem.arms, arm_demand{1, widest, 0});
  for (std::size_t i = 0; i < measured.size(); ++i)
    demands[measured[i]] = known[i];
  return demands;
}

} // namespace

std::vector<next_measurement> plan_measurements(const measured_table& table, const run_setup& setup,
                                                std::size_t count) {
  const std::size_t arms = setup.problem.arms;
  const bool only_holes = setup.options.claim == claim::items;
  const auto demands = demands_of(table, setup.problem);
  stream random(setup.problem.seed, purpose::protocol);
  std::vector<next_measurement> next;

  std::vector<pull_count> room(arms);
  for (arm_index arm = 0; arm < arms && table.items() > 0; ++arm)
    if (only_holes || demands[arm].score2 < square(contending_errors))
      room[arm] = table.items() - table.cells(arm).size();
  const auto holes = share_out(demands, count, random, room);
  const auto items = items_by_use(table, demands);
  for (arm_index arm = 0; arm < arms; ++arm) {
    const auto missing = holes[arm] > 0 ? missing_items(table, arm, items) : std::vector<arm_index>();
    for (const arm_index item : std::span(missing).first(holes[arm]))
      next.push_back({arm, item});
  }

  const auto more = share_out(demands, only_holes ? 0 : count - next.size(), random);
  for (arm_index arm = 0; arm < arms; ++arm)
    for (pull_count i = 0; i < more[arm]; ++i)
      next.push_back({arm, table.items() > 0 ? std::optional(table.items() + i) : std::nullopt});
  return next;
}

} // namespace topcut
