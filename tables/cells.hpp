#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace topcut {

/// Text cut into rows and cells.
struct table_cells {
  struct row {
    std::uint32_t first = 0; ///< The number of its first cell.
    std::uint32_t width = 0;
    std::uint32_t line = 0;
  };

  std::string text{};                   ///< All cells, end to end.
  std::vector<std::uint32_t> bounds{0}; ///< Cell i runs from bound i to bound i + 1.
  std::vector<bool> quoted{};
  std::vector<row> rows{};
  std::string fault{}; ///< The line at which the cutting stopped early, and why.

  /// A cell past the end of its row is blank.
  std::string_view at(const row& within, std::size_t column) const {
    const std::size_t cell = within.first + column;
    return column < within.width
               ? std::string_view(text.data() + bounds[cell], bounds[cell + 1] - bounds[cell])
               : "";
  }

  void add(std::string_view cell, bool in_quotes) {
    text += cell;
    bounds.push_back(static_cast<std::uint32_t>(text.size()));
    quoted.push_back(in_quotes);
  }
};

/// Cuts until it has at least `enough_rows` or the text ends. Empty rows are left out.
table_cells cut_csv(std::string_view text, char separator, std::size_t enough_rows = SIZE_MAX);

struct csv_layout {
  char separator = ',';
  std::size_t header = 0;  ///< The number of rows above the header.
  bool recognised = false; ///< The header holds an expected name.
};

/// Judges the layout from the first rows of `text`. Throws if either of two rows could be the header.
csv_layout find_layout(std::string_view text, const std::string& name, std::span<const std::string> expected);

/// Whether the name of a file, or the start of its text, says that it is JSON or JSON Lines.
bool is_json(std::string_view text, const std::string& name);

/// A row of the objects' keys, and then a row for each object. Strings count as quoted, other values are
/// their JSON on one line, and null is blank.
table_cells cut_json(std::string_view text, const std::string& name);

} // namespace topcut
