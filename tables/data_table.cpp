#include "tables/data_table.hpp"

#include "tables/input.hpp"
#include "text/reading.hpp"
#include "text/unicode.hpp"

#include <topcut/error.hpp>
#include <topcut/limits.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <sstream>

namespace topcut {
namespace {

bool looks_like_unit(std::string_view cell, std::size_t /*position*/) {
  return cell.empty() || cell == "-" || (cell.starts_with('(') && cell.ends_with(')')) ||
         (cell.starts_with('[') && cell.ends_with(']'));
}

/// A number with a decimal comma and a mark between its thousands, such as 1.250,5 or 1 250,5.
bool has_both_marks(std::string_view cell) {
  constexpr std::string_view marks = ".' \u00a0\u202f";
  const std::size_t comma = cell.find(',');
  if (comma == std::string_view::npos || comma < 5 || !marks.contains(cell[comma - 4]))
    return false;
  std::string digits(cell);
  std::erase_if(digits, [&](char each) { return marks.contains(each); });
  return comma_as_point(digits).has_value();
}

/// Whether a lone column is several, as each row has the header's number of words and one holds a number.
bool is_split_by_spaces(const data_table& table) {
  const auto words = [](std::string_view text) {
    std::istringstream line{std::string(text)};
    return std::vector<std::string>(std::istream_iterator<std::string>(line), {});
  };
  const std::size_t width = words(table.header().front()).size();
  for (std::size_t row = 0; row < table.rows(); ++row)
    if (const auto cells = words(table.cell(row, 0));
        width < 2 || cells.size() != width || table.is_quoted(row, 0) ||
        std::ranges::none_of(cells, [](const auto& each) { return parse_number(each).has_value(); }))
      return false;
  return table.rows() > 0;
}

} // namespace

data_table::data_table(std::string bytes, std::string name, const std::vector<std::string>& expected,
                       writer author)
    : file_(std::move(name)), encoding_(decode(bytes, file_)), author_(author) {
  // A result, and the pulls of a run file.
  if (bytes.starts_with("rank,arm,answer,") || bytes.starts_with("arm,number,seed,"))
    author_ = writer::topcut;
  const csv_layout layout =
      is_json(bytes, file_) ? csv_layout{.separator = '\0'} : find_layout(bytes, file_, expected);
  separator_ = layout.separator;
  cells_ = is_typed() ? cut_json(bytes, file_) : cut_csv(bytes, separator_);
  if (!cells_.fault.empty())
    throw error(file_ + ':' + cells_.fault);
  const auto header = layout.header < rows() ? cells_.rows[layout.header] : table_cells::row{};
  cells_.rows.erase(cells_.rows.begin(),
                    cells_.rows.begin() + static_cast<std::ptrdiff_t>(std::min(layout.header + 1, rows())));
  take_header(header);
  if (!is_typed())
    check_rows(header, layout.recognised);
  if (!is_typed() && separator_ != ',')
    survey_marks();
}

std::string_view data_table::unguarded(std::string_view cell) const {
  const bool guarded = author_ == writer::topcut && cell.starts_with('\'') &&
                       cell.find_first_of("=+-@\t\r") == std::min(cell.size(), cell.find_first_not_of('\''));
  return cell.substr(guarded ? 1 : 0);
}

void data_table::take_header(const table_cells::row& header) {
  header_line_ = header.line;
  std::map<std::string, std::size_t> positions;
  for (std::size_t position = 0; position < header.width; ++position) {
    const std::string_view name = trimmed(unguarded(cells_.at(header, position)));
    const auto is_filled = [&](const auto& each) { return !cells_.at(each, 0).empty(); };
    if (name.empty() && (position > 0 || std::ranges::none_of(cells_.rows, is_filled)))
      continue;
    if (const auto [first, fresh] = positions.emplace(composed(name), position); !fresh)
      throw error(fmt::format("{}: Columns {} and {} are both named {}. Rename or remove one.",
                              header_place(), first->second + 1, position + 1, quoted_excerpt(name)));
    header_.emplace_back(name);
    columns_.push_back({.position = position});
  }
  if (columns_.empty())
    throw error(file_ + ": There is no table. Give a header that names the columns, and rows below it.");
  if (rows() * columns_.size() > limits::table_cells)
    throw error(fmt::format("{}: {} rows of {} columns are more cells than the limit of {}.", file_, rows(),
                            columns_.size(), limits::table_cells));
}

void data_table::check_rows(const table_cells::row& header, bool recognised) {
  const auto all_cells = [&](const table_cells::row& row, const auto& test) {
    return columns_.size() > 1 && std::ranges::all_of(columns_, [&](const auto& each) {
             return test(cells_.at(row, each.position), each.position);
           });
  };
  // Files that were joined end to end repeat their header.
  const auto is_heading = [&](std::string_view cell, std::size_t position) {
    return cell == cells_.at(header, position);
  };
  std::erase_if(cells_.rows, [&](const auto& row) { return recognised && all_cells(row, is_heading); });
  if (rows() > 1 && all_cells(cells_.rows[0], looks_like_unit) && !all_cells(cells_.rows[1], looks_like_unit))
    throw error(place(0) + ": This row seems to hold units. Remove it, or move it down if it is data.");
  if (columns_.size() == 1 && !recognised && is_split_by_spaces(*this))
    throw error(header_place() + ": The columns seem to be parted by spaces, at which they are not split. "
                                 "Put commas or tabs between them.");
  for (std::size_t row = 0; row < rows(); ++row) {
    const table_cells::row& cells = cells_.rows[row];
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

void data_table::survey_marks() {
  for (std::size_t row = 0; row < rows(); ++row)
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      const std::string_view text = cell(row, column);
      auto& [position, seen, lists, row_with_comma] = columns_[column];
      if (comma_as_point(text)) {
        seen.comma = seen.comma || !may_group_thousands(text, ',');
        row_with_comma = row_with_comma.value_or(row);
      } else if (text.contains(',')) {
        lists = lists || !has_both_marks(text);
      } else if (!seen.point && text.contains('.')) {
        seen.point = parse_number(text) && !may_group_thousands(text, '.');
      }
      seen_.comma = seen_.comma || seen.comma;
      seen_.point = seen_.point || seen.point;
    }
}

/// The cell with a point, if it has a decimal comma. Throws if its mark could as well separate thousands.
std::optional<std::string> data_table::with_decimal_point(std::size_t row, std::size_t column) const {
  if (separator_ == ',' || is_typed())
    return std::nullopt;
  const std::string_view text = cell(row, column);
  const marks& own = columns_[column].seen;
  const marks& seen = own.comma || own.point ? own : seen_;
  // Semicolons are what spreadsheets write where the comma is the decimal mark.
  const bool commas_are_decimal = !seen.point && (seen.comma || separator_ == ';');
  if ((may_group_thousands(text, ',') && !commas_are_decimal) ||
      (may_group_thousands(text, '.') && seen.comma) || has_both_marks(text))
    refuse(row, column,
           "A mark in it could be decimal or could separate thousands. Write numbers without separators of "
           "thousands, and with one decimal mark throughout.");
  return comma_as_point(text);
}

std::optional<std::size_t> data_table::find(std::string_view name) const {
  std::optional<std::size_t> match;
  for (std::size_t column = 0; column < header_.size(); ++column) {
    if (!same_word(header_[column], name))
      continue;
    if (match)
      throw error(fmt::format("{}: Columns {} and {} are both named `{}`. Rename or remove one.",
                              header_place(), columns_[*match].position + 1, columns_[column].position + 1,
                              name));
    match = column;
  }
  return match;
}

std::size_t data_table::column(std::string_view name) const {
  if (const auto match = find(name))
    return *match;
  throw error(fmt::format("{}: There is no column `{}` in the header {}. Add it, or rename a column.",
                          header_place(), name, quoted_excerpt(fmt::to_string(fmt::join(header_, ", ")))));
}

std::string_view data_table::cell(std::size_t row, std::size_t column) const {
  return trimmed(cells_.at(cells_.rows[row], columns_[column].position));
}

bool data_table::is_quoted(std::size_t row, std::size_t column) const {
  const std::size_t position = columns_[column].position;
  return position < cells_.rows[row].width && cells_.quoted[cells_.rows[row].first + position];
}

std::string_view data_table::name(std::size_t row, std::size_t column) const {
  if (cell(row, column).empty())
    refuse(row, column, "Give a name, or remove the row.");
  return unguarded(cells_.at(cells_.rows[row], columns_[column].position));
}

std::string data_table::field(std::size_t row, std::size_t column) const {
  // A field need not be a number: 64,32 may list two things.
  const bool is_text = separator_ != ';' || columns_[column].lists || is_quoted(row, column);
  auto number = is_text ? std::nullopt : with_decimal_point(row, column);
  return number ? std::move(*number)
                : std::string(unguarded(cells_.at(cells_.rows[row], columns_[column].position)));
}

std::optional<double> data_table::number_if_any(std::size_t row, std::size_t column) const {
  const std::string_view text = cell(row, column);
  if (same_word(text, "true") || same_word(text, "false"))
    return same_word(text, "true") ? 1 : 0;
  const auto pointed = with_decimal_point(row, column);
  return parse_number(pointed ? *pointed : text.substr(text.starts_with('\'') ? 1 : 0));
}

double data_table::number(std::size_t row, std::size_t column) const {
  const std::string_view text = cell(row, column);
  const auto value = number_if_any(row, column);
  if (value && std::abs(*value) <= limits::magnitude)
    return *value;
  if (value)
    refuse(row, column, fmt::format("The limit on the size of a value is {}.", limits::magnitude));
  if (text.empty())
    refuse(row, column, "Give a number, or remove the row. A blank is not read as 0.");
  if (text.starts_with("\u2212"))
    refuse(row, column, "Its minus is a typographic sign. Write it as a hyphen.");
  if (const auto meant = comma_as_point(text); meant && !is_typed() && !may_group_thousands(text, ','))
    refuse(row, column, fmt::format("Write {}, or save the file with semicolons between columns.", *meant));
  refuse(row, column, "Write a plain number such as 1250.5, with no unit and no separator of thousands.");
}

std::optional<double> data_table::number_or_blank(std::size_t row, std::size_t column) const {
  return cell(row, column).empty() ? std::nullopt : std::optional(number(row, column));
}

std::uint64_t data_table::count(std::size_t row, std::size_t column) const {
  const auto pointed = with_decimal_point(row, column);
  const auto value = parse_count(pointed ? *pointed : cell(row, column));
  if (!value)
    refuse(row, column, "Give a whole number of 0 or more, with no separator of thousands.");
  return *value;
}

void data_table::refuse(std::size_t row, std::size_t column, std::string_view remedy) const {
  const std::string_view text = cell(row, column);
  throw error(fmt::format("{}: {} is {}. {}", place(row),
                          header_[column].empty() ? "Column 1" : '`' + header_[column] + '`',
                          text.empty() ? "blank" : quoted_excerpt(text), remedy));
}

std::string read_table_file(const std::string& path) {
  static_assert(limits::json_bytes == limits::csv_bytes, "A table is read before its form is known.");
  return read_input(path, limits::csv_bytes);
}

} // namespace topcut
