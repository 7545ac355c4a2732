#pragma once

#include "config/read_table.hpp"

namespace topcut {

/// Reads `pull`. A table adds its arms and items to `listed`, and the place of a hole to `given`.
source read_pull(const setting& pull, scenario& given, listings& listed, table_columns& columns);

/// True for `bernoulli` and `normal`.
bool is_simulated(const setting& pull);

} // namespace topcut
