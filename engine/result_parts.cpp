#include "engine/result_parts.hpp"

#include "engine/relative_tolerance.hpp"
#include "protocols/context.hpp"

namespace topcut {
namespace {

std::optional<double> in_user_units(const value_map& map, double value) {
  return std::isfinite(value) && std::isfinite(map.to_user(value)) ? std::optional(map.to_user(value))
                                                                   : std::nullopt;
}

} // namespace

result result_of_scenario(const run_setup& setup) {
  const problem& problem = setup.problem;
  const options& options = setup.options;
  result out{
      .task = problem.task, .places = problem.places, .goal = options.goal, .protocol = setup.protocol.name};
  out.confidence_asked = options.confidence;
  out.tolerance_asked = options.tolerance;
  out.relative_tolerance = options.relative_tolerance;
  out.interval_confidence = options.confidence.value_or(1 - default_delta);
  out.timed = problem.timed;
  out.geometric = setup.rules.map.logarithm;
  out.agents = problem.agents;
  out.seed = problem.seed;
  out.items = problem.items;
  out.pull_is = setup.source().pull_is;
  out.roster = setup.arms.roster;
  return out;
}

void describe_values(arm_result& row, const tally& pulls, double score, interval bounds,
                     const value_map& map) {
  if (pulls.count == 0)
    return;
  row.mean = in_user_units(map, pulls.mean);
  row.estimate = in_user_units(map, score);
  row.low = in_user_units(map, map.scale > 0 ? bounds.low : bounds.high);
  row.high = in_user_units(map, map.scale > 0 ? bounds.high : bounds.low);
}

void describe_chances(result& out, const std::optional<chances>& estimated) {
  if (!estimated)
    return;
  out.chance = estimated->answer;
  for (arm_result& row : out.arms)
    row.chance = estimated->arms[row.arm];
}

double user_tolerance(const run_setup& setup, double gap, double size_at_cut) {
  if (setup.problem.relative)
    return share_for_gap(gap, size_at_cut);
  const double unscaled = gap / std::abs(setup.rules.map.scale);
  return setup.rules.map.logarithm ? std::expm1(unscaled) : unscaled;
}

} // namespace topcut
