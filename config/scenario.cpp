#include "config/keys.hpp"
#include "config/listing.hpp"
#include "config/overrides.hpp"
#include "config/read_pull.hpp"
#include "config/variations.hpp"
#include "config/yaml.hpp"
#include "tables/input.hpp"
#include "text/display.hpp"

#include <topcut/limits.hpp>
#include <topcut/scenario.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace topcut {
namespace {

/// A scenario that comes through a pipe has no folder of its own.
std::string scenario_folder(const std::string& file) {
  std::error_code unknown;
  if (file == "/dev/stdin" || !std::filesystem::is_regular_file(file, unknown))
    return "";
  return std::filesystem::path(file).parent_path();
}

setting file_keys(const scenario& given) {
  setting root =
      parse_yaml(given.text, {.name = given.file, .folder = scenario_folder(given.file), .has_lines = true});
  if (root.is_text() && root.text.empty())
    root.shape = setting::form::map;
  if (!root.is_map())
    root.fail("A scenario is YAML with a key on each line, such as `top: 10`, with a space after the colon.");
  return root;
}

const setting* entry_at(const setting& root, const std::string& name) {
  const setting* entry = &root;
  for (const std::string& key : key_path(name))
    entry = entry != nullptr ? entry->find(key) : nullptr;
  return entry;
}

void check_top_keys(const setting& root) {
  for (const std::string& key : key_names(key_section::pull))
    if (const setting* entry = root.find(key))
      entry->fail(fmt::format("`{0}` belongs under `pull`. Write `pull: {{{0}: ...}}`.", key));
  root.allow(key_names(key_section::top));
}

setting with_flags(const setting& root, const key_values& flags) {
  std::vector<setting> changes;
  for (const auto& [name, text] : flags)
    changes.push_back(flag_value(name, text));
  return overridden(root, changes);
}

/// A swept value is placed at its key in the sweep.
setting with_settings(const setting& root, const key_values& settings) {
  const setting* sweep = entry_at(root, "study.sweep");
  std::vector<setting> changes;
  for (const auto& [name, text] : settings) {
    const setting* axis = sweep != nullptr ? sweep->find(name) : nullptr;
    const origin source = axis != nullptr ? origin{axis->place(), axis->source->folder}
                                          : origin{"the setting " + name, root.source->folder};
    changes.push_back(parse_yaml(text, source, name));
  }
  return overridden(root, changes);
}

/// Whether two keys cannot both have their way.
bool contend(const std::string& first, const std::string& second) {
  return key_path(first) == key_path(second) || std::ranges::contains(rivals_of(second), first);
}

/// The study of `root`. A flag pins its key, which is then no longer swept.
study_plan study_of(const setting& root, const key_values& flags) {
  study_plan plan;
  if (const setting* study = root.find("study"))
    read_keys(*study, plan);
  for (const auto& [name, text] : flags)
    std::erase_if(plan.sweep,
                  [key = flag_value(name, text).key](const auto& axis) { return contend(key, axis.first); });
  return plan;
}

/// The arms and the source must be read even if some of their keys stand only in the sweep.
key_values first_swept_values(const setting& root, const study_plan& study) {
  key_values firsts;
  for (const auto& [name, values] : study.sweep) {
    const std::string section = key_path(name).front();
    const bool needed = name == "arms.count" || name == "arms.family" ||
                        ((section == "arms" || section == "pull") && root.find(section) == nullptr);
    if (needed && entry_at(root, name) == nullptr)
      firsts.emplace_back(name, values.front());
  }
  return firsts;
}

std::map<std::string, std::string> places_of(const setting& root) {
  std::map<std::string, std::string> places;
  for (const setting& entry : root.children())
    places[entry.key] = entry.place();
  if (const setting* pull = root.find("pull"))
    for (const setting& entry : pull->children()) {
      places[entry.key] = entry.place();
      // Flags such as --timeout also build `pull`, but its faults lie with its form.
      if (is_pull_form(entry.key))
        places["pull"] = entry.place();
    }
  if (const setting* study = root.find("study"))
    for (const setting& entry : study->children())
      places[entry.key] = entry.place();
  return places;
}

void add_named_files(const setting& value, std::vector<std::string>& files) {
  const auto path = std::filesystem::path(value.source->folder) / value.text;
  if (std::error_code unknown; value.is_text() && std::filesystem::is_regular_file(path, unknown))
    files.push_back(path);
  if (value.is_map())
    for (const setting& entry : value.children())
      add_named_files(entry, files);
}

void check_goal_is_stated(const setting& root) {
  const setting* task = root.find(root.find("top") != nullptr ? "top" : "select");
  const setting* pull = root.find("pull");
  if (task != nullptr && pull != nullptr && !is_simulated(*pull) && root.find("goal") == nullptr)
    task->fail(
        fmt::format("`{}` needs a `goal`. Choose maximize if higher values are better, and minimize if "
                    "lower ones are.",
                    task->key));
}

/// Replaces those parts of the scenario's arms that `root` describes. `read_source(pull, listed, columns)`
/// gives their source.
template <class ReadSource>
void read_candidates(const setting& root, scenario& given, const ReadSource& read_source) {
  listings listed;
  table_columns columns = read_columns(root);
  if (const setting* value = root.find("arms"))
    listed.arms = read_arms(*value, given.options, columns);
  if (const setting* value = root.find("items"))
    listed.items = read_items(*value, columns);
  if (const setting* pull = root.find("pull"))
    given.arms = {.source = read_source(*pull, listed, columns)};
  check_columns_exist(root, columns);
  given.tables_read = std::move(columns.sentences);
  if (listed.arms)
    given.arms.roster = std::make_shared<const roster>(std::move(listed.arms->rows));
  if (listed.items)
    given.arms.items = std::make_shared<const roster>(std::move(listed.items->rows));
}

/// The keys of a scenario's text and flags. It also reads the study.
setting keys_and_study(scenario& given) {
  setting root = with_flags(file_keys(given), given.flags);
  check_top_keys(root);
  given.study = study_of(root, given.flags);
  return root;
}

/// Fills in a scenario from those keys and its settings.
template <class ReadSource>
void interpret(setting root, scenario& given, const ReadSource& read_source) {
  root = with_settings(root, given.settings);
  root = with_settings(root, first_swept_values(root, given.study));
  check_top_keys(root);
  given.places = places_of(root);
  read_keys(root, given.options);
  read_candidates(root, given, read_source);
  check_goal_is_stated(root);
  given.files = given.options.reuse;
  given.files.insert(given.files.begin(), given.file);
  add_named_files(root, given.files);
}

scenario interpreted(const setting& root, scenario given) {
  interpret(root, given, [&](const setting& pull, listings& listed, table_columns& columns) {
    return read_pull(pull, given, listed, columns);
  });
  return given;
}

} // namespace

