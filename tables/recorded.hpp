#pragma once

// Tables of values. A table names its arms and items. If they are listed too, only those are read, in the
// order of their list.

#include "tables/listing.hpp"

namespace topcut {

/// Arms and items, either of which may be missing.
struct listings {
  std::optional<listing> arms{};
  std::optional<listing> items{};
};

/// One row of a long table, or one cell of a wide one.
struct recorded_value {
  std::uint32_t arm = 0;
  std::uint32_t item = 0; ///< 0 in a table without items.
  std::uint32_t line = 0;
  double value = 0;     ///< NaN is a hole.
  pull_count count = 1; ///< How often it was seen, which may be never.
};

struct table_request {
  std::string path{};
  std::optional<bool> wide{};
  bool correlated = false;
  bool for_replay = false; ///< Then only a table with items may have holes.
};

/// Every value of a long or wide table, in the file's order. Fills in what is missing from `listed`.
std::vector<recorded_value> read_values(const table_request& request, listings& listed,
                                        table_columns& columns);

correlation_source read_correlation(const std::string& path, listings& listed, table_columns& columns);

} // namespace topcut
