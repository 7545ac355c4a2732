#pragma once

#include "tables/columns.hpp"

namespace topcut {

/// Arms or items, with where each was given.
struct listing {
  roster rows{};
  std::string source{};             ///< A file, or the place of the key that made all rows.
  std::vector<std::size_t> lines{}; ///< The line of each row in that file, if they have lines.

  std::string place(std::size_t row) const {
    return lines.empty() ? source : source + ':' + std::to_string(lines[row]);
  }
};

// `noun` is "arm" or "item": what a row is, and the column that names it.

/// Refuses a list with no rows, or with two rows or two fields of one name.
listing checked(listing list, const std::string& noun);

listing listing_of_table(std::string bytes, const std::string& file, const std::string& noun,
                         table_columns& columns);

} // namespace topcut
