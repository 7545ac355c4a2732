#include "store/stored_json.hpp"

#include "stats/numbers.hpp"

#include <nlohmann/json.hpp>

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) { out = value ? json(*value) : json(); }
  static void from_json(const json& in, std::optional<T>& value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<T>());
  }
};

namespace topcut {

using nlohmann::json;

// NOLINTBEGIN(modernize-avoid-c-arrays, modernize-type-traits): these are the macros' own.
NLOHMANN_JSON_SERIALIZE_ENUM(goal, {{goal::maximize, "maximize"}, {goal::minimize, "minimize"}})
NLOHMANN_JSON_SERIALIZE_ENUM(reward_model, {{reward_model::binary, "binary"},
                                            {reward_model::bounded, "bounded"},
                                            {reward_model::normal, "normal"}})
NLOHMANN_JSON_SERIALIZE_ENUM(value_form, {{value_form::last_line, "last_line"},
                                          {value_form::regex, "regex"},
                                          {value_form::json, "json"},
                                          {value_form::wall_time, "wall_time"},
                                          {value_form::cpu_time, "cpu_time"}})
NLOHMANN_JSON_SERIALIZE_ENUM(task_kind, {{task_kind::top, "top"},
                                         {task_kind::select, "select"},
                                         {task_kind::correlated, "correlated"}})
NLOHMANN_JSON_SERIALIZE_ENUM(status, {{status::uncertified, "uncertified"},
                                      {status::certified, "certified"},
                                      {status::exact, "exact"}})
NLOHMANN_JSON_SERIALIZE_ENUM(claim, {{claim::automatic, "auto"},
                                     {claim::items, "items"},
                                     {claim::population, "population"}})
NLOHMANN_JSON_SERIALIZE_ENUM(average,
                             {{average::arithmetic, "arithmetic"}, {average::geometric, "geometric"}})
// NOLINTEND(modernize-avoid-c-arrays, modernize-type-traits)

// A key that a later version adds takes its default in an older file.
#define TOPCUT_STORED NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT

TOPCUT_STORED(rewards, model, min, max)
TOPCUT_STORED(protocol_choice, name, settings)
TOPCUT_STORED(options, top, select, correlated, goal, confidence, tolerance, relative_tolerance, budget, time,
              rounds, agents, seed, protocol, rewards, paired, best_effort, claim, average, max_cost,
              deadline_seconds, reuse, force_reuse)
TOPCUT_STORED(bernoulli_source, means)
TOPCUT_STORED(normal_source, means, sds)
TOPCUT_STORED(correlation_source, matrix)
TOPCUT_STORED(replay_source, values, counts)
TOPCUT_STORED(program_source, server, words, folder, value, pattern, timeout_seconds, retries, on_failure,
              warmup, setup, prepare, ok_exit_codes, json_input)
TOPCUT_STORED(function_source, retries, on_failure)
TOPCUT_STORED(manual_source, totals)
TOPCUT_STORED(guarantee, confidence, tolerance, relative, assumes, unseen_spike_share, unconditional)
TOPCUT_STORED(round_summary, round, pulls, open, messages, leaders)
TOPCUT_STORED(complexity, top, truncated, selection, correlated)
TOPCUT_STORED(pair_estimate, first, second, correlation)
TOPCUT_STORED(correlation_result, mean, pairs, search_exact, nearby_pairs, runner_up, runner_up_mean)
TOPCUT_STORED(result, task, places, goal, protocol, status, answer, guarantee, confidence_asked,
              interval_confidence, intervals_approximate, timed, geometric, pulls, time, rounds, agents, seed,
              items, seconds, utilization, history, complexity, correlation, notes, chance, claim,
              claim_reason, simulated, reused, cost, fixed_sample, source_file, pull_is, tolerance_asked,
              relative_tolerance)

/// JSON has null for a missing cell.
void to_json(json& out, const table_source& table) {
  out = {{"columns", table.columns}};
}

void from_json(const json& in, table_source& table) {
  for (const json& column : in.at("columns")) {
    auto& cells = table.columns.emplace_back();
    for (const json& cell : column)
      cells.push_back(cell.is_null() ? not_a_number : cell.get<double>());
  }
}

namespace {

/// In the order of `source`.
constexpr std::array<const char*, std::variant_size_v<source>> source_kinds{
    "function", "bernoulli", "normal", "correlation", "replay", "table", "program", "manual"};

std::string stored_text(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

template <std::size_t Index = 0>
source source_from(const json& in) {
  if constexpr (Index == source_kinds.size())
    throw std::runtime_error("the source is of no known kind");
  else if (in.at("kind") == source_kinds[Index])
    return in.get<std::variant_alternative_t<Index, source>>();
  else
    return source_from<Index + 1>(in);
}

} // namespace

std::string to_stored_json(const options& options) {
  return stored_text(options);
}

std::string to_stored_json(const source& values) {
  json out = std::visit([](const auto& held) { return json(held); }, values);
  out["kind"] = source_kinds.at(values.index());
  return stored_text(out);
}

std::string to_stored_json(const result& result) {
  return stored_text(result);
}

std::string to_stored_json(std::span<const std::string> texts) {
  return stored_text(std::vector(texts.begin(), texts.end()));
}

void from_stored_json(const std::string& text, options& options) {
  const json stored = json::parse(text);
  stored.get_to(options);
  // Format 1 has no `average`: there a relative tolerance chose the geometric mean.
  if (!stored.contains("average") && options.relative_tolerance)
    options.average = average::geometric;
}

void from_stored_json(const std::string& text, source& values) {
  values = source_from(json::parse(text));
}

void from_stored_json(const std::string& text, result& result) {
  json::parse(text).get_to(result);
  // Format 1 says this only in words.
  if (result.guarantee && result.guarantee->assumes.starts_with("nothing"))
    result.guarantee->unconditional = true;
}

void from_stored_json(const std::string& text, std::vector<std::string>& texts) {
  for (const json& each : json::parse(text))
    texts.push_back(each.get<std::string>());
}

} // namespace topcut
