#pragma once

// What the records of finished pulls add up to.

#include <topcut/assignment.hpp>

#include <string>
#include <vector>

namespace topcut {

/// One pull's entries in the columns of a log.
record record_at(std::span<const double> values, std::span<const double> costs,
                 std::span<const std::string> extras, std::size_t position);

/// The extras with only those members that are numbers.
std::string only_numbers(const std::string& extras);

/// The cost and the numeric extras of one pull.
arm_details details_of(arm_index arm, const record& given);

/// Leaves one entry for each arm. An arm's entries merge in their order, so merging early changes no bit.
void merge_by_arm(std::vector<arm_details>& details);

/// Appends an entry, and merges by arm often enough that memory grows only with the arms.
void add_details(std::vector<arm_details>& details, arm_details entry);

/// Adds the costs in a log, without its extras.
void add_costs(std::vector<arm_details>& details, const pull_log& log);

/// The sum of the costs that were given.
double total_cost(std::span<const double> costs);

} // namespace topcut
