#include "config/tables.hpp"

#include "config/csv.hpp"
#include "config/name_index.hpp"
#include "config/wide_columns.hpp"
#include "stats/numbers.hpp"
#include "text/reading.hpp"

#include <topcut/error.hpp>
#include <topcut/limits.hpp>

#include <fmt/core.h>

#include <numeric>

namespace topcut {
namespace {

constexpr std::uint32_t unlisted = UINT32_MAX;

/// For each of `count` names in a table, its row in `list`. A missing list is made from the names.
template <class Name>
std::vector<std::uint32_t> match_names(const csv_table& table, std::size_t count, Name name_at,
                                       std::optional<listing>& list, const char* noun) {
  name_index index = list ? name_index(list->rows.names) : name_index();
  std::vector<std::uint32_t> rows(count);
  if (!list) {
    std::vector<std::string_view> names;
    for (std::size_t i = 0; i < count; ++i) {
      const std::string_view name = name_at(i);
      rows[i] = static_cast<std::uint32_t>(index.add(name));
      if (rows[i] == limits::arms)
        throw error(
            fmt::format("{}: There are more {}s than the limit of {}.", table.file(), noun, limits::arms));
      if (rows[i] == names.size())
        names.push_back(name);
    }
    list = listing{.rows = {.names = {names.begin(), names.end()}}, .source = table.file()};
    return rows;
  }
  std::vector<bool> found(list->rows.size());
  for (std::size_t i = 0; i < count; ++i)
    if (rows[i] = static_cast<std::uint32_t>(index.find(name_at(i)).value_or(unlisted)); rows[i] != unlisted)
      found[rows[i]] = true;
  for (std::size_t row = 0; row < found.size(); ++row)
    if (!found[row])
      throw error(fmt::format("{}: The {} {} is not in {}. Correct its name, or remove it.", list->place(row),
                              noun, quoted_excerpt(list->rows.names[row]), table.file()));
  return rows;
}

std::vector<std::uint32_t> match_column(const csv_table& table, std::size_t column,
                                        std::optional<listing>& list, const char* noun) {
  return match_names(
      table, table.rows(), [&](std::size_t row) { return table.name(row, column); }, list, noun);
}

std::vector<std::size_t> named_columns(const csv_table& table, std::optional<std::size_t> row_names) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < table.header().size(); ++column)
    if (column != row_names && !table.header()[column].empty())
      columns.push_back(column);
  return columns;
}

/// The column of each arm, from among the `columns` whose header names them.
std::vector<std::size_t> arm_columns(const csv_table& table, std::span<const std::size_t> columns,
                                     std::optional<listing>& list) {
  const auto name_at = [&](std::size_t i) -> std::string_view { return table.header()[columns[i]]; };
  const auto arms = match_names(table, columns.size(), name_at, list, "arm");
  std::vector<std::size_t> by_arm(list->rows.size());
  for (std::size_t i = 0; i < columns.size(); ++i)
    if (arms[i] != unlisted)
      by_arm[arms[i]] = columns[i];
  return by_arm;
}

double value_or_gap(const csv_table& table, std::size_t row, std::size_t column) {
  return is_gap(table.cell(row, column)) ? not_a_number : table.number(row, column);
}

table_source blank_table(const csv_table& table, const listings& listed) {
  const std::size_t arms = listed.arms->rows.size();
  const std::size_t items = listed.items->rows.size();
  if (arms * items > limits::table_cells)
    throw error(fmt::format("{}: {} arms on {} items are more cells than the limit of {}. If the arms do not "
                            "share their items, remove the column `item`.",
                            table.file(), arms, items, limits::table_cells));
  return {std::vector(arms, std::vector(items, not_a_number))};
}

/// R and spreadsheets have other names for `count`. Ignoring such a column would change every mean.
std::optional<std::size_t> count_column(const csv_table& table) {
  const auto count = table.find("count");
  for (const char* name : {"n", "counts", "freq", "frequency", "votes", "weight"})
    if (const auto other = table.find(name); other && !count)
      throw error(
          fmt::format("{}: Column {} may say how often each value was seen. If so, call it `count`. If "
                      "not, remove it or give it another name.",
                      table.header_place(), quoted_excerpt(table.header()[*other])));
  return count;
}

replay_source read_records(const csv_table& table, listings& listed) {
  const auto arms = match_column(table, table.column("arm"), listed.arms, "arm");
  const std::size_t value = table.column("value");
  const auto count = count_column(table);
  std::vector<std::vector<std::pair<double, pull_count>>> seen(listed.arms->rows.size());
  pull_count total = 0;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (arms[row] == unlisted)
      continue;
    const pull_count times = count ? table.count(row, *count) : 1;
    if (times > most_pulls - total)
      table.refuse(row, *count, fmt::format("The counts add up to more than the limit of {}.", most_pulls));
    total += times;
    if (const double number = table.number(row, value); times > 0)
      seen[arms[row]].emplace_back(number, times);
  }
  // Equal values are merged, since a batch is drawn at a cost for each entry.
  replay_source records;
  for (auto& entries : seen) {
    std::ranges::sort(entries);
    auto& values = records.values.emplace_back();
    auto& counts = records.counts.emplace_back();
    for (const auto& [number, times] : entries) {
      if (values.empty() || values.back() != number) {
        values.push_back(number);
        counts.push_back(0);
      }
      counts.back() += times;
    }
  }
  return records;
}

