#pragma once

// People keep labels and summaries beside their values. One that passed for an arm would usually win.

#include "tables/columns.hpp"

namespace topcut {

bool is_total(std::string_view name);
bool is_summary(std::string_view name);

/// R, NumPy and spreadsheets each have a word for a missing value.
bool is_gap(std::string_view cell);

/// Refuses a last row whose first cell `calls_a_summary`.
void refuse_summary_row(const data_table& table, bool (*calls_a_summary)(std::string_view));

/// Refuses two arms of a long table that are spelled almost alike.
void refuse_alike_arms(const data_table& table, const std::vector<std::string>& names,
                       const table_columns& columns);

/// Refuses arms such as the sort_mean and sort_cv with which a benchmark ends. `rows` counts each arm's.
void refuse_summary_arms(const data_table& table, const std::vector<std::string>& names,
                         const std::vector<std::size_t>& rows, const table_columns& columns);

/// Removes the `candidates` of a wide table that are plainly no arms, and refuses those that are doubtful.
/// Their sizes count only if they have `one_scale`. Returns a sentence on any that stays but stands apart.
std::string keep_arm_columns(const data_table& table, std::vector<std::size_t>& candidates,
                             const table_columns& columns, bool one_scale);

} // namespace topcut
