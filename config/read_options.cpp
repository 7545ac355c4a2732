#include "config/read_options.hpp"

#include "config/keys.hpp"
#include "config/overrides.hpp"
#include "config/yaml.hpp"
#include "text/nearest.hpp"
#include "text/reading.hpp"

#include <topcut/limits.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace topcut {
namespace {

/// The entry `key` as `read` gives it, if it is there.
template <class Read>
auto read_entry(const setting& map, const char* key, Read read) {
  const setting* entry = map.find(key);
  return entry != nullptr ? std::optional(std::invoke(read, *entry)) : std::nullopt;
}

goal read_goal(const setting& value) {
  if (same_word(value.text, "maximise") || same_word(value.text, "minimise"))
    return same_word(value.text, "maximise") ? goal::maximize : goal::minimize;
  return value.choice({"maximize", "minimize"}) == 0 ? goal::maximize : goal::minimize;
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

std::vector<std::string> swept_values(const setting& axis) {
  std::vector<std::string> known = top_keys();
  std::erase(known, "study");
  std::ranges::copy(pull_keys(), std::back_inserter(known));
  if (const std::string key = key_path(axis.key).front(); !is_listed(key, known))
    axis.fail(fmt::format("There is no key `{}` to sweep. Did you mean `{}`?", key, nearest(key, known)));
  if (!axis.is_list() || axis.children().empty())
    axis.refuse("A sweep takes a list of one or more values, such as [2, 3, 5].");
  std::vector<std::string> values;
  std::ranges::transform(axis.children(), std::back_inserter(values), to_yaml);
  return values;
}

} // namespace

options read_options(const setting& root, options options) {
  const auto count = [](const setting& value) { return value.count(); };
  options.top = read_entry(root, "top", count);
  options.select = read_entry(root, "select", count);
  options.correlated = read_entry(root, "correlated", count);
  options.goal = read_entry(root, "goal", read_goal).value_or(goal::maximize);
  options.confidence = read_entry(root, "confidence", &setting::share);
  options.tolerance = read_entry(root, "tolerance", &setting::share).value_or(0);
  options.relative_tolerance = options.tolerance != 0 && root.find("tolerance")->text.ends_with('%');
  options.budget = read_entry(root, "budget", count);
  options.time = read_entry(root, "time", count);
  options.rounds = read_entry(root, "rounds", count);
  options.agents = read_entry(root, "agents", count);
  options.seed = read_entry(root, "seed", count);
  options.protocol = read_entry(root, "protocol", read_protocol).value_or(protocol_choice{});
  options.rewards = read_entry(root, "rewards", read_rewards);
  options.paired = read_entry(root, "paired", &setting::boolean);
  options.best_effort = read_entry(root, "best_effort", &setting::boolean).value_or(false);
  if (const setting* value = root.find("claim"); (options.claim = claim::automatic, value != nullptr))
    options.claim = static_cast<claim>(value->choice({"auto", "items", "population"}));
  if (const setting* value = root.find("average"); (options.average = average::arithmetic, value != nullptr))
    options.average = static_cast<average>(value->choice({"arithmetic", "geometric"}));
  return options;
}

double parse_duration(const std::string& text) {
  const std::size_t unit = text.empty() ? std::string::npos : std::string_view("smhd").find(text.back());
  const bool has_unit = unit != std::string::npos;
  const auto number =
      parse_number(trimmed(std::string_view(text).substr(0, text.size() - (has_unit ? 1 : 0))));
  if (!number)
    throw error(fmt::format("{} is no duration. Write one such as 90s, 10m or 2h.", quoted_excerpt(text)));
  return *number * std::array{1.0, 60.0, 3600.0, 86400.0}[has_unit ? unit : 0];
}

study_plan read_study(const setting& study) {
  study.allow(study_keys());
  study_plan plan;
  if (const setting* trials = study.find("trials"))
    plan.trials = trials->count(1, limits::study_trials);
  plan.success = read_entry(study, "success", &setting::share);
  if (plan.success && (*plan.success <= 0 || *plan.success >= 1))
    study.find("success")->refuse("Choose a share above 0 and below 1, such as 0.95.");
  plan.truth = read_entry(study, "truth", &setting::word).value_or(plan.truth);
  const setting* sweep = study.find("sweep");
  if (sweep == nullptr)
    return plan;
  if (!sweep->is_map())
    sweep->refuse("Give each key with its values, such as {rounds: [2, 3, 5]}.");
  std::size_t cells = 1;
  for (const setting& axis : sweep->children()) {
    cells *= axis.children().size();
    if (cells > limits::study_cells || plan.sweep.size() == limits::swept_keys)
      sweep->fail(
          fmt::format("The sweep is past the limit of {} combinations or {} keys. Remove some values.",
                      limits::study_cells, limits::swept_keys));
    plan.sweep.emplace_back(axis.key, swept_values(axis));
  }
  return plan;
}

} // namespace topcut