error scenario::locate(const error& failure) const {
  const auto place = places.find(failure.key());
  return place == places.end() ? failure : error(fmt::format("{}: {}", place->second, failure.what()));
}

scenario load_scenario(const std::string& file, const key_values& flags) {
  scenario given{
      .file = file, .text = file.empty() ? "" : read_input(file, limits::yaml_bytes), .flags = flags};
  const setting root = keys_and_study(given);
  return interpreted(root, std::move(given));
}

loaded_table load_table(const std::string& path, key_values flags) {
  flags.emplace_back("replay", path);
  loaded_table table{.scenario = {.flags = std::move(flags)}};
  const setting root = keys_and_study(table.scenario);
  interpret(root, table.scenario, [&](const setting& pull, listings& listed, table_columns& columns) {
    if (std::error_code unknown; !std::filesystem::exists(path, unknown))
      throw error(path + ": There is no such file. Correct the path.");
    pull.allow({"replay", "layout"});
    table.values = read_values(table_of(pull, table.scenario.options), listed, columns);
    if (const auto holes =
            std::erase_if(table.values, [](const recorded_value& each) { return std::isnan(each.value); });
        holes > 0)
      columns.sentences.back() += fmt::format(" Missing: {}.", counted(holes, "value"));
    std::erase_if(table.values, [](const recorded_value& each) { return each.count == 0; });
    return source();
  });
  return table;
}

scenario_variations::scenario_variations(scenario base) : base_(std::move(base)) {
  study_plan study = std::move(base_.study);
  root_ = keys_and_study(base_);
  study.sweep = std::move(base_.study.sweep);
  for (auto& [name, values] : study.sweep)
    values.resize(1);
  base_.study = std::move(study);
  base_.text.clear();
}

scenario scenario_variations::with(const key_values& settings) const {
  scenario varied = base_;
  for (const auto& change : settings)
    std::erase_if(varied.settings, [&](const auto& old) { return contend(old.first, change.first); });
  varied.settings.append_range(settings);
  return interpreted(root_, std::move(varied));
}

scenario vary(const scenario& base, const key_values& settings) {
  scenario varied = scenario_variations(base).with(settings);
  varied.text = base.text;
  varied.study = base.study;
  return varied;
}

} // namespace topcut
