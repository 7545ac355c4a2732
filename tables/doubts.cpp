#include "tables/doubts.hpp"

#include "stats/numbers.hpp"
#include "tables/name_index.hpp"
#include "text/reading.hpp"

#include <topcut/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <memory>
#include <utility>

namespace topcut {
namespace {

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return same_word(text, word); });
}

/// A column of such a name needs no `columns` to be left out, if its numbers rise.
bool is_label(std::string_view name) {
  return is_one_of(name.substr(name.find_last_of(" _") + 1), {"id", "#"}) ||
         is_one_of(name, {"index",    "idx",       "row",    "no.",     "number",   "Unnamed: 0", "seed",
                          "run",      "trial",     "rep",    "fold",    "question", "instance",   "task",
                          "problem",  "case",      "sample", "dataset", "category", "date",       "time",
                          "datetime", "timestamp", "hour",   "day",     "week",     "month",      "year"});
}

/// What the numbers down a column have in common.
struct column_shape {
  std::size_t column = 0;
  std::size_t numbers = 0;
  std::size_t rises = 0; ///< Numbers that are above all before them.
  double least = infinity;
  double most = -infinity;
  bool whole = true;
  bool sorted = true;
};

column_shape shape_of(const data_table& table, std::size_t column) {
  column_shape shape{.column = column};
  for (std::size_t row = 0; row < table.rows(); ++row)
    if (const auto value = table.number_if_any(row, column))
      shape = {column,
               shape.numbers + 1,
               shape.rises + (*value > shape.most ? 1 : 0),
               std::min(shape.least, *value),
               std::max(shape.most, *value),
               shape.whole && *value == std::floor(*value),
               shape.sorted && *value >= shape.most};
  return shape;
}

/// A column with no number is text, unless its cells look like amounts, such as 12 ms or $3.
bool is_plainly_no_arm(const data_table& table, const column_shape& shape, const table_columns& columns) {
  const std::string& name = table.header()[shape.column];
  const std::string_view cell = table.cell(0, shape.column);
  const auto* const first =
      std::ranges::find_if(cell, [](unsigned char each) { return std::isalnum(each) != 0; });
  if (shape.numbers == 0 && !is_label(name) && first != cell.end() && *first <= '9')
    table.refuse(0, shape.column,
                 fmt::format("Write a plain number such as 1250.5. If the column is no arm, add {}.",
                             columns.yaml("ignore", {name})));
  return shape.numbers == 0 ||
         (is_label(name) && !columns.keeps(name) && shape.rises == table.rows() && table.rows() > 2);
}

/// Whether, to within rounding, the last column is the sum of the others.
bool last_is_sum(const data_table& table, const std::vector<column_shape>& shapes) {
  for (std::size_t row = 0; row < table.rows(); ++row) {
    double sum = 0;
    for (const column_shape& shape : std::span(shapes).first(shapes.size() - 1))
      sum += table.number_if_any(row, shape.column).value_or(0);
    if (std::abs(sum - table.number_if_any(row, shapes.back().column).value_or(0)) > 0.005 * std::abs(sum))
      return false;
  }
  return std::ranges::count(shapes, shapes.back().most, &column_shape::most) == 1;
}

/// Judges each column of a wide table against all others.
struct column_judge {
  const data_table& table;
  const std::vector<column_shape>& shapes;
  bool one_scale;
  std::size_t sorted = static_cast<std::size_t>(std::ranges::count(shapes, true, &column_shape::sorted));
  bool all_whole = std::ranges::all_of(shapes, &column_shape::whole);
  const column_shape* highest = std::to_address(std::ranges::max_element(shapes, {}, &column_shape::most));
  const column_shape* lowest = std::to_address(std::ranges::min_element(shapes, {}, &column_shape::least));

  /// How many times larger or smaller it is than all others, if it lies wholly outside their range.
  std::optional<double> distance(const column_shape& shape) const {
    if (!one_scale || shapes.size() < 3 || (&shape != highest && &shape != lowest))
      return std::nullopt;
    column_shape others;
    for (const column_shape& other : shapes)
      if (&other != &shape)
        others = {.least = std::min(others.least, other.least), .most = std::max(others.most, other.most)};
    if (shape.least > others.most)
      return shape.least / std::max(others.most, 0.1);
    return shape.most < others.least ? std::optional(others.least / std::max(shape.most, 1.0)) : std::nullopt;
  }

  /// Why it may be no arm, or null.
  const char* doubt(const column_shape& shape) const {
    const std::string& name = table.header()[shape.column];
    const double rows = real(table.rows());
    if (is_summary(name) ||
        (&shape == &shapes.back() && shapes.size() > 2 && rows > 2 && last_is_sum(table, shapes)))
      return "could sum up the others";
    const bool sorted_alone = shape.sorted && shape.rises > 1 && rows > 2 &&
                              (2 * sorted <= shapes.size() || (shape.whole && !all_whole));
    // By chance, one arm in n! rises all the way down n rows.
    const bool beyond_chance =
        shape.rises == table.rows() && std::tgamma(std::min(rows, 20.0) + 1) > 20 * real(shapes.size());
    const bool counts = shape.whole && rows >= 8 && shape.most - shape.least == rows - 1;
    if (beyond_chance && (sorted_alone || counts))
      return "could number the rows, as it only rises";
    if (const auto apart = distance(shape);
        apart && shape.whole && (sorted_alone || *apart >= 10 || (!all_whole && shape.most > 1)))
      return "could label the rows, as it lies wholly outside the others' range";
    return is_label(name) && shape.whole ? "could label the rows" : nullptr;
  }
};

} // namespace

