#include "engine/check_values.hpp"

#include "arms/bare_list.hpp"
#include "arms/program.hpp"
#include "arms/pull_rules.hpp"
#include "arms/recorded.hpp"
#include "arms/simulated.hpp"
#include "stats/numbers.hpp"
#include "text/reading.hpp"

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
        throw error("pull", fmt::format("The table has no value for arm {} on item {}. Fill it in, or set "
                                        "`paired: false` to compare each arm's own values.",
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
  if (options.relative_tolerance && least <= 0)
    throw error("tolerance",
                "A relative tolerance needs values above 0, so `rewards` needs a `min` above 0.");
}

value_map scale_for(const options& options) {
  value_map map{.logarithm = options.relative_tolerance};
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

std::string assumption(const run_setup& setup) {
  const auto& declared = setup.options.rewards;
  if (!declared || setup.source().totals)
    return "";
  if (setup.options.correlated)
    return declared->has_range() || setup.problem.items ? "" : "independent, jointly normal observations";
  const std::string values = declared->model == reward_model::binary
                                 ? "of 0 or 1"
                                 : fmt::format("in [{}, {}]", declared->min, declared->max);
  if (setup.problem.items)
    return declared->has_range() ? fmt::format("values {}; the claim is about these {} items only", values,
                                               *setup.problem.items)
                                 : "";
  const char* normal = setup.options.relative_tolerance ? "with normal logarithms" : "with normal values";
  return fmt::format("{} {}{}",
                     setup.problem.paired ? "independent seeds shared by all arms," : "independent pulls",
                     declared->has_range() ? values : normal,
                     setup.source().resampled ? "; the claim is about this table's means only" : "");
}

} // namespace

void settle_values(run_setup& setup) {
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
  setup.problem.tolerance = (options.relative_tolerance ? std::log1p(options.tolerance) : options.tolerance) *
                            std::abs(setup.rules.map.scale);
  setup.assumes = assumption(setup);
}

} // namespace topcut
