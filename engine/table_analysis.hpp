#pragma once

// What a table of results supports. docs/analyze.md has the proofs.

#include "engine/measured_table.hpp"

namespace topcut {

/// Checks the table's question, as that of a run is checked.
run_setup check_analysis(const results_table& table);

result analysis_of(const measured_table& table, const run_setup& setup);

std::vector<next_measurement> plan_measurements(const measured_table& table, const run_setup& setup,
                                                std::size_t count);

} // namespace topcut
