#include "tables/recorded.hpp"

#include "stats/numbers.hpp"
#include "tables/doubts.hpp"
#include "tables/name_index.hpp"
#include "text/reading.hpp"

#include <topcut/error.hpp>
#include <topcut/limits.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace topcut {
namespace {

constexpr std::uint32_t unlisted = UINT32_MAX;

/// For each of `count` names in a table, its row in `list`. A missing list is made from those that are not
/// empty.
template <class Name>
std::vector<std::uint32_t> match_names(const data_table& table, std::size_t count, Name name_at,
                                       std::optional<listing>& list, const char* noun) {
  const bool fixed = list.has_value();
  auto& names = (fixed ? *list : list.emplace(listing{.source = table.file()})).rows.names;
  name_index index;
  for (const std::string& name : names)
    index.add(name);
  std::vector<bool> present(names.size());
  std::vector<std::uint32_t> rows(count, unlisted);
  for (std::size_t i = 0; i < count; ++i) {
    const auto name = name_at(i);
    const auto row = name.empty() ? std::nullopt : fixed ? index.find(name) : index.add(name);
    if (row == limits::arms)
      throw error(
          fmt::format("{}: There are more {}s than the limit of {}.", table.file(), noun, limits::arms));
    if (row == names.size())
      names.emplace_back(name);
    else if (row && fixed)
      present[*row] = true;
    rows[i] = static_cast<std::uint32_t>(row.value_or(unlisted));
  }
  for (std::size_t row = 0; row < present.size(); ++row)
    if (!present[row])
      throw error(fmt::format("{}: The {} {} is not in {}. Correct its name, or remove it.", list->place(row),
                              noun, quoted_excerpt(names[row]), table.file()));
  if (names.empty())
    throw error(fmt::format("{}: No {} is left. Give each {}'s values as plain numbers.",
                            table.header_place(), noun, noun));
  return rows;
}

/// The column of each arm, from among the `candidates` whose header names them.
std::vector<std::size_t> arm_columns(const data_table& table, std::span<const std::size_t> candidates,
                                     std::optional<listing>& list) {
  const auto arms = match_names(
      table, candidates.size(), [&](std::size_t i) { return table.header()[candidates[i]]; }, list, "arm");
  std::vector<std::size_t> by_arm(list->rows.size());
  for (std::size_t i = 0; i < candidates.size(); ++i)
    if (arms[i] != unlisted)
      by_arm[arms[i]] = candidates[i];
  return by_arm;
}

double value_or_gap(const data_table& table, std::size_t row, std::size_t column) {
  return is_gap(table.cell(row, column)) ? not_a_number : table.number(row, column);
}

/// Offers the first columns of text as the arm and the item, and the last column of numbers as the value.
[[noreturn]] void ask_for_columns(const data_table& table, table_columns offer) {
  const std::string missing = offer.find(table, "arm") ? "value" : "arm";
  const std::string name = offer.roles.contains(missing) ? offer.roles[missing] : missing;
  std::erase_if(offer.roles, [&](const auto& role) { return !table.find(role.second); });
  const auto [arm, item, value] =
      std::tuple(offer.find(table, "arm"), offer.find(table, "item"), offer.find(table, "value"));
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    const std::string& heading = table.header()[column];
    if (column == arm || column == item || column == value || heading.empty() || offer.ignores(heading))
      continue;
    if (!value && table.number_if_any(0, column))
      offer.roles["value"] = heading;
    else if ((arm || !offer.roles.try_emplace("arm", heading).second) && !item &&
             !table.number_if_any(0, column))
      offer.roles.try_emplace("item", heading);
  }
  offer.roles.try_emplace(missing, "NAME");
  throw error(fmt::format("{}: There is no column `{}` in the header {}. Say which is which, as in {}. If "
                          "each column is an arm, set `layout: wide`.",
                          table.header_place(), name,
                          quoted_excerpt(fmt::to_string(fmt::join(table.header(), ", "))), offer.yaml()));
}

