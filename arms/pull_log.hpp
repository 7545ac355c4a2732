#pragma once

// What the records of finished pulls add up to.

#include <topcut/assignment.hpp>

#include <string>
#include <vector>

namespace topcut {

/// The extras with only those members that are numbers.
std::string only_numbers(const std::string& extras);

/// The cost and the numeric extras of one pull.
arm_details details_of(arm_index arm, const record& given);

/// Leaves one entry for each arm. An arm's entries merge in their order, so merging early changes no bit.
void merge_by_arm(std::vector<arm_details>& details);

/// The sum of the costs that were given.
double total_cost(std::span<const double> costs);

} // namespace topcut
