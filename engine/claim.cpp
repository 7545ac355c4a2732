#include "engine/claim.hpp"

#include "stats/numbers.hpp"

#include <topcut/error.hpp>

#include <fmt/core.h>

namespace topcut {
namespace {

struct claim_choice {
  claim kind;
  const char* reason;
};

/// The claim that the scenario itself decides, which is `automatic` where only repeats can tell.
claim_choice claim_of_scenario(const run_setup& setup) {
  const problem& problem = setup.problem;
  const source_traits source = setup.source();
  if (setup.options.claim != claim::automatic)
    return {setup.options.claim, "`claim` says so"};
  if (source.timed)
    return {claim::population, "timings differ from run to run"};
  if (source.manual)
    return {claim::population, "values that are measured by hand may be noisy"};
  if (problem.model == reward_model::normal && problem.task != task_kind::correlated)
    return {claim::population, "`rewards` is normal"};
  if (source.table != nullptr)
    return {claim::items, "the table has one value for each cell"};
  const bool may_guarantee =
      problem.has_range() || problem.budget.value_or(most_pulls) >= problem.arms * *problem.items;
  return {may_guarantee && problem.task != task_kind::correlated ? claim::automatic : claim::population,
          "no cell was repeated to show that its value is fixed"};
}

std::string normal_values(const run_setup& setup, bool from_intervals) {
  const std::string of_intervals = protocol_info().normal_assumption;
  std::string words = setup.protocol.normal_assumption;
  if (from_intervals && words != of_intervals)
    words += " and " + of_intervals;
  return "with " + words + (setup.rules.map.logarithm ? " after taking logarithms" : "");
}

std::string assumed_of_values(const run_setup& setup, bool population, bool from_intervals) {
  const auto& declared = setup.options.rewards;
  const auto& items = setup.problem.items;
  if (!declared || setup.source().totals)
    return "";
  if (setup.options.correlated)
    return declared->has_range() || items ? "" : "independent, jointly normal observations";
  const std::string values = !declared->has_range() ? normal_values(setup, from_intervals)
                             : declared->model == reward_model::binary
                                 ? "of 0 or 1"
                                 : fmt::format("in [{}, {}]", declared->min, declared->max);
  if (items && !population)
    return declared->has_range() ? fmt::format("values {} on these {} items", values, *items) : "";
  if (items)
    return fmt::format("that the items are a random sample, {}{}",
                       declared->has_range() ? "with values " : "", values);
  return fmt::format("{} {}{}",
                     setup.problem.paired ? "independent seeds shared by all arms," : "independent pulls",
                     values, setup.source().resampled ? "; the claim is about this table's means only" : "");
}

} // namespace

void resolve_claim(run_setup& setup) {
  if (!setup.problem.items) {
    if (setup.options.claim == claim::items)
      throw error("claim", "`claim: items` needs `items` that all arms share. Give them, or remove `claim`.");
    return;
  }
  const claim kind = claim_of_scenario(setup).kind;
  setup.problem.population = kind == claim::population;
  setup.problem.repeats_cells = kind == claim::automatic;
}

std::string claim_reason(const run_setup& setup, const repeat_check& repeats) {
  if (repeats.arms().empty())
    return claim_of_scenario(setup).reason;
  if (repeats.passed())
    return fmt::format("{} cells were repeated with other seeds, and each gave the same value",
                       repeats.arms().size());
  return fmt::format("{} of {} cells gave another value when they were repeated", repeats.differences(),
                     repeats.arms().size());
}

std::string assumption(const run_setup& setup, bool population, bool from_intervals) {
  const std::string of_values = assumed_of_values(setup, population, from_intervals);
  // Making a failed pull again, while the successes are kept, would flatter an arm that fails by chance.
  const bool may_flatter = !of_values.empty() && setup.rules.on_failure && !setup.reused.empty();
  return of_values + (may_flatter ? ", and that no pull of a reused run failed by chance" : "");
}

} // namespace topcut