bool is_total(std::string_view name) {
  return is_one_of(name, {"total", "grand total"});
}

bool is_summary(std::string_view name) {
  return is_total(name) || is_one_of(name, {"sum", "mean", "average", "avg", "overall"});
}

bool is_gap(std::string_view cell) {
  return cell.empty() || cell == "NA" || cell == "#N/A" || same_word(cell, "n/a") || same_word(cell, "nan");
}

void refuse_summary_row(const data_table& table, bool (*calls_a_summary)(std::string_view)) {
  const std::size_t rows = table.rows();
  if (rows > 1 && table.header().size() > 1 && calls_a_summary(table.cell(rows - 1, 0)) &&
      !is_total(table.cell(rows - 2, 0)))
    table.refuse(rows - 1, 0,
                 "This last row seems to sum up the others. Remove it, or move it up if it is data.");
}

void refuse_alike_arms(const data_table& table, const std::vector<std::string>& names,
                       const table_columns& columns) {
  const auto likeness = [&](const std::string& name) {
    const std::string_view text = trimmed(name);
    return columns.keeps(name) ? '\0' + name : folded(text.substr(0, text.find_last_not_of('.') + 1));
  };
  if (const auto pair = first_repeat(names, likeness))
    throw error(fmt::format("{}: The arms {} and {} differ only in letter case, spacing or a full stop. If "
                            "they are one arm, spell it one way. If they are two, add {}.",
                            table.file(), quoted_excerpt(names[pair->first]),
                            quoted_excerpt(names[pair->second]),
                            columns.yaml("keep", {names[pair->first], names[pair->second]})));
}

void refuse_summary_arms(const data_table& table, const std::vector<std::string>& names,
                         const std::vector<std::size_t>& rows, const table_columns& columns) {
  const auto stem_of = [&](std::size_t arm) {
    return names[arm].substr(0, names[arm].find_last_of("_-/. "));
  };
  for (std::size_t first = 0; first < names.size();) {
    const std::string stem = stem_of(first);
    std::vector<std::string> endings;
    for (std::size_t arm = first;
         arm < names.size() && rows[arm] == 1 && stem_of(arm) == stem && names[arm] != stem; ++arm)
      endings.push_back('*' + names[arm].substr(stem.size()));
    const bool follow_runs =
        endings.size() > 1 && first > 0 && names[first - 1] == stem && rows[first - 1] > 1;
    const bool follow_mean = endings.size() > 3 && is_summary(endings.front().substr(2));
    if ((follow_runs || follow_mean) && !columns.keeps(names[first]))
      throw error(
          fmt::format("{}: The row {} and the next could be arms, or could sum up {}. If they are no arms, "
                      "add {}. If they are, add {}.",
                      table.file(), quoted_excerpt(names[first]), quoted_excerpt(stem),
                      columns.yaml("ignore", {endings.begin() + (follow_runs ? 0 : 1), endings.end()}),
                      columns.yaml("keep", {names[first]})));
    first += std::max<std::size_t>(endings.size(), 1);
  }
}

std::string keep_arm_columns(const data_table& table, std::vector<std::size_t>& candidates,
                             const table_columns& columns, bool one_scale) {
  const auto& header = table.header();
  if (std::ranges::all_of(header, [](const auto& name) { return parse_number(name).has_value(); }) &&
      !std::ranges::all_of(header, [](const auto& name) { return std::fmod(*parse_number(name), 1) == 0; }) &&
      !table.is_typed())
    throw error(table.header_place() +
                ": The first row holds only numbers, so it seems to be no header. Add a row "
                "that names the arms, or list these names under `arms`.");
  std::vector<column_shape> shapes;
  for (const std::size_t column : std::exchange(candidates, {}))
    if (const column_shape shape = shape_of(table, column); !is_plainly_no_arm(table, shape, columns)) {
      shapes.push_back(shape);
      candidates.push_back(column);
    }
  const column_judge judge{table, shapes, one_scale};
  std::string note;
  for (const column_shape& shape : shapes) {
    const std::string& name = header[shape.column];
    if (columns.keeps(name))
      continue;
    if (const char* doubt = judge.doubt(shape))
      throw error(fmt::format("{}: Column {} could be an arm, or {}. If it is no arm, add {}. If it is one, "
                              "add {}, or list the `arms`.",
                              table.header_place(), quoted_excerpt(name), doubt,
                              columns.yaml("ignore", {name}), columns.yaml("keep", {name})));
    if (judge.distance(shape) && table.rows() > 1)
      note += fmt::format(" `{}` lies wholly outside the others' range: if it is no arm, add {}.", name,
                          columns.yaml("ignore", {name}));
  }
  return note;
}

} // namespace topcut