/// R and spreadsheets have other names for `count`. Ignoring such a column would change every mean.
void refuse_possible_counts(const data_table& table, const std::vector<std::string>& uses,
                            table_columns offer) {
  for (const char* name : {"n", "counts", "freq", "frequency", "votes", "weight"})
    if (const auto column = table.find(name); column && uses[*column].empty() && !offer.ignores(name)) {
      const std::string ignoring = offer.yaml("ignore", {table.header()[*column]});
      offer.roles["count"] = table.header()[*column];
      throw error(
          fmt::format("{}: Column {} may say how often each value was seen. If so, add {}. If not, add {}.",
                      table.header_place(), quoted_excerpt(table.header()[*column]), offer.yaml(), ignoring));
    }
}

std::vector<std::uint32_t> arms_of_rows(const data_table& table, std::size_t column,
                                        std::optional<listing>& list, const table_columns& columns) {
  const bool listed = list.has_value();
  const auto name_at = [&](std::size_t row) {
    const std::string_view name = table.name(row, column);
    return columns.ignores(name) && !table.find(name) ? "" : name;
  };
  auto arms = match_names(table, table.rows(), name_at, list, "arm");
  if (listed)
    return arms;
  std::vector<std::size_t> rows(list->rows.size());
  for (const std::uint32_t arm : arms)
    if (arm != unlisted)
      ++rows[arm];
  refuse_alike_arms(table, list->rows.names, columns);
  refuse_summary_arms(table, list->rows.names, rows, columns);
  return arms;
}

std::vector<recorded_value> read_long(const data_table& table, const table_request& request, listings& listed,
                                      table_columns& columns) {
  std::vector<std::string> uses(table.header().size());
  const auto column_of = [&](const std::string& role) {
    const auto column = columns.find(table, role);
    if (column)
      uses[*column] = role + 's';
    return column;
  };
  const auto [arm, item, value, count] =
      std::tuple(column_of("arm"), column_of("item"), column_of("value"), column_of("count"));
  if (!arm || !value)
    ask_for_columns(table, columns);
  if (!item && (listed.items || request.correlated))
    throw error(fmt::format(
        "{}: `{}` needs to know which values belong together. Add a column `item`, or name it in `columns`.",
        table.header_place(), request.correlated ? "correlated" : "items"));
  if (!item && !count)
    refuse_possible_counts(table, uses, columns);
  refuse_summary_row(table, is_total);
  const auto arms = arms_of_rows(table, *arm, listed.arms, columns);
  const auto item_at = [&, column = item](std::size_t row) {
    return arms[row] == unlisted ? "" : table.name(row, *column);
  };
  const auto items = item ? match_names(table, table.rows(), item_at, listed.items, "item")
                          : std::vector<std::uint32_t>(table.rows());
  std::vector<recorded_value> values;
  values.reserve(table.rows());
  for (pull_count total = 0, row = 0; row < table.rows(); ++row) {
    if (arms[row] == unlisted || items[row] == unlisted)
      continue;
    const pull_count times = count ? table.count(row, *count) : 1;
    if (times > most_pulls - std::exchange(total, total + times))
      table.refuse(row, *count, fmt::format("The counts add up to more than the limit of {}.", most_pulls));
    const double number =
        request.for_replay && !item ? table.number(row, *value) : value_or_gap(table, row, *value);
    values.push_back({arms[row], items[row], static_cast<std::uint32_t>(table.line(row)), number, times});
  }
  columns.describe(table, values.size(), uses);
  return values;
}

bool names_its_rows(const data_table& table) {
  name_index names;
  for (std::size_t row = 0; row < table.rows(); ++row)
    if (table.cell(row, 0).empty() || names.add(table.cell(row, 0)) != row)
      return false;
  return true;
}

/// The item of each row of a wide table. Without a column of names, rows are numbered or follow the list.
std::vector<std::uint32_t> items_of_rows(const data_table& table, std::optional<std::size_t> names,
                                         std::optional<listing>& list) {
  if (names || !list)
    return match_names(
        table, table.rows(),
        [&](std::size_t row) {
          return names ? std::string(table.name(row, *names)) : std::to_string(row + 1);
        },
        list, "item");
  if (list->rows.size() != table.rows())
    throw error(fmt::format("{}: There are {} items, but {} has {} rows. Name its rows in a column `item`.",
                            list->source, list->rows.size(), table.file(), table.rows()));
  std::vector<std::uint32_t> rows(table.rows());
  std::ranges::iota(rows, 0);
  return rows;
}

