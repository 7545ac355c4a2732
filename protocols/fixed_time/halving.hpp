#pragma once

#include "protocols/fixed_time/schedule.hpp"

namespace topcut {

protocol_info halving_info();

namespace paper {

/// The rounds of `halving` where the scenario gives none. They are few, as a person may measure each.
std::size_t default_halving_rounds(std::size_t arms);

/// Algorithm 11's schedule, scaled up to spend `limit`.
task<done> halving(decisions& open_arms, step_budget limit);

} // namespace paper
} // namespace topcut
