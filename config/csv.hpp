#pragma once

#include "tables/data_table.hpp"

namespace topcut {

using csv_table = data_table;

inline data_table read_csv(const std::string& path, const std::vector<std::string>& expected) {
  return {read_table_file(path), path, expected, data_table::writer::topcut};
}

} // namespace topcut
