#include "tables/cells.hpp"
#include "text/reading.hpp"

#include <topcut/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <tuple>

namespace topcut {
namespace {

constexpr std::size_t sampled_rows = 100;
constexpr std::size_t sampled_bytes = std::size_t{4} << 20U;

struct row_shape {
  std::size_t line = 0;
  std::size_t width = 0;
  std::size_t extent = 0; ///< The width without the blank cells at the end.
  std::size_t filled = 0;
  std::size_t numbers = 0;
  std::size_t expected = 0; ///< How many of the expected names it holds.
  bool remark = false;
};

std::vector<row_shape> shapes_of(const table_cells& cells, std::span<const std::string> expected) {
  std::vector<row_shape> shapes;
  for (const auto& row : std::span(cells.rows).first(std::min(cells.rows.size(), sampled_rows))) {
    const std::string_view start = cells.at(row, 0);
    row_shape shape{.line = row.line,
                    .width = row.width,
                    .remark =
                        start.starts_with('#') && start.find_first_of("# ", 1) != std::string_view::npos};
    std::vector<bool> holds(expected.size());
    for (std::size_t column = 0; column < row.width; ++column) {
      const std::string_view cell = cells.at(row, column);
      if (cell.empty())
        continue;
      shape.extent = column + 1;
      ++shape.filled;
      shape.numbers += parse_number(cell) ? 1 : 0;
      for (std::size_t i = 0; i < expected.size(); ++i)
        holds[i] = holds[i] || same_word(cell, expected[i]);
    }
    shape.expected = static_cast<std::size_t>(std::ranges::count(holds, true));
    shapes.push_back(shape);
  }
  return shapes;
}

/// The first row that is no title. A title is a remark, or is narrower than the table and is a lone cell, has
/// an empty line below it, or is followed by a full row of words above a row with numbers.
std::size_t header_by_shape(const std::vector<row_shape>& shapes) {
  const std::size_t usual = std::ranges::max(shapes, {}, [&](const row_shape& shape) {
                              const auto alike = static_cast<std::size_t>(
                                  std::ranges::count(shapes, shape.extent, &row_shape::extent));
                              return std::pair(shape.remark ? 0 : (alike - 1) * shape.extent, shape.extent);
                            }).extent;
  std::size_t header = 0;
  for (std::size_t row = 0; row + 1 < shapes.size(); ++row) {
    const row_shape& shape = shapes[row];
    if (!shape.remark && shape.extent >= usual)
      return shape.numbers == 0 && shape.filled >= usual && shapes[row + 1].numbers > 0 ? row : header;
    if (shape.remark || (shape.filled == 1 && header == row) || shapes[row + 1].line > shape.line + 1)
      header = row + 1;
  }
  return header;
}

struct layout_reading {
  csv_layout layout{};
  /// The expected names in the header, whether it has several columns, and how well the rows fit it.
  std::tuple<std::size_t, bool, std::ptrdiff_t> merit{};
  std::optional<std::pair<std::size_t, std::size_t>> rival_lines{};
};

layout_reading read_layout(std::string_view text, char separator, std::span<const std::string> expected) {
  const auto shapes = shapes_of(cut_csv(text, separator, sampled_rows), expected);
  layout_reading reading{.layout = {.separator = separator}};
  if (shapes.empty())
    return reading;
  auto header = shapes.begin() + static_cast<std::ptrdiff_t>(header_by_shape(shapes));
  const auto named = std::ranges::max_element(shapes, {}, &row_shape::expected);
  if (named > header && named->expected == 1) {
    // One expected name may also be a value, as `arm` is in a column of processors.
    const bool recurs = std::ranges::count(shapes, std::size_t{1}, &row_shape::expected) > 1;
    const bool set_apart = named->line > (named - 1)->line + 1 && named->numbers == 0;
    const auto narrower = [&](const row_shape& above) { return above.extent < named->extent; };
    if (std::all_of(header, named, narrower) || (set_apart && !recurs))
      header = named;
    else if (!recurs && named->numbers == 0 && (named == header + 1 || named->extent == 1))
      reading.rival_lines = {header->line, named->line};
  } else if (named->expected > 0) {
    header = named;
  } else if (header != shapes.begin() && header->numbers == header->filled &&
             header->line == (header - 1)->line + 1) {
    reading.rival_lines = {(header - 1)->line, header->line};
  }
  reading.layout.header = static_cast<std::size_t>(header - shapes.begin());
  reading.layout.recognised = header->expected > 0;
  // Numbers that fall in two at their decimal commas are no columns.
  const bool has_columns = header->width > 1 && (!reading.rival_lines || header->numbers == 0);
  const auto is_split = [](const row_shape& shape) { return shape.extent > 1; };
  const auto fit = has_columns ? std::ranges::count(header, shapes.end(), header->width, &row_shape::width)
                               : -std::count_if(header, shapes.end(), is_split);
  reading.merit = {header->expected, has_columns, fit};
  return reading;
}

/// The separator that a first line such as `sep=;` declares, and the length of that line.
std::optional<std::pair<char, std::size_t>> declared_separator(std::string_view text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  const std::string_view bare = line.substr(line.starts_with('"') ? 1 : 0);
  constexpr std::string_view separators = ",;\t|: ";
  if (bare.size() < 5 || !same_word(bare.substr(0, 4), "sep=") || !separators.contains(bare[4]))
    return std::nullopt;
  return std::pair(bare[4], line.size());
}

} // namespace

csv_layout find_layout(std::string_view text, const std::string& name,
                       std::span<const std::string> expected) {
  text = text.substr(0, sampled_bytes);
  const auto declared = declared_separator(text);
  if (declared)
    text.remove_prefix(declared->second);
  layout_reading best = read_layout(text, declared ? declared->first : ',', expected);
  if (!declared)
    for (const char separator : {';', '\t', '|'})
      if (const auto reading = read_layout(text, separator, expected); reading.merit > best.merit)
        best = reading;
  if (const auto lines = best.rival_lines)
    throw error(
        fmt::format("{0}:{2}: Either line {1} or line {2} could be the header. If line {1} is a title, "
                    "put an empty line below it. If it is the header, add a first column `{3}` of "
                    "names, and name every other column.",
                    name, lines->first, lines->second, expected.empty() ? "arm" : expected.front()));
  best.layout.header += declared ? 1 : 0;
  return best.layout;
}

} // namespace topcut
