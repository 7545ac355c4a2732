#include "arms/bare_list.hpp"

#include "text/reading.hpp"

#include <topcut/error.hpp>

#include <fmt/core.h>

namespace topcut {

void refuse_bare_lists(const arms& candidates, const std::function<bool(const roster&)>& has_header) {
  for (const auto& [rows, noun] : {std::pair(candidates.roster, "arm"), std::pair(candidates.items, "item")})
    if (rows && rows->numbered_rows && rows->fields.size() == 1 && rows->types.empty() && !has_header(*rows))
      throw error(
          fmt::format("{}s", noun),
          fmt::format("The {0}s have one column, and {1} could be its header or the first {0}. Put a "
                      "line `{0}` above it, or if it is the header, name it with `columns: {{{0}: NAME}}`.",
                      noun, quoted_excerpt(rows->fields.front())));
}

bool has_header_over_numbers(const roster& rows) {
  return !parse_number(rows.fields.front()) && (rows.cells.empty() || parse_number(rows.cells.front()));
}

} // namespace topcut
