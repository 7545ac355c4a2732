#include "config/csv.hpp"

#include "config/csv_layout.hpp"
#include "config/input.hpp"
#include "text/reading.hpp"

#include <topcut/error.hpp>
#include <topcut/limits.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace topcut {
namespace {

std::string_view without_formula_guard(std::string_view cell) {
  constexpr std::string_view formula_starts = "=+-@";
  const bool guarded = cell.starts_with('\'') && cell.find_first_of(formula_starts) ==
                                                     std::min(cell.size(), cell.find_first_not_of('\''));
  return cell.substr(guarded ? 1 : 0);
}

bool looks_like_unit(std::string_view cell) {
  return cell.empty() || cell == "-" || (cell.starts_with('(') && cell.ends_with(')')) ||
         (cell.starts_with('[') && cell.ends_with(']'));
}

/// `cell` with a point for its comma, if that makes it a number.
std::optional<std::string> comma_as_point(std::string_view cell) {
  const std::size_t comma = cell.find(',');
  if (comma == std::string_view::npos || comma + 1 == cell.size())
    return std::nullopt;
  std::string text(cell);
  text[comma] = '.';
  return parse_number(text) ? std::optional(std::move(text)) : std::nullopt;
}

} // namespace

csv_table::csv_table(std::string bytes, std::string name, const std::vector<std::string>& expected)
    : file_(std::move(name)) {
  const std::string text = plain_text(std::move(bytes), file_);
  const csv_layout layout = find_layout(text, file_, expected);
  separator_ = layout.separator;
  cells_ = cut_csv(text, separator_);
  if (!cells_.fault.empty())
    throw error(fmt::format("{}:{}: {}", file_, cells_.fault_line, cells_.fault));
  if (cells_.rows.size() <= layout.header)
    throw error(file_ + ": There is no table. Give a header that names the columns, and rows below it.");
  take_header(layout.header, layout.recognised);
  if (separator_ != ',')
    survey_marks();
}

void csv_table::take_header(std::size_t row, bool recognised) {
  auto& body = cells_.rows;
  const csv_cells::row header = body[row];
  header_line_ = header.line;
  body.erase(body.begin(), body.begin() + static_cast<std::ptrdiff_t>(row) + 1);
  std::map<std::string_view, std::size_t> positions;
  for (std::size_t position = 0; position < header.width; ++position) {
    const std::string_view name = without_formula_guard(cells_.at(header, position));
    const auto is_filled = [&](const auto& each) { return !cells_.at(each, 0).empty(); };
    if (name.empty() && (position > 0 || std::ranges::none_of(body, is_filled)))
      continue;
    if (const auto [first, fresh] = positions.emplace(name, position); !fresh)
      throw error(fmt::format("{}: Columns {} and {} are both named {}. Rename or remove one.",
                              header_place(), first->second + 1, position + 1, quoted_excerpt(name)));
    header_.emplace_back(name);
    columns_.push_back({.position = position});
  }
  if (rows() * columns_.size() > limits::table_cells)
    throw error(fmt::format("{}: {} rows of {} columns are more cells than the limit of {}.", file_, rows(),
                            columns_.size(), limits::table_cells));
  // Files that were joined end to end repeat their header.
  if (recognised && columns_.size() > 1)
    std::erase_if(body, [&](const auto& each) {
      return std::ranges::all_of(columns_, [&](const column_facts& column) {
        return cells_.at(each, column.position) == cells_.at(header, column.position);
      });
    });
  check_rows(header);
  check_first_and_last_row();
}

void csv_table::check_rows(const csv_cells::row& header) const {
  for (std::size_t row = 0; row < rows(); ++row) {
    const csv_cells::row& cells = cells_.rows[row];
    if (cells.width == 1 && columns_.size() > 1)
      throw error(
          fmt::format("{}: The row is only {}, but the table has {} columns. Complete it, or remove it.",
                      place(row), quoted_excerpt(cells_.at(cells, 0)), columns_.size()));
    for (std::size_t position = 1; position < cells.width; ++position)
      if (cells_.at(header, position).empty() && !cells_.at(cells, position).empty())
        throw error(
            fmt::format("{}: Column {} holds {}, but has no name in the header on line {}. Name it, or "
                        "put quotes around a cell that contains {}.{}",
                        place(row), position + 1, quoted_excerpt(cells_.at(cells, position)), header_line_,
                        separator_ == '\t' ? "a tab" : quoted_excerpt({&separator_, 1}),
                        separator_ == ',' ? " Write decimals with a point." : ""));
  }
}

/// A row of units or of totals would pass for one more arm.
void csv_table::check_first_and_last_row() const {
  if (rows() < 2 || columns_.size() < 2)
    return;
  const auto holds_units = [&](std::size_t row) {
    return std::ranges::all_of(columns_, [&](const column_facts& column) {
      return looks_like_unit(cells_.at(cells_.rows[row], column.position));
    });
  };
  if (holds_units(0) && !holds_units(1))
    throw error(place(0) + ": This row seems to hold units. Remove it, or move it down if it is data.");
  const auto holds_totals = [&](std::size_t row) {
    return same_word(cell(row, 0), "total") || same_word(cell(row, 0), "grand total");
  };
  if (holds_totals(rows() - 1) && !holds_totals(rows() - 2))
    refuse_last_row_as_summary();
}

