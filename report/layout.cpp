#include "report/layout.hpp"

#include "text/display.hpp"

#include <algorithm>
#include <numeric>
#include <ostream>

namespace topcut::reporting {
namespace {

constexpr std::size_t column_gap = 2;

template <class CellOf>
void print_row(std::ostream& out, const text_table& table, const std::vector<std::size_t>& widths,
               CellOf cell_of) {
  std::string line;
  for (std::size_t i = 0; i < widths.size(); ++i) {
    if (widths[i] == 0)
      continue;
    const std::string& cell = cell_of(table.columns[i]);
    const std::string padding(widths[i] - column_gap - display_width(cell), ' ');
    line.append(column_gap, ' ');
    line += table.columns[i].align == align::left ? cell + padding : padding + cell;
  }
  line.erase(line.find_last_not_of(' ') + 1);
  out << line << '\n';
}

} // namespace

std::size_t width_of(const column& cells) {
  std::size_t width = 0;
  for (const std::string& cell : cells.cells)
    width = std::max(width, display_width(cell));
  return width == 0 ? 0 : column_gap + std::max(width, display_width(cells.heading));
}

void print(std::ostream& out, const text_table& table) {
  std::vector<std::size_t> widths(table.columns.size());
  std::ranges::transform(table.columns, widths.begin(), width_of);
  std::string rule;
  for (std::size_t at = column_gap, end = std::reduce(widths.begin(), widths.end()); at < end; ++at)
    rule += "─";

  print_row(out, table, widths, [](const column& each) -> const std::string& { return each.heading; });
  const std::size_t rows = table.columns.front().cells.size();
  for (std::size_t row = 0; row <= rows; ++row) {
    for (auto [line, end] = table.breaks.equal_range(row); line != end; ++line)
      out << std::string(column_gap, ' ') << (line->second.empty() ? rule : line->second) << '\n';
    if (row < rows)
      print_row(out, table, widths,
                [&](const column& each) -> const std::string& { return each.cells[row]; });
  }
}

void print_paragraph(std::ostream& out, std::string_view text, std::string_view lead) {
  const std::size_t indent = display_width(lead);
  std::size_t used = indent;
  out << lead;
  for (bool first = true, broken = false; !text.empty(); first = false) {
    const std::string_view word = text.substr(0, text.find_first_of(" \n"));
    const std::size_t width = display_width(word);
    if (!first) {
      broken = broken || used + 1 + width > line_width;
      out << (broken ? '\n' + std::string(indent, ' ') : " ");
      used = broken ? indent : used + 1;
    }
    out << word;
    used += width;
    broken = text.substr(word.size()).starts_with('\n');
    text.remove_prefix(std::min(text.size(), word.size() + 1));
  }
  out << '\n';
}

} // namespace topcut::reporting
