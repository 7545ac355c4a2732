#pragma once

// Every key of a scenario. YAML, flags, help, the check of ranges, the schema and the run file all come from
// here. A row is `visit(key, the member that it fills, its reader)`.

#include "config/readers.hpp"
#include "stats/numbers.hpp"

#include <array>
#include <type_traits>

namespace topcut {

struct table_key {
  const char* name = "";
  const char* summary = nullptr; ///< Null in a row that fills a second member from the same key.
  const char* beside = "";       ///< The forms of `pull`, or the families, that take it.
  const char* stored = name;     ///< Its name in a run file.
};

inline constexpr std::array family_names{"linear", "polynomial", "power_law", "two_level", "hard"};

template <class Visit>
void for_each_top_key(const Visit& visit) {
  using namespace readers;
  visit({"top", "Find the m best arms"}, &options::top, count(1, limits::arms));
  visit({"select", "Find the m-th best arm"}, &options::select, count(1, limits::arms));
  visit({"correlated", "Find the h most correlated arms"}, &options::correlated,
        count(2, limits::correlated_arms));
  visit({"goal", "maximize or minimize"}, &options::goal,
        with(read_goal, R"({"enum": ["maximize", "minimize", "maximise", "minimise"]})"));
  visit(
      {"confidence", "Stop once the answer is certified at this level, such as 0.95 or 95%"},
      &options::confidence,
      within(
          {.least = 0.7, .most = 1, .takes_most = false, .example = "0.95"},
          with(
              share.read,
              R"({"type": ["number", "string"], "pattern": "^([7-9][0-9](\\.[0-9]*)? ?%|0?\\.[7-9][0-9]*)$"})")));
  visit({"tolerance", "Arms this close to the cut may fall on either side; 2% is relative"},
        &options::tolerance, within({.most = limits::magnitude}, share));
  visit({.name = "tolerance", .stored = "relative_tolerance"}, &options::relative_tolerance,
        with(is_percentage));
  visit({"budget", "The most pulls in all"}, &options::budget, count(1, most_pulls));
  visit({"time", "The most pulls for each agent (for elapsed time, see deadline)"}, &options::time,
        within({.least = 1, .most = most_pulls}, with(read_pulls_per_agent, whole_number.schema)));
  visit({"max_cost", "The most that the pulls' costs may add up to"}, &options::max_cost,
        within({.most = limits::magnitude, .takes_least = false}, number));
  visit({.name = "deadline",
         .summary = "The most elapsed time, such as 90s, 10m or 2h",
         .stored = "deadline_seconds"},
        &options::deadline_seconds, seconds);
  visit({"rounds", "The most rounds"}, &options::rounds, count(1, limits::rounds));
  visit({"agents", "How many agents share each round (default 64)"}, &options::agents,
        count(1, limits::agents));
  visit({"seed", "Makes the run repeatable (default: drawn afresh)"}, &options::seed, whole_number);
  visit({"protocol", "auto, a name from `topcut protocols`, or {name: ..., its options}"}, &options::protocol,
        with(read_protocol,
             R"({"type": ["string", "object"], "additionalProperties": {"$ref": "#/definitions/text"}})"));
  visit(
      {"rewards", "What a certificate may assume: binary, normal or {min: ..., max: ...}"}, &options::rewards,
      with(read_rewards, R"({"anyOf": [{"enum": ["binary", "normal"]}, {"$ref": "#/definitions/bounds"}]})"));
  visit({"paired", "Pull j of every arm shares a seed"}, &options::paired, boolean);
  visit({"best_effort", "Allow a budget below one pull for each arm"}, &options::best_effort, boolean);
  visit({"claim", "With items: auto, items (these items' values) or population (what they are drawn from)"},
        &options::claim, choice<claim>);
  visit({"average", "Which mean is compared: arithmetic or geometric"}, &options::average, choice<average>);
  visit({"reuse", "A run file, or a list of them, whose pulls are not made again"}, &options::reuse,
        with(read_paths, R"({"type": ["string", "array"], "items": {"type": "string"}})",
             flag_form::path_or_yaml));
  visit({"force_reuse", "Reuse pulls even if the command has changed, or they are timings"},
        &options::force_reuse, boolean);
  visit({"arms", "A CSV or JSON file, a list, {grid: ...}, {family: ...} or {command: ...}"}, nullptr,
        shape(R"({"$ref": "#/definitions/arms"})", flag_form::path_or_yaml));
  visit({"items", "What the arms are scored on: a CSV or JSON file, a list or a count"}, nullptr,
        shape(R"({"type": ["string", "integer", "array"], "minimum": 1, "minItems": 1})",
              flag_form::path_or_yaml));
  visit({"columns", "What the tables' columns are called: {arm: ..., item: ..., value: ..., count: ..., "
                    "ignore: [...], keep: [...]}"},
        nullptr, shape(R"({"$ref": "#/definitions/columns"})"));
  visit({"pull", "Where values come from: bernoulli, normal, manual or a map"}, nullptr,
        shape(R"({"anyOf": [{"enum": ["bernoulli", "normal", "manual"]}, {"$ref": "#/definitions/pull"}]})"));
  visit({"study", "The trials and the sweep of `topcut study`"}, nullptr,
        shape(R"({"$ref": "#/definitions/study"})"));
}

/// A key that stands beside no other is a form of `pull`.
template <class Visit>
void for_each_pull_key(const Visit& visit) {
  using namespace readers;
  using program = program_source;
  constexpr auto file = shape(word.schema, flag_form::path);
  visit({"command", "A program that is run once for each pull"}, nullptr, command);
  visit({"server", "A long-lived program that answers lines of JSON"}, nullptr, command);
  visit({"replay", "A CSV or JSON file of recorded values"}, nullptr, file);
  visit({"correlation", "A CSV file with the correlation matrix of simulated arms"}, nullptr, file);
  visit({"manual", "Measure elsewhere, and tell the values or totals"}, nullptr,
        shape(R"({"enum": ["values", "totals"]})"));
  visit({"layout", "Of a table of values: long, or wide for a column per arm", "replay"}, nullptr,
        shape(R"({"enum": ["long", "wide"]})"));
  visit({"value", "Of a command: last_line, wall_time, cpu_time, {regex: ...} or {json: ...}", "command"},
        &program::value, with(read_value_form, R"({"$ref": "#/definitions/value"})"));
  visit({.name = "value", .stored = "pattern"}, &program::pattern, with(read_value_pattern));
  visit({"timeout", "The most seconds for one pull", "command server", "timeout_seconds"},
        &program::timeout_seconds, seconds);
  visit({"retries", "Further tries of a failed pull (default 0)", "command server"}, &program::retries,
        count(0, limits::repeats));
  visit({"on_failure", "stop, or a number to record for a failed pull", "command server"},
        &program::on_failure,
        with(read_stop_or_number, R"({"type": ["number", "string"], "pattern": "^(stop|[-+0-9.eE]+)$"})"));
  visit({"warmup", "Unmeasured runs of each arm before it is timed (default 1)", "command"}, &program::warmup,
        count(0, limits::repeats));
  visit({"setup", "A command run once for each arm on each node, before its first pull; not timed",
         "command server"},
        &program::setup, command);
  visit({"prepare", "A command run before every pull; not timed", "command server"}, &program::prepare,
        command);
  visit(
      {"ok_exit_codes", "The exit codes that mean success (default [0])", "command server"},
      &program::ok_exit_codes,
      within(
          {.most = 255},
          with(
              read_exit_codes,
              R"({"type": ["integer", "array"], "minItems": 1, "items": {"type": "integer", "minimum": 0, "maximum": 255}})")));
  visit({"stdin", "json gives a command its pull as one JSON object (default none)", "command server",
         "json_input"},
        &program::json_input, with(is_json_input, R"({"enum": ["none", "json"]})"));
}

template <class Visit>
void for_each_study_key(const Visit& visit) {
  using namespace readers;
  visit({"trials", "Seeded trials in each cell (default 1000)"}, &study_plan::trials,
        count(1, limits::study_trials));
  visit({"success", "Search for the least budget that is right in this share of trials"},
        &study_plan::success,
        within({.most = 1, .takes_least = false, .takes_most = false, .example = "0.95"}, share));
  visit({"truth", "The arms' field with the true means (default mean)"}, &study_plan::truth, word);
  visit({"sweep", "Keys with the values to try, in every combination"}, &study_plan::sweep,
        with(read_sweep, R"({"type": "object", "additionalProperties": {"type": "array", "minItems": 1}})"));
}

/// A family checks its own keys, as their ranges depend on each other.
template <class Visit>
void for_each_family_key(const Visit& visit) {
  using namespace readers;
  constexpr const char* all = "linear polynomial power_law two_level hard";
  visit({"family", "The kind of test instance", all}, nullptr, value_rules{.choices = family_names});
  visit({"count", "The number of arms", all}, nullptr, count(1, limits::arms));
  visit({"sd", "Adds the field sd", all}, nullptr,
        shape(R"({"anyOf": [{"type": "number", "minimum": 0}, {"$ref": "#/definitions/bounds"}]})"));
  visit({"high", "The highest mean", "linear polynomial power_law two_level"}, nullptr, number);
  visit({"low", "The lowest mean", "linear polynomial two_level"}, nullptr, number);
  visit({"power", "The exponent", "polynomial power_law"}, nullptr, number);
  visit({"center", "The middle mean", "hard"}, nullptr, number);
  visit({"gap", "Between the high and the low mean", "two_level hard"}, nullptr, number);
  visit({"leaders", "How many arms have the high mean", "two_level"}, nullptr, whole_number);
  visit({"base_size", "Above this count, the instance is recursive", "hard"}, nullptr, whole_number);
  visit({"seed", "The instance's own seed", "hard"}, nullptr, whole_number);
}

/// Calls `visit(key, member, reader)` for each member of `Owner` that a key fills.
template <class Owner, class Visit>
void for_each_member(const Visit& visit) {
  const auto if_owned = [&]<class Member>(const table_key& key, Member member, const auto& reader) {
    if constexpr (std::is_invocable_v<Member, Owner&>)
      visit(key, member, reader);
  };
  for_each_top_key(if_owned);
  for_each_pull_key(if_owned);
  for_each_study_key(if_owned);
}

} // namespace topcut
