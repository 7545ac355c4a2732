#include "config/overrides.hpp"

#include "config/keys.hpp"
#include "config/yaml.hpp"
#include "text/reading.hpp"

#include <topcut/limits.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace topcut {
namespace {

/// A map with no entries, at the place of `value`.
setting empty_map_at(const setting& value, const std::string& key) {
  return {.shape = setting::form::map, .key = key, .source = value.source, .line = value.line};
}

template <class Test>
void remove_entries(setting& map, const Test& unwanted) {
  std::vector<setting> kept;
  std::ranges::remove_copy_if(map.children(), std::back_inserter(kept), unwanted, &setting::key);
  map.parts = std::make_shared<const std::vector<setting>>(std::move(kept));
}

/// A key that is null counts as absent.
void remove_nulls(setting& map, key_section section) {
  const auto known = key_names(section);
  remove_entries(
      map, [&](const std::string& key) { return std::ranges::contains(known, key) && map.find(key)->null; });
}

void put_entry(setting& map, setting entry) {
  std::vector<setting> entries(map.children().begin(), map.children().end());
  const auto old = std::ranges::find(entries, entry.key, &setting::key);
  (old == entries.end() ? entries.emplace_back() : *old) = std::move(entry);
  map.parts = std::make_shared<const std::vector<setting>>(std::move(entries));
}

/// The map under `key` that `change` goes into.
setting map_to_change(const setting& parent, const std::string& key, const setting& change) {
  const setting* old = parent.find(key);
  if (old == nullptr || old->null)
    return empty_map_at(change, key);
  if (old->is_map())
    return *old;
  if (key != "protocol")
    change.fail(fmt::format("`{}` does not apply, since `{}` is not a map of keys at {}. Remove one of them.",
                            change.key, key, old->place()));
  setting map = empty_map_at(*old, key);
  setting name = *old;
  name.key = "name";
  put_entry(map, std::move(name));
  return map;
}

void set_at(setting& map, std::span<const std::string> path, setting change) {
  if (path.size() > 1) {
    setting inner = map_to_change(map, path.front(), change);
    set_at(inner, path.subspan(1), std::move(change));
    put_entry(map, std::move(inner));
  } else {
    change.key = path.front();
    put_entry(map, std::move(change));
  }
}

/// A new form of `pull` keeps only those keys of the old one that it takes too.
void remove_rivals(setting& root, const setting& change) {
  const auto path = key_path(change.key);
  if (path.size() == 1) {
    const auto rivals = rivals_of(path.front());
    remove_entries(root, [&](const std::string& key) { return std::ranges::contains(rivals, key); });
  } else if (const setting* old = root.find("pull");
             old != nullptr && path.front() == "pull" && is_pull_form(path.back())) {
    setting pull = empty_map_at(change, "pull");
    pull.parts = old->is_map() ? old->parts : nullptr;
    const auto known = key_names(key_section::pull);
    const auto kept = key_names(key_section::pull, path.back());
    remove_entries(pull, [&](const std::string& key) {
      return std::ranges::contains(known, key) && !std::ranges::contains(kept, key);
    });
    put_entry(root, std::move(pull));
  }
}

} // namespace

std::vector<std::string> key_path(const std::string& name) {
  if (std::ranges::contains(key_names(key_section::pull), name))
    return {"pull", name};
  std::vector<std::string> path(1);
  for (const char letter : name)
    if (letter == '.' && path.size() < limits::yaml_depth)
      path.emplace_back();
    else
      path.back() += letter;
  return path;
}

setting flag_value(std::string name, const std::string& text) {
  origin flag{.name = "--" + name};
  std::ranges::replace(flag.name, '_', '-');
  std::ranges::replace(name, '-', '_');
  const std::string_view start = trimmed(text).substr(0, 1);
  const flag_form form = flag_form_of(name);
  const bool is_path =
      form == flag_form::path || (form == flag_form::path_or_yaml && start != "[" && start != "{");
  if (!is_path && form != flag_form::text)
    return parse_yaml(text, flag, name);
  return {.key = name,
          .text = is_path ? text : plain_text(text, flag.name),
          .source = std::make_shared<origin>(flag)};
}

setting overridden(setting root, const std::vector<setting>& changes) {
  // Paths sort so that a whole map is set before the keys within it.
  std::map<std::vector<std::string>, setting> by_path;
  for (const setting& change : changes) {
    remove_rivals(root, change);
    by_path[key_path(change.key)] = change;
  }
  for (const auto& [path, change] : by_path)
    set_at(root, path, change);
  remove_nulls(root, key_section::top);
  for (const auto& [name, section] :
       {std::pair("pull", key_section::pull), std::pair("study", key_section::study)})
    if (const setting* old = root.find(name); old != nullptr && old->is_map()) {
      setting map = *old;
      remove_nulls(map, section);
      put_entry(root, std::move(map));
    }
  return root;
}

} // namespace topcut
