#include "config/readers.hpp"

#include "config/keys.hpp"
#include "config/overrides.hpp"
#include "config/yaml.hpp"
#include "text/reading.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <climits>
#include <sstream>

namespace topcut {
namespace {

/// A number with no unit is seconds.
std::optional<double> seconds_in(std::string_view text) {
  const std::size_t unit = text.empty() ? std::string::npos : std::string_view("smhd").find(text.back());
  if (unit == std::string::npos)
    return parse_number(text);
  const auto number = parse_number(trimmed(text.substr(0, text.size() - 1)));
  return number ? std::optional(*number * std::array{1, 60, 3'600, 86'400}.at(unit)) : std::nullopt;
}

std::vector<std::string> swept_values(const setting& axis) {
  std::vector<std::string> known = key_names(key_section::top);
  std::erase(known, "study");
  known.append_range(key_names(key_section::pull));
  if (const std::string key = key_path(axis.key).front(); !std::ranges::contains(known, key))
    axis.fail(fmt::format("There is no key `{}` to sweep.{}", key, suggestion_or_list(key, known)));
  if (!axis.is_list() || axis.children().empty())
    axis.refuse("A sweep takes a list of one or more values, such as [2, 3, 5].");
  std::vector<std::string> values;
  std::ranges::transform(axis.children(), std::back_inserter(values), to_yaml);
  return values;
}

} // namespace

double parse_duration(const std::string& text) {
  if (const auto seconds = seconds_in(text))
    return *seconds;
  throw error(fmt::format("{} is no duration. Write one such as 90s, 10m or 2h.", quoted_excerpt(text)));
}

double read_seconds(const setting& value) {
  if (const auto seconds = seconds_in(value.text))
    return *seconds;
  value.refuse("Give a number of seconds, or a duration such as 90s, 10m or 2h.");
}

std::uint64_t read_pulls_per_agent(const setting& value) {
  if (!parse_number(value.text))
    value.refuse(
        fmt::format("`time` counts the pulls of each agent, so it is a whole number. For elapsed time, "
                    "write `deadline: {}`.",
                    seconds_in(value.text) ? value.text : "60s"));
  return value.count();
}

bool is_percentage(const setting& value) {
  return value.text.ends_with('%') && value.share() != 0;
}

goal read_goal(const setting& value) {
  if (same_word(value.text, "maximise") || same_word(value.text, "minimise"))
    return same_word(value.text, "maximise") ? goal::maximize : goal::minimize;
  return readers::choice<goal>.read(value);
}

rewards read_rewards(const setting& value) {
  if (same_word(value.text, "binary"))
    return rewards::binary();
  if (same_word(value.text, "normal"))
    return rewards::normal();
  if (!value.is_map())
    value.refuse("Choose binary, normal, or a range such as {min: 0, max: 100}.");
  value.allow({"min", "max"});
  const double least = value.need("min", "0").number();
  return rewards::range(least, value.need("max", "100").number());
}

protocol_choice read_protocol(const setting& value) {
  if (!value.is_map())
    return {.name = value.word()};
  protocol_choice choice;
  for (const setting& entry : value.children())
    if (entry.key == "name")
      choice.name = entry.word();
    else if (!entry.null)
      choice.settings[entry.key] = entry.word();
  return choice;
}

std::vector<std::string> read_paths(const setting& value) {
  std::vector<std::string> paths;
  std::ranges::transform(value.elements(), std::back_inserter(paths), &setting::path);
  return paths;
}

value_form read_value_form(const setting& value) {
  constexpr std::array plain_forms{value_form::last_line, value_form::wall_time, value_form::cpu_time};
  if (!value.is_map())
    return plain_forms.at(value.choice({"last_line", "wall_time", "cpu_time"}));
  value.allow({"regex", "json"});
  if (value.children().size() != 1)
    value.fail("`value` takes exactly one of `regex` and `json`.");
  return value.find("regex") != nullptr ? value_form::regex : value_form::json;
}

std::string read_value_pattern(const setting& value) {
  return value.is_map() ? value.children().front().word() : "";
}

std::optional<double> read_stop_or_number(const setting& value) {
  const auto number = parse_number(value.text);
  if (!number && !same_word(value.text, "stop"))
    value.refuse("Choose stop, or a number to record in place of the value.");
  return number;
}

std::vector<int> read_exit_codes(const setting& value) {
  std::vector<int> codes;
  for (setting code : value.elements())
    for (std::istringstream list(code.word()); std::getline(list >> std::ws, code.text, ',');)
      codes.push_back(static_cast<int>(code.count(0, INT_MAX)));
  if (codes.empty())
    value.refuse("Give one or more exit codes, such as [10, 20].");
  return codes;
}

bool is_json_input(const setting& value) {
  return value.choice({"none", "json"}) == 1;
}

decltype(study_plan::sweep) read_sweep(const setting& sweep) {
  if (!sweep.is_map())
    sweep.refuse("Give each key with its values, such as {rounds: [2, 3, 5]}.");
  decltype(study_plan::sweep) axes;
  std::size_t cells = 1;
  for (const setting& axis : sweep.children()) {
    cells *= axis.children().size();
    if (cells > limits::study_cells || axes.size() == limits::swept_keys)
      sweep.fail(fmt::format("The sweep is past the limit of {} combinations or {} keys. Remove some values.",
                             limits::study_cells, limits::swept_keys));
    axes.emplace_back(axis.key, swept_values(axis));
  }
  return axes;
}

} // namespace topcut
