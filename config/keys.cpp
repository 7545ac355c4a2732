#include "config/keys.hpp"

#include <topcut/scenario.hpp>

#include <algorithm>

namespace topcut {
namespace {

std::vector<std::string> key_names(bool under_pull) {
  std::vector<std::string> names;
  for (const scenario_key& key : scenario_keys())
    if (key.under_pull == under_pull)
      names.push_back(key.name);
  return names;
}

} // namespace

const std::vector<scenario_key>& scenario_keys() {
  static const std::vector<scenario_key> keys{
      {"top", "Find the m best arms"},
      {"select", "Find the m-th best arm"},
      {"correlated", "Find the h most correlated arms"},
      {"goal", "maximize or minimize"},
      {"confidence", "Stop once the answer is certified at this level, such as 0.95 or 95%"},
      {"tolerance", "Arms this close to the cut may fall on either side; 2% is relative"},
      {"budget", "The most pulls in all"},
      {"time", "The most pulls for each agent"},
      {"rounds", "The most rounds"},
      {"agents", "How many agents share each round (default 64)"},
      {"seed", "Makes the run repeatable (default: drawn afresh)"},
      {"protocol", "auto, a name from `topcut protocols`, or {name: ..., its options}"},
      {"rewards", "What a certificate may assume: binary, normal or {min: ..., max: ...}"},
      {.name = "paired", .summary = "Pull j of every arm shares a seed", .is_switch = true},
      {.name = "best_effort", .summary = "Allow a budget below one pull for each arm", .is_switch = true},
      {"claim", "With items: auto, items (these items' values) or population (what they are drawn from)"},
      {"average", "Which mean is compared: arithmetic or geometric"},
      {"arms", "A CSV file, a list, {grid: ...}, {family: ...} or {command: ...}"},
      {"items", "What the arms are scored on: a CSV file, a list or a count"},
      {"pull", "Where values come from: bernoulli, normal, manual or a map"},
      {"study", "The trials and the sweep of `topcut study`"},
      {"command", "A program that is run once for each pull", true},
      {"server", "A long-lived program that answers lines of JSON", true},
      {"replay", "A CSV file of recorded values", true},
      {"correlation", "A CSV file with the correlation matrix of simulated arms", true},
      {"manual", "Measure elsewhere, and tell the values or totals", true},
      {"layout", "Of a replayed table: long, or wide for a column per arm", true},
      {"value", "Of a command: last_line, wall_time, cpu_time, {regex: ...} or {json: ...}", true},
      {"timeout", "The most seconds for one pull", true},
      {"retries", "Further tries of a failed pull (default 0)", true},
      {"on_failure", "stop, or a number to record for a failed pull", true},
      {"warmup", "Unmeasured runs of each arm before it is timed (default 1)", true}};
  return keys;
}

std::vector<std::string> top_keys() {
  return key_names(false);
}

std::vector<std::string> pull_keys() {
  return key_names(true);
}

const std::vector<std::string>& study_keys() {
  static const std::vector<std::string> keys{"trials", "success", "truth", "sweep"};
  return keys;
}

const std::vector<key_form>& pull_forms() {
  static const std::vector<key_form> forms{
      {"command", {"value", "timeout", "retries", "on_failure", "warmup"}},
      {"server", {"timeout", "retries", "on_failure"}},
      {"replay", {"layout"}},
      {"correlation"},
      {"manual"}};
  return forms;
}

const std::vector<key_form>& family_forms() {
  static const std::vector<key_form> forms{{"linear", {"count", "sd", "high", "low"}},
                                           {"polynomial", {"count", "sd", "high", "low", "power"}},
                                           {"power_law", {"count", "sd", "high", "power"}},
                                           {"two_level", {"count", "sd", "high", "low", "gap", "leaders"}},
                                           {"hard", {"count", "sd", "center", "gap", "base_size", "seed"}}};
  return forms;
}

bool is_listed(std::string_view key, const std::vector<std::string>& keys) {
  return std::ranges::find(keys, key) != keys.end();
}

std::vector<std::string> rivals_of(const std::string& key) {
  static const std::vector<std::vector<std::string>> groups{{"top", "select", "correlated"},
                                                            {"budget", "time"}};
  for (const auto& group : groups)
    if (is_listed(key, group))
      return group;
  return {key};
}

} // namespace topcut
