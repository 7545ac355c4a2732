#include "engine/derive_guarantee.hpp"

#include "engine/relative_tolerance.hpp"
#include "protocols/normal_guards.hpp"
#include "protocols/ranking.hpp"
#include "stats/quantiles.hpp"

namespace topcut {
namespace {

/// For the mean over a finite set of fixed values in [0, 1].
interval interval_on_items(const cell_table& cells, arm_index arm, pull_count items, double alpha) {
  const auto values = cells.values(arm);
  if (cells.is_random_prefix(arm) && values.size() < items)
    return finite_interval(values, items, alpha);
  // Items that a protocol picked say nothing of the others.
  const double least = tally::of(values).mean * real(values.size()) / real(items);
  return {least, least + real(items - values.size()) / real(items)};
}

interval arm_interval(const run_state& run, arm_index arm, double alpha) {
  const problem& problem = run.setup().problem;
  const tally& pulls = run.so_far().totals[arm];
  const cell_table& cells = run.so_far().cells;
  const bool fixed_cells = run.claims_items() && !cells.empty();
  if (fixed_cells && cells.values(arm).size() == problem.items) {
    const double mean = cells.has_repeats(arm) ? tally::of(cells.values(arm)).mean : pulls.mean;
    return {mean, mean};
  }
  if (fixed_cells && problem.has_range())
    return interval_on_items(cells, arm, *problem.items, alpha);
  if (problem.has_range() && problem.task != task_kind::correlated)
    return bounded_interval(pulls, alpha);
  if (pulls.constant() && pulls.count >= constant_after)
    return {pulls.mean, pulls.mean};
  return run.is_exact() ? interval{pulls.mean, pulls.mean} : normal_interval(pulls, alpha);
}

/// Opens each end of a normal interval that the guards of the races would not trust.
void apply_normal_guards(std::vector<interval>& intervals, const run_state& run, const standing& now) {
  const problem& problem = run.setup().problem;
  std::vector<pull_count> floors(problem.arms, least_normal_pulls(problem));
  for (const arm_index arm : now.answer)
    floors[arm] = least_kept_pulls(problem);
  for (arm_index arm = 0; arm < problem.arms; ++arm) {
    const tally& pulls = run.so_far().totals[arm];
    if (pulls.count < floors[arm] || real(pulls.count) < pulls_for_low_tail(pulls))
      intervals[arm].low = -infinity;
    if (pulls.count < floors[arm] || real(pulls.count) < pulls_for_low_tail(pulls.mapped(-1, 0)))
      intervals[arm].high = infinity;
  }
}

double tolerance_from_intervals(const run_state& run, const standing& now, double delta) {
  const problem& problem = run.setup().problem;
  auto intervals = arm_intervals(run, delta);
  if (!problem.has_range())
    apply_normal_guards(intervals, run, now);
  // An arm that selection has closed may lie on either side of its answer, so only `top` can leave it out.
  if (problem.task == task_kind::select)
    return selection_tolerance(intervals, now.answer.front(), problem.places);
  if (now.decisions_proved && now.open)
    for (const arm_index arm : complement(intervals.size(), *now.open))
      intervals[arm] = {infinity, -infinity};
  return top_tolerance(intervals, now.answer);
}

} // namespace

double run_delta(const problem& problem) {
  return problem.delta ? *problem.delta / (problem.relative ? 1 - size_bound_share : 1) : default_delta;
}

std::vector<interval> arm_intervals(const run_state& run, double delta) {
  std::vector<interval> intervals(run.setup().problem.arms);
  for (arm_index arm = 0; arm < intervals.size(); ++arm)
    intervals[arm] = arm_interval(run, arm, delta / real(intervals.size()));
  return intervals;
}

bool intervals_are_proved(const run_state& run) {
  const problem& problem = run.setup().problem;
  if (!problem.model || problem.task == task_kind::correlated)
    return false;
  // The values of a finite set are not normal.
  if (run.claims_items())
    return problem.has_range();
  const cell_table& cells = run.so_far().cells;
  return !run.repeated_a_seed() &&
         (cells.empty() || std::ranges::all_of(all_arms(problem.arms),
                                               [&](arm_index arm) { return cells.is_random_prefix(arm); }));
}

derived_guarantee derive_guarantee(const problem& problem, const run_state& run, const standing& now) {
  const double confidence = 1 - run_delta(problem);
  const double asked = run.so_far().tolerance;
  const bool relative = problem.relative.has_value();
  if (run.is_exact() && now.search_exact)
    return {status::exact, 1, 0};
  if (now.certified)
    return {status::certified, now.confidence.value_or(confidence), asked, relative};
  const derived_guarantee own{status::uncertified, confidence, now.tolerance, relative};
  // A protocol's own tolerance can be improved on only with a share of delta that it has left over.
  if ((now.tolerance && now.interval_share == 1) || now.interval_share == 0 || !intervals_are_proved(run))
    return own;

  const double delta = run_delta(problem) * (relative ? 1 - size_bound_share : 1);
  const double tolerance = tolerance_from_intervals(run, now, now.interval_share * delta);
  if (problem.delta && tolerance <= asked)
    return {status::certified, confidence, asked, true};
  const bool says_more = tolerance < now.tolerance.value_or(problem.has_range() ? 1 : infinity);
  return says_more ? derived_guarantee{status::uncertified, confidence, tolerance, true} : own;
}

} // namespace topcut