std::vector<recorded_value> read_wide(const data_table& table, const table_request& request, listings& listed,
                                      table_columns& columns) {
  const auto& header = table.header();
  auto names = columns.find(table, "item");
  if (!names && header.front().empty())
    names = 0;
  refuse_summary_row(table, listed.items ? is_total : is_summary);
  std::vector<std::size_t> candidates;
  for (std::size_t column = 0; column < header.size(); ++column)
    if (column != names && !header[column].empty() && !columns.ignores(header[column]))
      candidates.push_back(column);
  const std::string note =
      listed.arms ? "" : keep_arm_columns(table, candidates, columns, !request.correlated);
  const auto by_arm = arm_columns(table, candidates, listed.arms);
  // The first column names the rows if it is no arm and tells them apart, as dates do.
  if (!names && !listed.items && !columns.ignores(header[0]) && candidates.front() > 0 &&
      names_its_rows(table))
    names = 0;
  const auto items = items_of_rows(table, names, listed.items);
  std::vector<recorded_value> values;
  values.reserve(table.rows() * by_arm.size());
  for (std::size_t row = 0; row < table.rows(); ++row)
    for (std::uint32_t arm = 0; items[row] != unlisted && arm < by_arm.size(); ++arm)
      values.push_back({arm, items[row], static_cast<std::uint32_t>(table.line(row)),
                        value_or_gap(table, row, by_arm[arm])});
  std::vector<std::string> uses(header.size());
  for (const std::size_t column : by_arm)
    uses[column] = "arms";
  if (names)
    uses[*names] = "items";
  columns.describe(table, values.size() / by_arm.size(), uses);
  columns.sentences.back() += note;
  return values;
}

} // namespace

std::vector<recorded_value> read_values(const table_request& request, listings& listed,
                                        table_columns& columns) {
  const std::vector<std::string> roles{"item", "arm", "value", "count"};
  const bool wide = request.wide.value_or(false);
  const data_table table = columns.open(read_table_file(request.path), request.path,
                                        {roles.begin(), wide ? roles.begin() + 1 : roles.end()});
  if (table.rows() == 0)
    throw error(table.header_place() + ": There are no rows below the header. Add the recorded values.");
  const bool looks_wide = request.correlated && !columns.find(table, "arm") && !columns.find(table, "value");
  return (request.wide.value_or(looks_wide) ? read_wide : read_long)(table, request, listed, columns);
}

correlation_source read_correlation(const std::string& path, listings& listed, table_columns& columns) {
  const data_table table = columns.open(read_table_file(path), path, {});
  const std::size_t size = table.rows();
  const std::size_t width = table.header().size();
  if (std::max(size, width - 1) > limits::correlated_arms)
    throw error(
        fmt::format("{}: The matrix has more arms than the limit of {}.", path, limits::correlated_arms));
  const std::size_t first =
      table.header().front().empty() || (width == size + 1 && size > 0 && !table.number_if_any(0, 0)) ? 1 : 0;
  if (width - first != size)
    throw error(
        fmt::format("{}: The matrix has {} columns of numbers and {} rows. Give a row for each column.",
                    table.header_place(), width - first, size));
  for (std::size_t row = 0; first > 0 && row < size; ++row)
    if (!same_word(trimmed(table.name(row, 0)), table.header()[row + 1]))
      table.refuse(row, 0,
                   fmt::format("Rows follow the order of the header, so {} belongs here.",
                               quoted_excerpt(table.header()[row + 1])));
  std::vector<std::size_t> candidates(size);
  std::ranges::iota(candidates, first);
  const auto by_arm = arm_columns(table, candidates, listed.arms);
  correlation_source correlations;
  std::vector<std::string> uses(width);
  for (const std::size_t own : by_arm) {
    uses[own] = "arms";
    for (const std::size_t column : by_arm)
      correlations.matrix.push_back(table.number(own - first, column));
  }
  columns.describe(table, by_arm.size(), uses);
  return correlations;
}

} // namespace topcut
