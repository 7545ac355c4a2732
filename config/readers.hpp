#pragma once

// The kinds of value that keys take: how each is read, what the schema says of it, and its range.

#include "config/setting.hpp"
#include "config/words.hpp"
#include "text/spellings.hpp"

#include <topcut/limits.hpp>
#include <topcut/scenario.hpp>

#include <optional>
#include <span>

namespace topcut {

struct number_range {
  double least = 0;
  double most = 0;
  bool takes_least = true;
  bool takes_most = true;
  const char* example = nullptr;
};

/// How the text of a flag is taken.
enum class flag_form {
  yaml,
  text,         ///< As it stands, if it is UTF-8.
  path,         ///< As it stands.
  path_or_yaml, ///< As YAML only if it starts with a bracket or a brace.
  boolean       ///< As YAML, and as true if the flag stands alone.
};

struct value_rules {
  const char* schema = "{}"; ///< JSON Schema, to which the range and the choices are added.
  std::optional<number_range> range{};
  std::span<const char* const> choices{};
  flag_form flag = flag_form::yaml;
};

template <class T>
struct reader : value_rules {
  T (*read)(const setting&) = nullptr;
};

goal read_goal(const setting& value);
bool is_percentage(const setting& value);
std::uint64_t read_pulls_per_agent(const setting& value);
double read_seconds(const setting& value);
rewards read_rewards(const setting& value);
protocol_choice read_protocol(const setting& value);
std::vector<std::string> read_paths(const setting& value);
value_form read_value_form(const setting& value);
std::string read_value_pattern(const setting& value);
std::optional<double> read_stop_or_number(const setting& value);
std::vector<int> read_exit_codes(const setting& value);
bool is_json_input(const setting& value);
decltype(study_plan::sweep) read_sweep(const setting& sweep);

namespace readers {

template <class T>
constexpr reader<T> with(T (*read)(const setting&), const char* schema = "{}",
                         flag_form flag = flag_form::yaml) {
  return {{.schema = schema, .flag = flag}, read};
}

template <class T>
constexpr reader<T> within(number_range range, reader<T> values) {
  values.range = range;
  return values;
}

/// A key that fills no member, and is read along with others.
constexpr value_rules shape(const char* schema, flag_form flag = flag_form::yaml) {
  return {.schema = schema, .flag = flag};
}

// YAML 1.1 takes 1e6 for text, so the schema allows numbers as strings.
inline constexpr auto whole_number = with<std::uint64_t>(
    [](const setting& value) { return value.count(); },
    R"({"type": ["integer", "string"], "minimum": 0, "pattern": "^[0-9.]+([eE]\\+?[0-9]+)?$"})");
inline constexpr auto number =
    with<double>([](const setting& value) { return value.number(); },
                 R"({"type": ["number", "string"], "pattern": "^[-+]?[0-9.]+([eE][-+]?[0-9]+)?$"})");
inline constexpr auto share =
    with<double>([](const setting& value) { return value.share(); },
                 R"({"type": ["number", "string"], "pattern": "^[0-9.]+([eE][-+]?[0-9]+| ?%)?$"})");
inline constexpr auto boolean = with<bool>([](const setting& value) { return value.boolean(); },
                                           R"({"type": "boolean"})", flag_form::boolean);
inline constexpr auto word =
    with<std::string>([](const setting& value) { return value.word(); }, R"({"type": "string"})");
inline constexpr auto command = with(command_words, R"({"$ref": "#/definitions/command"})", flag_form::text);
inline constexpr auto seconds =
    within({.most = limits::timeout_seconds, .takes_least = false},
           with(read_seconds,
                R"({"type": ["number", "string"], "pattern": "^[0-9.]+([eE][-+]?[0-9]+)? ?[smhd]?$"})"));

constexpr reader<std::uint64_t> count(std::uint64_t least, std::uint64_t most) {
  return within({.least = static_cast<double>(least), .most = static_cast<double>(most)}, whole_number);
}

template <spelled_enum Enum>
inline constexpr reader<Enum> choice{{.choices = spellings<Enum>}, [](const setting& value) {
                                       return static_cast<Enum>(
                                           value.choice({spellings<Enum>.begin(), spellings<Enum>.end()}));
                                     }};

} // namespace readers

} // namespace topcut
