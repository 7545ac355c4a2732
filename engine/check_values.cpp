#include "engine/check_values.hpp"

#include "arms/pull_rules.hpp"
#include "arms/recorded.hpp"
#include "engine/relative_tolerance.hpp"
#include "stats/numbers.hpp"

#include <topcut/error.hpp>
#include <topcut/limits.hpp>

#include <fmt/core.h>

#include <numeric>

namespace topcut {
namespace {

void check_full_table(const table_source& table, const arms& candidates) {
  for (std::size_t arm = 0; arm < table.columns.size(); ++arm)
    for (std::size_t item = 0; item < table.columns[arm].size(); ++item)
      if (std::isnan(table.columns[arm][item]))
        throw error(
            "hole",
            fmt::format(
                "The table has no value for arm {} on item {}. Fill it in, or set "
                "`paired: false` to compare each arm's own values. `topcut analyze` takes it as it is.",
                candidates.roster->names[arm], candidates.items->names[item]));
}

void check_rewards(const run_setup& setup) {
  const options& options = setup.options;
  if (!options.rewards && options.confidence && !options.correlated)
    throw error("confidence",
                "A `confidence` needs `rewards`, since a guarantee never rests on a guess. Choose one:\n"
                "  rewards: binary              every value is 0 or 1\n"
                "  rewards: {min: 0, max: 100}  every value lies in this range\n"
                "  rewards: normal              each arm's values are roughly normal, with no rare spikes");
  if (setup.protocol.needs_range && !setup.problem.has_range())
    throw error("protocol", fmt::format("`{}` needs values in a known range. Declare `rewards: binary` or "
                                        "`rewards: {{min: ..., max: ...}}`, or choose another protocol.",
                                        setup.protocol.name));
  if (options.average == average::geometric && (options.correlated || setup.source().totals))
    throw error("average", "Neither correlations nor totals have a geometric mean. Remove `average`.");
  if (!options.rewards || !options.rewards->has_range())
    return;
  const auto [model, least, most] = *options.rewards;
  if (!(most - least > 1 / limits::magnitude) ||
      std::max(std::abs(least), std::abs(most)) > limits::magnitude)
    throw error("rewards",
                fmt::format("`rewards` runs from {} to {}. Give a `min` below the `max`, each at most {} "
                            "in size.",
                            least, most, limits::magnitude));
  if (setup.source().unbounded)
    throw error("rewards", "`pull: normal` has no range. Remove `rewards`.");
  if (options.average == average::geometric && least <= 0)
    throw error("average", "A geometric mean needs values above 0, so `rewards` needs a `min` above 0.");
}

value_map scale_for(const options& options) {
  value_map map{.logarithm = options.average == average::geometric};
  if (options.correlated)
    return map;
  const bool ranged = options.rewards && options.rewards->has_range();
  if (ranged) {
    const double least = map.to_protocol(options.rewards->min);
    map.scale = 1 / (map.to_protocol(options.rewards->max) - least);
    map.offset = -least * map.scale;
  }
  if (options.goal == goal::minimize)
    map = {map.logarithm, -map.scale, (ranged ? 1 : 0) - map.offset};
  return map;
}

void check_known_values(const run_setup& setup) {
  const auto require = [&](const char* key, const std::string& what, const double& value) {
    if (!all_allowed({&value, 1}, setup.rules))
      throw error(key, what + " is " + why_not_allowed(value, setup.rules));
  };
  if (setup.rules.on_failure)
    require("on_failure", "`on_failure`", *setup.rules.on_failure);
  const auto* lists = possible_values(setup.arms.source);
  for (std::size_t arm = 0; lists != nullptr && arm < lists->size(); ++arm)
    if (!all_allowed((*lists)[arm], setup.rules))
      for (const double& value : (*lists)[arm])
        if (!std::isnan(value))
          require("rewards", "A value of arm " + setup.arms.roster->names[arm], value);
}

void resolve_tolerance(run_setup& setup) {
  const options& options = setup.options;
  const value_map& map = setup.rules.map;
  problem& problem = setup.problem;
  if (map.logarithm && options.tolerance > 0 && !options.relative_tolerance)
    throw error("tolerance",
                "Geometric means are compared by their ratio. Give `tolerance` as a share, such as 2%.");
  if (map.logarithm || !options.relative_tolerance || options.tolerance == 0) {
    problem.tolerance =
        (map.logarithm ? std::log1p(options.tolerance) : options.tolerance) * std::abs(map.scale);
    return;
  }
  problem.relative = {options.tolerance, map.to_protocol(0)};
  if (problem.delta)
    *problem.delta *= 1 - size_bound_share;
  if (problem.has_range())
    problem.tolerance = gap_for_share(options.tolerance, least_size(*problem.relative, {0, 1}));
}

} // namespace

void resolve_values(run_setup& setup) {
  options& options = setup.options;
  source& values = setup.arms.source;
  if (const auto* table = setup.source().table; table != nullptr && !options.correlated) {
    if (setup.problem.paired) {
      check_full_table(*table, setup.arms);
    } else {
      values = without_items(*table);
      setup.arms.items = nullptr;
      check_source(setup.arms);
    }
  }
  if (const auto implied = implied_rewards(values);
      !options.rewards && implied && !(options.correlated && implied->has_range()))
    options.rewards = implied;
  if (options.rewards && !traits_of(values).totals)
    setup.problem.model = options.rewards->model;
  check_rewards(setup);

  setup.rules = seeding_of(setup.arms, options);
  setup.rules.rewards = options.rewards;
  setup.rules.map = scale_for(options);
  setup.rules.on_failure = setup.source().on_failure;
  check_known_values(setup);
  resolve_tolerance(setup);
  setup.problem.negative_seconds = setup.problem.timed && options.goal == goal::minimize &&
                                   !setup.problem.has_range() && !setup.rules.map.logarithm;
}

} // namespace topcut
