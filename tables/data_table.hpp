#pragma once

#include "tables/cells.hpp"

#include <topcut/arms.hpp>

#include <optional>

namespace topcut {

/// A CSV or JSON file as people save it; docs/tables.md lists the forms. Rows and columns count from 0,
/// without the header, titles, and empty rows and columns. Every error starts with the file and line.
class data_table {
public:
  /// topcut puts a ' before text that a spreadsheet would run, so only in its own files is that dropped.
  enum class writer { unknown, topcut };

  /// `name` stands for the text in messages. The `expected` names of columns help to find the header.
  data_table(std::string bytes, std::string name, const std::vector<std::string>& expected,
             writer author = writer::unknown);

  const std::string& file() const { return file_; }
  const std::string& encoding() const { return encoding_; } ///< Empty for UTF-8.
  bool is_typed() const { return separator_ == '\0'; }      ///< It is JSON.
  std::size_t rows() const { return cells_.rows.size(); }

  /// The names of the columns. Only the first can be empty, above a column of row names.
  const std::vector<std::string>& header() const { return header_; }

  /// The column with this name in any letter case. `column` is for one that must be there.
  std::optional<std::size_t> find(std::string_view name) const;
  std::size_t column(std::string_view name) const;

  std::size_t line(std::size_t row) const { return cells_.rows[row].line; }
  std::string place(std::size_t row) const { return file_ + ':' + std::to_string(line(row)); }
  std::string header_place() const { return file_ + ':' + std::to_string(header_line_); }

  /// A cell without the spaces around it.
  std::string_view cell(std::size_t row, std::size_t column) const;

  /// A cell that must not be blank, and keeps all that is within its quotes.
  std::string_view name(std::size_t row, std::size_t column) const;

  /// A cell as a program should get it. Only an unquoted decimal comma between semicolons becomes a point.
  std::string field(std::size_t row, std::size_t column) const;
  bool is_quoted(std::size_t row, std::size_t column) const;

  /// The first row whose comma could be decimal or could part two things.
  std::optional<std::size_t> row_with_comma(std::size_t column) const {
    return columns_[column].row_with_comma;
  }

  /// True is 1, and false is 0.
  std::optional<double> number_if_any(std::size_t row, std::size_t column) const;
  std::optional<double> number_or_blank(std::size_t row, std::size_t column) const;
  double number(std::size_t row, std::size_t column) const;
  std::uint64_t count(std::size_t row, std::size_t column) const;

  /// Throws an error such as: results.csv:38: `value` is "x". `remedy`
  [[noreturn]] void refuse(std::size_t row, std::size_t column, std::string_view remedy) const;

private:
  /// What the cells of a column, or of the whole table, show about the decimal mark.
  struct marks {
    bool comma = false; ///< A number such as 0,5, which cannot be in thousands.
    bool point = false;
  };

  struct column_facts {
    std::size_t position = 0;
    marks seen{};
    bool lists = false; ///< It has a comma in a cell that is no number.
    std::optional<std::size_t> row_with_comma{};
  };

  std::string_view unguarded(std::string_view cell) const;
  void take_header(const table_cells::row& header);
  void check_rows(const table_cells::row& header, bool recognised);
  void survey_marks();
  std::optional<std::string> with_decimal_point(std::size_t row, std::size_t column) const;

  std::string file_;
  std::string encoding_;
  writer author_;
  char separator_ = '\0';
  table_cells cells_;
  std::size_t header_line_ = 1;
  std::vector<std::string> header_;
  std::vector<column_facts> columns_;
  marks seen_;
};

/// The bytes of a file or a pipe, within the limit for tables.
std::string read_table_file(const std::string& path);

} // namespace topcut
