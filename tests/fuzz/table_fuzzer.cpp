// Any bytes, as CSV and as JSON, give a table or a topcut::error, and so does each way of reading each cell.

#include "tables/data_table.hpp"

#include <topcut/error.hpp>

#include <nlohmann/json.hpp>

#include <cstdlib>

namespace {

template <class Read>
void allow_refusal(Read read) {
  try {
    read();
  } catch (const topcut::error&) {
    return;
  }
}

/// A cell of a JSON file that is no string goes to a server as it is, so it must be JSON on one line.
void check_json_cell(const std::string& cell) {
  if (!cell.empty() && (!nlohmann::json::accept(cell) || cell.find_first_of("\r\n") != std::string::npos))
    std::abort();
}

void read_each_cell(const topcut::data_table& table) {
  allow_refusal([&] { table.column("value"); });
  for (std::size_t row = 0; row < table.rows(); ++row)
    for (std::size_t column = 0; column < table.header().size(); ++column) {
      allow_refusal([&] { table.name(row, column); });
      allow_refusal([&] { table.field(row, column); });
      allow_refusal([&] { table.number_or_blank(row, column); });
      allow_refusal([&] { table.count(row, column); });
      if (table.is_typed() && !table.is_quoted(row, column))
        check_json_cell(table.field(row, column));
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  for (const char* name : {"fuzz.csv", "fuzz.json"})
    allow_refusal([&] { read_each_cell({std::string(data, data + size), name, {"arm", "value"}}); });
  return 0;
}
