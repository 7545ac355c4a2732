#include "arms/bare_list.hpp"

#include "text/reading.hpp"

#include <topcut/error.hpp>

#include <fmt/core.h>

namespace topcut {

void refuse_bare_list(const roster* rows, std::string_view noun) {
  if (rows != nullptr && rows->numbered_rows && rows->fields.size() == 1)
    throw error(
        fmt::format("{}s", noun),
        fmt::format("The {0}s have one column, and {1} could be its header or the first {0}. Put a line "
                    "`{0}` above it, or in its place.",
                    noun, quoted_excerpt(rows->fields.front())));
}

} // namespace topcut