table_source read_long_table(const csv_table& table, listings& listed) {
  const std::size_t arm = table.column("arm");
  const std::size_t item = table.column("item");
  const std::size_t value = table.column("value");
  if (table.find("count"))
    throw error(table.header_place() + ": An arm has one value on an item, so `count` cannot stand beside "
                                       "`item`. Remove one of these columns.");
  const auto arms = match_column(table, arm, listed.arms, "arm");
  const auto items = match_column(table, item, listed.items, "item");
  table_source values = blank_table(table, listed);
  std::vector<bool> given(listed.arms->rows.size() * listed.items->rows.size());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (arms[row] == unlisted || items[row] == unlisted)
      continue;
    const std::size_t cell = arms[row] * listed.items->rows.size() + items[row];
    for (std::size_t first = 0; given[cell]; ++first)
      if (arms[first] == arms[row] && items[first] == items[row])
        table.refuse(
            row, item,
            fmt::format("The arm {} has that item on line {} too. Keep one row, or remove the column "
                        "`item`.",
                        quoted_excerpt(table.name(row, arm)), table.line(first)));
    given[cell] = true;
    values.columns[arms[row]][items[row]] = value_or_gap(table, row, value);
  }
  return values;
}

/// The item of each row of a wide table. Without a column of names, rows are numbered or follow the list.
std::vector<std::uint32_t> row_items(const csv_table& table, std::optional<std::size_t> names,
                                     std::optional<listing>& list) {
  if (names)
    return match_column(table, *names, list, "item");
  if (table.rows() > limits::arms)
    throw error(fmt::format("{}: There are more items than the limit of {}.", table.file(), limits::arms));
  if (!list) {
    list = listing{.source = table.file()};
    for (std::size_t row = 1; row <= table.rows(); ++row)
      list->rows.names.push_back(std::to_string(row));
  }
  if (list->rows.size() != table.rows())
    throw error(fmt::format("{}: There are {} items, but {} has {} rows. Name its rows in a column `item`.",
                            list->source, list->rows.size(), table.file(), table.rows()));
  std::vector<std::uint32_t> rows(table.rows());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

table_source read_wide_table(const csv_table& table, listings& listed) {
  auto names = table.find("item");
  if (!names && table.header().front().empty())
    names = 0;
  if (!listed.items)
    refuse_summary_row(table);
  auto candidates = named_columns(table, names);
  if (!listed.arms) {
    refuse_header_of_values(table);
    std::erase_if(candidates, [&](std::size_t column) { return !holds_an_arm(table, column); });
  }
  const auto columns = arm_columns(table, candidates, listed.arms);
  const auto items = row_items(table, names, listed.items);
  table_source values = blank_table(table, listed);
  std::vector<std::size_t> lines(listed.items->rows.size());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (items[row] == unlisted)
      continue;
    if (const std::size_t first = std::exchange(lines[items[row]], table.line(row)); first != 0)
      table.refuse(row, *names, fmt::format("That item is on line {} too. Rename or remove one.", first));
    for (std::size_t arm = 0; arm < columns.size(); ++arm)
      values.columns[arm][items[row]] = value_or_gap(table, row, columns[arm]);
  }
  return values;
}

} // namespace

source read_replay(const setting& pull, listings& listed, bool correlated) {
  const setting* layout = pull.find("layout");
  const bool wide = layout != nullptr && layout->choice({"long", "wide"}) == 1;
  const std::string path = pull.find("replay")->path();
  const csv_table table = wide ? read_csv(path, {"item"}) : read_csv(path, {"arm", "value", "count", "item"});
  if (table.rows() == 0)
    throw error(table.header_place() + ": There are no rows below the header. Add the recorded values.");
  const bool looks_wide = layout == nullptr && !table.find("arm") && !table.find("value");
  if (wide || (looks_wide && correlated))
    return read_wide_table(table, listed);
  if (looks_wide)
    throw error(table.header_place() + ": There are no columns `arm` and `value`. Name them, or set `layout: "
                                       "wide` if each column is an arm.");
  if (table.find("item"))
    return read_long_table(table, listed);
  if (listed.items || correlated)
    throw error(fmt::format("{}: `{}` needs to know which values belong together. Add a column `item`.",
                            table.header_place(), correlated ? "correlated" : "items"));
  return read_records(table, listed);
}

correlation_source read_correlation(const setting& path, listings& listed) {
  const csv_table table = read_csv(path.path(), {});
  const std::size_t size = table.rows();
  const std::size_t width = table.header().size();
  if (std::max(size, width - 1) > limits::correlated_arms)
    throw error(fmt::format("{}: The matrix has more arms than the limit of {}.", table.file(),
                            limits::correlated_arms));
  const bool has_names =
      table.header().front().empty() || (width == size + 1 && size > 0 && !parse_number(table.field(0, 0)));
  const std::size_t first = has_names ? 1 : 0;
  if (width - first != size)
    throw error(
        fmt::format("{}: The matrix has {} columns of numbers and {} rows. Give a row for each column.",
                    table.header_place(), width - first, size));
  for (std::size_t row = 0; has_names && row < size; ++row)
    if (!same_word(table.name(row, 0), table.header()[row + 1]))
      table.refuse(row, 0,
                   fmt::format("Rows follow the order of the header, so {} belongs here.",
                               quoted_excerpt(table.header()[row + 1])));
  const auto row_names = has_names ? std::optional<std::size_t>(0) : std::nullopt;
  const auto columns = arm_columns(table, named_columns(table, row_names), listed.arms);
  correlation_source laws;
  laws.matrix.reserve(columns.size() * columns.size());
  for (const std::size_t own : columns)
    for (const std::size_t column : columns)
      laws.matrix.push_back(table.number(own - first, column));
  return laws;
}

} // namespace topcut
