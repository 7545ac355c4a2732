#include "tables/columns.hpp"

#include "text/display.hpp"
#include "text/reading.hpp"

#include <topcut/report.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace topcut {

data_table table_columns::open(std::string bytes, const std::string& name,
                               std::vector<std::string> expected) {
  for (const auto& [role, column] : roles)
    if (std::ranges::contains(expected, role))
      expected.push_back(column);
  data_table table(std::move(bytes), name, expected);
  std::ranges::transform(table.header(), std::inserter(seen, seen.end()), lowered);
  return table;
}

std::optional<std::size_t> table_columns::find(const data_table& table, const std::string& role) const {
  if (const auto named = roles.find(role); named != roles.end() && table.find(named->second))
    return table.find(named->second);
  const bool taken =
      std::ranges::any_of(roles, [&](const auto& other) { return same_word(other.second, role); });
  return taken || ignores(role) ? std::nullopt : table.find(role);
}

bool table_columns::ignores(std::string_view name) const {
  return std::ranges::any_of(ignore, [&](std::string_view each) {
    return same_word(each, name) || (each.starts_with('*') && name.ends_with(each.substr(1)));
  });
}

bool table_columns::keeps(std::string_view name) const {
  return std::ranges::any_of(keep, [&](const std::string& each) { return same_word(each, name); });
}

std::string table_columns::yaml(const std::string& list, const std::vector<std::string>& additions) const {
  std::vector<std::string> parts;
  parts.reserve(roles.size() + 2);
  for (const auto& [role, column] : roles)
    parts.push_back(role + ": " + yaml_word(column));
  for (auto [key, names] : {std::pair("ignore", ignore), std::pair("keep", keep)}) {
    if (key == list)
      names.append_range(additions);
    std::ranges::transform(names, names.begin(), yaml_word);
    if (!names.empty())
      parts.push_back(fmt::format("{}: [{}]", key, fmt::join(names, ", ")));
  }
  return fmt::format("`columns: {{{}}}`", fmt::join(parts, ", "));
}

void table_columns::describe(const data_table& table, std::size_t rows,
                             const std::vector<std::string>& uses) {
  std::map<std::string, std::vector<std::string>> by_use;
  for (std::size_t column = 0; column < uses.size(); ++column)
    by_use[uses[column]].push_back(table.header()[column].empty() ? "column 1"
                                                                  : '`' + table.header()[column] + '`');
  std::string& sentence = sentences.emplace_back(
      fmt::format("Read {}{} of {}{}", rows < table.rows() ? with_commas(rows) + " of the " : "",
                  counted(table.rows(), "row"), table.file(),
                  table.encoding().empty() ? "" : " (as " + table.encoding() + ')'));
  for (const char* lead = ": "; const auto& [use, names] : by_use)
    if (!use.empty())
      sentence += std::exchange(lead, "; ") + use + " from " + first_few(names);
  sentence += by_use.contains("") ? ". Left out: " + first_few(by_use[""]) + '.' : ".";
}

} // namespace topcut
