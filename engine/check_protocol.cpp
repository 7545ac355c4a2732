#include "engine/check_protocol.hpp"

#include "arms/sampler.hpp"
#include "engine/check.hpp"
#include "engine/check_values.hpp"
#include "protocols/paired/item_race.hpp"
#include "stats/numbers.hpp"
#include "text/nearest.hpp"
#include "text/reading.hpp"

#include <topcut/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace topcut {
namespace {

bool wants_pairing(const run_setup& setup) {
  return setup.options.paired.value_or(!setup.source().totals &&
                                       (setup.arms.items || setup.source().ignores_seed));
}

std::string default_protocol(const run_setup& setup) {
  const options& options = setup.options;
  if (options.correlated)
    return options.confidence ? "correlated_race" : "correlated_halving";
  if (setup.source().totals)
    return "halving";
  if (!wants_pairing(setup) && options.confidence && options.tolerance > 0 && !options.rounds)
    return "adaptive_race";
  return std::string(wants_pairing(setup) ? "paired_" : "") + (options.confidence ? "race" : "focus");
}

const protocol_info& find_protocol(const catalogue& protocols, const std::string& name) {
  if (const protocol_info* entry = protocols.find(name))
    return *entry;
  std::vector<std::string> names{"auto"};
  for (const protocol_info& entry : protocols.entries())
    names.push_back(entry.name);
  throw error("protocol", fmt::format("There is no protocol `{}`.{} `topcut protocols` lists them.", name,
                                      suggestion(name, names)));
}

double read_setting(const protocol_option& option, const std::string& text) {
  if (!option.choices.empty()) {
    const auto choice = std::ranges::find(option.choices, text);
    if (choice == option.choices.end())
      throw error("protocol", fmt::format("The option `{}` is {}. Choose one of: {}.", option.name,
                                          quoted_excerpt(text), fmt::join(option.choices, ", ")));
    return static_cast<double>(choice - option.choices.begin());
  }
  const auto value = parse_number(text);
  if (!value || *value < option.min || *value > option.max || (option.whole && *value != std::floor(*value)))
    throw error("protocol",
                fmt::format("The option `{}` is {}. Give a {}number from {} to {}.", option.name,
                            quoted_excerpt(text), option.whole ? "whole " : "", option.min, option.max));
  return *value;
}

std::map<std::string, double> read_settings(const protocol_info& entry, const protocol_choice& choice) {
  std::map<std::string, double> settings;
  std::vector<std::string> names;
  for (const protocol_option& option : entry.options) {
    names.push_back(option.name);
    if (option.fallback)
      settings[option.name] = *option.fallback;
  }
  for (const auto& [name, text] : choice.settings) {
    const auto option = std::ranges::find(entry.options, name, &protocol_option::name);
    if (option == entry.options.end())
      throw error("protocol",
                  fmt::format("`{}` has no option `{}`. {}", entry.name, name,
                              names.empty() ? "It takes none."
                                            : fmt::format("It takes: {}.", fmt::join(names, ", "))));
    settings[name] = read_setting(*option, text);
  }
  return settings;
}

bool resolve_pairing(const run_setup& setup) {
  const auto& stated = setup.options.paired;
  const protocol_info& entry = setup.protocol;
  if (setup.options.correlated) {
    if (stated == false)
      throw error("paired", "Correlated arms are always observed together. Remove `paired: false`.");
    return true;
  }
  const bool paired = entry.pulls == pairing::either ? wants_pairing(setup) : entry.pulls == pairing::paired;
  if (stated && *stated != paired)
    throw error("protocol", fmt::format("`{}` needs `paired: {}`. Remove `paired`, or use `protocol: auto`.",
                                        entry.name, paired));
  if (setup.arms.items && setup.source().totals)
    throw error("items", "Totals say nothing of single items. Remove `items`, or use `pull: manual`.");
  if (!paired && setup.arms.items && !setup.source().table)
    throw error("items",
                "`items` are shared by all arms, so they need a paired protocol. Remove `paired: false`, "
                "or use `protocol: auto`.");
  return paired;
}

void check_fit(const run_setup& setup) {
  const protocol_info& entry = setup.protocol;
  const auto refuse = [&](const std::string& reason) {
    throw error("protocol", fmt::format("`{}` {}, or use `protocol: auto`.", entry.name, reason));
  };
  if (!std::ranges::contains(entry.tasks, setup.problem.task))
    refuse(fmt::format("does not serve the task `{}`. Choose from `topcut protocols`",
                       to_string(setup.problem.task)));
  if (entry.needs == stop_rule::confidence && !setup.options.confidence)
    refuse("stops at a confidence. Add `confidence`");
  if (entry.needs == stop_rule::budget && !setup.problem.budget)
    refuse("spends a budget. Add `budget` or `time`");
  if (entry.needs_local_steps && !setup.problem.local_steps)
    refuse("needs agents that see values within a round, which `manual` has not. Choose another protocol");
  if (setup.options.best_effort && (!entry.takes_best_effort || setup.problem.task != task_kind::top))
    throw error("best_effort", "`best_effort` serves only `top`, with a protocol such as `focus`. Remove "
                               "it, or use `top` with `protocol: auto`.");
  if (setup.source().totals && (!setup.options.top || setup.options.confidence || setup.problem.paired ||
                                setup.options.relative_tolerance))
    throw error("pull",
                "Totals serve only `top` with a `budget`, and give no guarantee. Remove `confidence` and "
                "`paired`, or use `pull: manual` and tell each value.");
}

} // namespace

void prefer_item_race(run_setup& setup) {
  if (setup.protocol.name != "paired_race" || !suits_item_race(setup.problem))
    return;
  setup.options.protocol.name = "item_race";
  resolve_protocol(setup);
}

void resolve_protocol(run_setup& setup) {
  protocol_choice& choice = setup.options.protocol;
  if (choice.name == "auto")
    choice.name = default_protocol(setup);
  setup.protocol = find_protocol(catalogue_of(setup.options), choice.name);
  if (!setup.problem.budget && !setup.problem.limits.empty() && setup.protocol.plans_spending)
    setup.problem.budget = most_pulls;
  setup.problem.settings = read_settings(setup.protocol, choice);
  setup.problem.paired = resolve_pairing(setup);
  setup.options.paired = setup.problem.paired;
  if (setup.problem.paired && setup.arms.items)
    setup.problem.items = setup.arms.items->size();
  check_fit(setup);
}

} // namespace topcut