void csv_table::refuse_last_row_as_summary() const {
  refuse(rows() - 1, 0, "This last row seems to sum up the others. Remove it, or move it up if it is data.");
}

void csv_table::survey_marks() {
  for (std::size_t row = 0; row < rows(); ++row)
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      const std::string_view text = cell(row, column);
      marks& seen = columns_[column].seen;
      if (comma_as_point(text))
        seen.comma = seen.comma || !may_group_thousands(text, ',');
      else if (text.find(',') != std::string_view::npos)
        seen.lists = true;
      else if (!seen.point && text.find('.') != std::string_view::npos)
        seen.point = parse_number(text) && !may_group_thousands(text, '.');
      seen_.comma = seen_.comma || seen.comma;
      seen_.point = seen_.point || seen.point;
    }
}

/// The cell with a point, if it has a decimal comma. Throws if its mark could as well separate thousands.
std::optional<std::string> csv_table::with_decimal_point(std::size_t row, std::size_t column) const {
  if (separator_ == ',')
    return std::nullopt;
  const std::string_view text = cell(row, column);
  const marks& own = columns_[column].seen;
  const marks& seen = own.comma || own.point ? own : seen_;
  // Semicolons are what spreadsheets write where the comma is the decimal mark.
  const bool commas_are_decimal = !seen.point && (seen.comma || separator_ == ';');
  if ((may_group_thousands(text, ',') && !commas_are_decimal) ||
      (may_group_thousands(text, '.') && seen.comma))
    refuse(row, column,
           "Its mark could be decimal or could separate thousands. Write numbers without separators of "
           "thousands, and with one decimal mark throughout.");
  return comma_as_point(text);
}

std::optional<std::size_t> csv_table::find(std::string_view name) const {
  std::optional<std::size_t> found;
  for (std::size_t column = 0; column < header_.size(); ++column) {
    if (!same_word(header_[column], name))
      continue;
    if (found)
      throw error(fmt::format("{}: Columns {} and {} are both named `{}`. Rename or remove one.",
                              header_place(), columns_[*found].position + 1, columns_[column].position + 1,
                              name));
    found = column;
  }
  return found;
}

std::size_t csv_table::column(std::string_view name) const {
  if (const auto found = find(name))
    return *found;
  throw error(fmt::format("{}: There is no column `{}` in the header {}. Add it, or rename a column.",
                          header_place(), name, quoted_excerpt(fmt::to_string(fmt::join(header_, ", ")))));
}

std::string csv_table::place(std::size_t row) const {
  return fmt::format("{}:{}", file_, line(row));
}

std::string csv_table::header_place() const {
  return fmt::format("{}:{}", file_, header_line_);
}

std::string_view csv_table::name(std::size_t row, std::size_t column) const {
  const std::string_view text = cell(row, column);
  if (text.empty())
    refuse(row, column, "Give a name, or remove the row.");
  return without_formula_guard(text);
}

std::string csv_table::field(std::size_t row, std::size_t column) const {
  // A field need not be a number: 0,1 may list two things.
  const bool is_text = columns_[column].seen.lists || (separator_ != ';' && seen_.point);
  if (auto number = is_text ? std::nullopt : with_decimal_point(row, column))
    return std::move(*number);
  return std::string(without_formula_guard(cell(row, column)));
}

double csv_table::number(std::size_t row, std::size_t column) const {
  const std::string_view text = cell(row, column);
  const auto pointed = with_decimal_point(row, column);
  const auto value = parse_number(pointed ? *pointed : without_formula_guard(text));
  if (value && std::abs(*value) <= limits::magnitude)
    return *value;
  if (value)
    refuse(row, column, fmt::format("The limit on the size of a value is {}.", limits::magnitude));
  if (text.empty())
    refuse(row, column, "Give a number, or remove the row. A blank is not read as 0.");
  if (text.starts_with("\u2212"))
    refuse(row, column, "Its minus is a typographic sign. Write it as a hyphen.");
  if (const auto meant = comma_as_point(text); meant && !may_group_thousands(text, ','))
    refuse(row, column, fmt::format("Write {}, or save the file with semicolons between columns.", *meant));
  refuse(row, column, "Write a plain number such as 1250.5, with no unit and no separator of thousands.");
}

std::optional<double> csv_table::number_or_blank(std::size_t row, std::size_t column) const {
  return cell(row, column).empty() ? std::nullopt : std::optional(number(row, column));
}

std::uint64_t csv_table::count(std::size_t row, std::size_t column) const {
  const auto pointed = with_decimal_point(row, column);
  const auto value = parse_count(pointed ? *pointed : cell(row, column));
  if (!value)
    refuse(row, column, "Give a whole number of 0 or more, with no separator of thousands.");
  return *value;
}

void csv_table::refuse(std::size_t row, std::size_t column, std::string_view remedy) const {
  const std::string_view text = cell(row, column);
  throw error(fmt::format("{}: {} is {}. {}", place(row),
                          header_[column].empty() ? "Column 1" : '`' + header_[column] + '`',
                          text.empty() ? "blank" : quoted_excerpt(text), remedy));
}

csv_table read_csv(const std::string& path, const std::vector<std::string>& expected) {
  return {read_input(path, limits::csv_bytes), path, expected};
}

} // namespace topcut
