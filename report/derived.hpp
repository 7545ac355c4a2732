#pragma once

// What every format works out from a result.

#include <topcut/result.hpp>

namespace topcut::reporting {

/// Interrupted, or waiting for `tell`.
bool is_unfinished(const result& result);

/// Up to `most` consecutive rows of `result.arms`, with the cut as near to their middle as can be.
std::vector<std::size_t> rows_around_cut(const result& result, std::size_t most);

/// Whether each arm of the roster is in the answer.
std::vector<bool> answer_flags(const result& result);

/// The figure that orders the arms. For correlated arms it is the correlation with the answer.
std::optional<double> estimate_of(const result& result, const arm_result& arm);

/// Whether some arm's estimate is not its mean, as where arms saw different items.
bool estimates_differ(const result& result);

/// Some rows of `result.arms` as people see them: with the estimate in place of the mean.
std::vector<arm_result> shown_arms(const result& result, std::span<const std::size_t> rows);

/// Whether each row of `result.arms` could well belong on the other side of the cut.
std::vector<bool> close_calls(const result& result);

/// The names of these arms, each cut to `widest` columns unless it would then look like another.
std::vector<std::string> distinct_names(const result& result, std::span<const arm_result> arms,
                                        std::size_t widest);

/// The names of the arms' extras, sorted.
std::vector<std::string> extra_names(std::span<const arm_result> arms);

std::optional<double> extra_of(const arm_result& arm, const std::string& name);

/// For timings: an arm's mean over that of the best arm.
std::optional<double> ratio_to_best(const result& result, const arm_result& arm);

/// For a finite item set: the pulls over the number of arms times items.
std::optional<double> grid_share(const result& result);

/// Whether a search for a budget found one whose fresh trials erred more often than was asked.
bool misses_success(const study_result& study, const study_cell& cell);

/// The keys that a study sweeps, in their order.
std::vector<std::string> swept_keys(const study_result& study);

/// The value of a swept key in YAML, or empty.
std::string setting_of(const study_cell& cell, const std::string& key);

} // namespace topcut::reporting
