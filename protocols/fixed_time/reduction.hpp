#pragma once

#include "protocols/fixed_time/step_budget.hpp"

namespace topcut::paper {

/// The options that the reduction reads.
std::vector<protocol_option> reduction_options();

/// Algorithm 7, ReductionGeneral: O(m) arms that probably include the top m. If it fails it says so in a
/// note, and gives all arms.
task<std::vector<arm_index>> reduce_arms(context& run, step_budget limit, stream random);

} // namespace topcut::paper
