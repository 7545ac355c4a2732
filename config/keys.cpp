#include "config/keys.hpp"

#include "config/key_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <sstream>

namespace topcut {
namespace {

/// A visitor of the table that adds each key to `keys`.
auto describe_into(std::vector<described_key>& keys) {
  return [&keys](const table_key& key, auto /*member*/, const value_rules& rules) {
    std::istringstream forms(key.beside);
    if (key.summary != nullptr)
      keys.push_back({key.name, key.summary, {std::istream_iterator<std::string>(forms), {}}, rules});
  };
}

template <class Owner>
void read_members(const setting& map, Owner& owner) {
  const Owner defaults{};
  for_each_member<Owner>([&](const table_key& key, auto member, const auto& reader) {
    if (const setting* value = map.find(key.name))
      owner.*member = reader.read(*value);
    else
      owner.*member = defaults.*member;
  });
}

template <class Value>
void check_range(const char* key, const Value& value, const number_range& range) {
  if constexpr (std::is_arithmetic_v<Value>) {
    // A long double holds every count exactly.
    const auto number = static_cast<long double>(value);
    if ((range.takes_least ? number >= range.least : number > range.least) &&
        (range.takes_most ? number <= range.most : number < range.most))
      return;
    const std::string bounds =
        range.takes_least && range.takes_most
            ? fmt::format("from {} to {}", range.least, range.most)
            : fmt::format("{} {} and {} {}", range.takes_least ? "of at least" : "above", range.least,
                          range.takes_most ? "up to" : "below", range.most);
    throw error(key, fmt::format("`{}` is {}. Choose a number {}{}.", key, value, bounds,
                                 range.example != nullptr ? std::string(", such as ") + range.example : ""));
  } else if constexpr (requires { value.has_value(); }) {
    if (value)
      check_range(key, *value, range);
  } else if constexpr (std::ranges::range<Value>) {
    for (const auto& each : value)
      check_range(key, each, range);
  }
}

template <class Owner>
void check_members(const Owner& owner) {
  for_each_member<Owner>([&](const table_key& key, auto member, const value_rules& rules) {
    if (rules.range)
      check_range(key.name, owner.*member, *rules.range);
  });
}

} // namespace

const std::vector<described_key>& keys_in(key_section section) {
  static const auto sections = [] {
    std::array<std::vector<described_key>, 4> keys;
    auto& [top, pull, study, family] = keys;
    for_each_top_key(describe_into(top));
    for_each_pull_key(describe_into(pull));
    for_each_study_key(describe_into(study));
    for_each_family_key(describe_into(family));
    return keys;
  }();
  return sections.at(static_cast<std::size_t>(section));
}

const std::vector<scenario_key>& scenario_keys() {
  static const auto flags = [] {
    std::vector<scenario_key> keys;
    for (const key_section section : {key_section::top, key_section::pull})
      for (const described_key& key : keys_in(section))
        keys.push_back(
            {key.name, key.summary, section == key_section::pull, key.rules.flag == flag_form::boolean});
    return keys;
  }();
  return flags;
}

std::vector<std::string> key_names(key_section section, std::string_view form) {
  std::vector<std::string> names;
  for (const described_key& key : keys_in(section))
    if (form.empty() || std::ranges::contains(key.beside, form))
      names.push_back(key.name);
  return names;
}

bool is_pull_form(std::string_view name) {
  return std::ranges::any_of(keys_in(key_section::pull), [&](const described_key& key) {
    return key.name == name && key.beside.empty();
  });
}

flag_form flag_form_of(std::string_view name) {
  for (const key_section section : {key_section::top, key_section::pull})
    for (const described_key& key : keys_in(section))
      if (key.name == name)
        return key.rules.flag;
  return flag_form::yaml;
}

std::vector<std::string> rivals_of(const std::string& key) {
  static const std::vector<std::vector<std::string>> groups{{"top", "select", "correlated"},
                                                            {"budget", "time"}};
  for (const auto& group : groups)
    if (std::ranges::contains(group, key))
      return group;
  return {key};
}

void read_keys(const setting& map, options& options) {
  read_members(map, options);
}

void read_keys(const setting& map, program_source& program) {
  read_members(map, program);
}

void read_keys(const setting& map, study_plan& study) {
  map.allow(key_names(key_section::study));
  read_members(map, study);
}

void check_keys(const options& options, const source& values) {
  check_members(options);
  if (const auto* program = std::get_if<program_source>(&values))
    check_members(*program);
  if (const auto* function = std::get_if<function_source>(&values))
    check_members(program_source{.retries = function->retries});
  if (options.relative_tolerance && options.correlated)
    throw error("tolerance", "The tolerance of `correlated` is a difference of correlations, such as 0.02.");
  if (!options.time)
    return;
  if (options.budget)
    throw error("time", "`budget` counts all pulls and `time` those of one agent. Give only one of them.");
  if (!options.agents)
    throw error("time", "`time` counts the pulls of one agent, so it needs `agents`. Add that, or give a "
                        "`budget`. For elapsed time, give a `deadline` such as 60s.");
  const pull_count most_per_agent = most_pulls / *options.agents;
  check_range("time", *options.time, {.least = 1, .most = real(most_per_agent)});
}

void check_keys(const study_plan& study) {
  check_members(study);
}

} // namespace topcut
