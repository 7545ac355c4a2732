#pragma once

// The keys that say how tables are read, and what is made of a table's values.

#include "config/setting.hpp"
#include "tables/recorded.hpp"

#include <topcut/scenario.hpp>

namespace topcut {

/// The key `columns` of `root`, if it is there.
table_columns read_columns(const setting& root);

/// Refuses a name in `columns` that none of the tables has.
void check_columns_exist(const setting& root, const table_columns& columns);

/// The table that `pull` names with `replay` and `layout`.
table_request table_of(const setting& pull, const options& options);

/// The source that replays that table. The place of its first missing value goes into `places` as `hole`.
source read_replay(const setting& pull, scenario& given, listings& listed, table_columns& columns);

/// A table that is analysed and not replayed.
struct loaded_table {
  /// The options, the names of the arms and items, `tables_read` and `places`. It has no source.
  topcut::scenario scenario{};
  /// Each row once, in the file's order, without holes and counts of 0. An arm may have none.
  std::vector<recorded_value> values{};
};

/// Reads a long or wide table. `flags` are a scenario's, with `layout` and `columns` among them.
loaded_table load_table(const std::string& path, key_values flags);

} // namespace topcut
