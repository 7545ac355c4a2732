#pragma once

// What a table of results that exists already supports.

#include <topcut/scenario.hpp>

namespace topcut {

/// One row of a table of results.
struct table_row {
  std::size_t arm = 0;
  std::size_t item = 0; ///< Only where the table has items.
  double value = 0;
  pull_count count = 1; ///< How often this value was measured.
  std::size_t line = 0; ///< In its file, if it has one.
};

/// Results, with the question to answer: `top` or `select`, `goal`, `confidence` (by default 0.95),
/// `tolerance`, `rewards`, `average` and `claim`.
struct results_table {
  topcut::scenario scenario{}; ///< Its arms need no source.
  std::vector<table_row> rows{};
};

/// Reads a long or a wide table. `flags` are scenario keys, as for `load_scenario`.
results_table load_results(const std::string& file, const key_values& flags);

/// The order, the intervals, the chances and the guarantee that the rows support, each used once. The
/// guarantee assumes that the counts were not chosen by looking at the values.
result analyze(const results_table& table);

struct next_measurement {
  std::size_t arm = 0;
  std::optional<std::size_t> item{}; ///< Set if the table has items. Positions past its last are new items.
};

/// The `count` measurements that would help most. Fewer, if the claim is about items and their cells run out.
std::vector<next_measurement> next_measurements(const results_table& table, std::size_t count);

/// Those as CSV, with the columns `arm` and, if there are items, `item`.
void write_next_measurements(std::ostream& out, const results_table& table, std::size_t count);

} // namespace topcut
