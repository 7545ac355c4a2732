#include "store/stored_json.hpp"

#include "config/key_table.hpp"
#include "stats/numbers.hpp"
#include "text/spellings.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <stdexcept>

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) { out = value ? json(*value) : json(); }
  static void from_json(const json& in, std::optional<T>& value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<T>());
  }
};

template <topcut::spelled_enum Enum>
struct nlohmann::adl_serializer<Enum> {
  static void to_json(json& out, Enum value) { out = topcut::spelling(value); }
  static void from_json(const json& in, Enum& value) {
    const auto& known = topcut::spellings<Enum>;
    const auto* const match = std::ranges::find(known, in.get<std::string>());
    if (match == known.end())
      throw std::runtime_error(in.dump() + " is no known word");
    value = static_cast<Enum>(match - known.begin());
  }
};

namespace topcut {

using nlohmann::json;

// A key that a later version adds takes its default in an older file.
#define TOPCUT_STORED NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT

TOPCUT_STORED(rewards, model, min, max)
TOPCUT_STORED(protocol_choice, name, settings)
TOPCUT_STORED(bernoulli_source, means)
TOPCUT_STORED(normal_source, means, sds)
TOPCUT_STORED(correlation_source, matrix)
TOPCUT_STORED(replay_source, values, counts)
TOPCUT_STORED(function_source, retries, on_failure, short_seeds, name)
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

namespace {

template <class Owner>
void store_keys(json& out, const Owner& owner) {
  for_each_member<Owner>(
      [&](const table_key& key, auto member, const auto& /*reader*/) { out[key.stored] = owner.*member; });
}

template <class Owner>
void load_keys(const json& in, Owner& owner) {
  for_each_member<Owner>([&](const table_key& key, auto member, const auto& /*reader*/) {
    if (in.contains(key.stored))
      in.at(key.stored).get_to(owner.*member);
  });
}

} // namespace

void to_json(json& out, const program_source& program) {
  out = {{"server", program.server}, {"words", program.words}, {"folder", program.folder}};
  store_keys(out, program);
}

void from_json(const json& in, program_source& program) {
  program = {.server = in.at("server"), .words = in.at("words"), .folder = in.at("folder")};
  load_keys(in, program);
}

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
  json out;
  store_keys(out, options);
  return stored_text(out);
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
  if (!stored.is_object())
    throw std::runtime_error("the scenario is no JSON object");
  load_keys(stored, options);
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
