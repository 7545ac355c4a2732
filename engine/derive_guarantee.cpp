#include "engine/derive_guarantee.hpp"

#include "protocols/ranking.hpp"

namespace topcut {
namespace {

interval arm_interval(const problem& problem, const run_state& run, std::size_t arm, double alpha) {
  const tally& pulls = run.so_far().totals[arm];
  if (problem.items == pulls.count)
    return {pulls.mean, pulls.mean};
  if (!problem.has_range() || problem.task == task_kind::correlated)
    return normal_interval(pulls, alpha);
  return problem.items ? finite_interval(run.values()[arm], *problem.items, alpha)
                       : bounded_interval(pulls, alpha);
}

/// The values of a finite set are not normal, so there only a range gives intervals with a proof.
bool intervals_prove(const problem& problem) {
  return problem.task != task_kind::correlated && (problem.items ? problem.has_range() : bool(problem.model));
}

/// A race that keeps part of the delta that was asked for has proved the side of each arm that it has closed.
/// That serves only `top`: an arm that selection has closed may lie on either side of its answer.
bool decisions_are_proved(const problem& problem, const standing& now) {
  return problem.delta && problem.task == task_kind::top && now.interval_share < 1 && now.open;
}

void trust_decisions(std::vector<interval>& intervals, const standing& now) {
  for (const arm_index arm : complement(intervals.size(), now.open.value()))
    intervals[arm] = {infinity, -infinity};
}

} // namespace

std::vector<interval> arm_intervals(const problem& problem, const run_state& run, double delta) {
  std::vector<interval> intervals(problem.arms);
  for (std::size_t arm = 0; arm < problem.arms; ++arm)
    intervals[arm] = arm_interval(problem, run, arm, delta / real(problem.arms));
  return intervals;
}

derived_guarantee derive_guarantee(const problem& problem, const run_state& run, const standing& now) {
  const double delta = problem.delta.value_or(default_delta);
  if (run.saw_every_cell() && now.search_exact)
    return {status::exact, 1, 0};
  if (now.certified)
    return {status::certified, now.confidence.value_or(1 - delta), problem.tolerance};
  if (now.tolerance || now.interval_share == 0 || !intervals_prove(problem))
    return {status::uncertified, 1 - delta, now.tolerance};

  auto intervals = arm_intervals(problem, run, now.interval_share * delta);
  if (decisions_are_proved(problem, now))
    trust_decisions(intervals, now);
  const double tolerance = problem.task == task_kind::top
                               ? top_tolerance(intervals, now.answer)
                               : selection_tolerance(intervals, now.answer.front(), problem.places);
  if (problem.delta && tolerance <= problem.tolerance)
    return {status::certified, 1 - delta, problem.tolerance};
  const bool says_something = tolerance < (problem.has_range() ? 1 : infinity);
  return {status::uncertified, 1 - delta, says_something ? std::optional(tolerance) : std::nullopt};
}

} // namespace topcut
