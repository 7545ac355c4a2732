#pragma once

// The columns that the terminal and the page both show.

#include "report/layout.hpp"

#include <topcut/report.hpp>

namespace topcut::reporting {

/// What marks an arm that is too close to call.
inline constexpr const char* close_call_mark = "≈";

/// The rank and the name of some rows of `result.arms`. The rank has the mark of a close call.
std::vector<column> name_columns(const result& result, std::span<const std::size_t> rows, std::size_t widest);

/// A column for each of the roster's fields.
std::vector<column> field_columns(const result& result, std::span<const std::size_t> rows,
                                  std::size_t widest);

/// What was measured: the estimate, its interval, ratio and chance, and the pulls, failures and cost.
std::vector<column> measure_columns(const result& result, std::span<const std::size_t> rows, verbosity level);

/// A column for the mean of each numeric extra.
std::vector<column> extra_columns(const result& result, std::span<const std::size_t> rows,
                                  std::size_t widest);

/// A row for each cell.
std::vector<column> study_columns(const study_result& study);

/// A column with `cell_of(row)` for each of `rows`.
template <class Rows, class CellOf>
column column_of(std::string heading, align side, const Rows& rows, CellOf cell_of) {
  column made{std::move(heading), side};
  for (const auto& row : rows)
    made.cells.emplace_back(cell_of(row));
  return made;
}

} // namespace topcut::reporting
