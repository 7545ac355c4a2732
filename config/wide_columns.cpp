#include "config/wide_columns.hpp"

#include "text/reading.hpp"

#include <topcut/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace topcut {
namespace {

/// Fewer rows than this can count upwards by chance.
constexpr std::size_t fewest_counting_rows = 8;

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return same_word(text, word); });
}

bool is_label_word(std::string_view name) {
  const std::string_view last_word = name.substr(name.find_last_of(" _") + 1);
  return is_one_of(last_word, {"id", "#"}) ||
         is_one_of(name, {"index",     "idx",   "row",      "no.",         "number",  "Unnamed: 0",
                          "seed",      "run",   "trial",    "rep",         "fold",    "question",
                          "instance",  "task",  "problem",  "case",        "sample",  "dataset",
                          "file",      "text",  "category", "description", "comment", "comments",
                          "note",      "notes", "remarks",  "date",        "time",    "datetime",
                          "timestamp", "hour",  "day",      "week",        "month",   "year"});
}

bool is_summary_word(std::string_view name) {
  return is_one_of(name, {"total", "grand total", "sum", "mean", "average", "avg", "overall"});
}

/// What holds down a whole column. `whole` speaks only of the cells that are numbers.
struct column_shape {
  bool text = true;
  bool whole = true;
  bool rising = true;
  bool counting = true;
};

column_shape shape_of(const csv_table& table, std::size_t column) {
  column_shape shape;
  std::optional<double> before;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto value = parse_number(table.field(row, column));
    shape.text = shape.text && !value;
    shape.whole = shape.whole && (!value || *value == std::floor(*value));
    shape.rising = shape.rising && value && (!before || *value > *before);
    shape.counting = shape.counting && value && (!before || *value == *before + 1);
    before = value;
  }
  return shape;
}

/// Most columns are ruled out by two cells, which spares reading a large table twice.
bool counts_the_rows(const csv_table& table, std::size_t column) {
  const std::size_t rows = table.rows();
  const auto first = parse_number(table.cell(0, column));
  return rows >= fewest_counting_rows && first &&
         parse_number(table.cell(rows - 1, column)) == *first + static_cast<double>(rows - 1) &&
         shape_of(table, column).counting;
}

[[noreturn]] void refuse_column(const csv_table& table, std::size_t column, std::string_view other_use) {
  throw error(
      fmt::format("{}: Column {} could be an arm, or could {}. If it is no arm, remove it. Or list the "
                  "columns to compare under `arms`.",
                  table.header_place(), quoted_excerpt(table.header()[column]), other_use));
}

} // namespace

bool holds_an_arm(const csv_table& table, std::size_t column) {
  const std::string& name = table.header()[column];
  if (is_summary_word(name))
    refuse_column(table, column, "sum up the others");
  if (is_label_word(name)) {
    const column_shape shape = shape_of(table, column);
    if (shape.text || (shape.rising && table.rows() > 2))
      return false;
    if (shape.whole)
      refuse_column(table, column, "label the rows");
  }
  if (counts_the_rows(table, column))
    refuse_column(table, column, "number the rows");
  if (!is_gap(table.cell(0, column)) && !parse_number(table.field(0, column)) && shape_of(table, column).text)
    table.refuse(
        0, column,
        "Write a plain number. If this column is no arm, remove it, or call it `item` if it names the rows.");
  return true;
}

void refuse_header_of_values(const csv_table& table) {
  bool fractions = false;
  for (const std::string& name : table.header()) {
    const auto value = parse_number(name);
    if (!value)
      return;
    fractions = fractions || *value != std::floor(*value);
  }
  if (fractions)
    throw error(table.header_place() +
                ": The first row holds only numbers, so it seems to be no header. Add a row "
                "that names the arms, or list these names under `arms`.");
}

void refuse_summary_row(const csv_table& table) {
  if (table.rows() > 1 && is_summary_word(table.cell(table.rows() - 1, 0)))
    table.refuse_last_row_as_summary();
}

bool is_gap(std::string_view cell) {
  return cell.empty() || cell == "NA" || cell == "#N/A" || same_word(cell, "n/a") || same_word(cell, "nan");
}

} // namespace topcut
