#pragma once

#include "protocols/paired/shared_items.hpp"
#include "protocols/race_phase.hpp"

namespace topcut {

protocol_info paired_focus_info();

/// The standard error of each arm's score.
std::vector<double> score_errors(const context& run, const item_fit& fit);

/// Spends what is left of the budget and the rounds on the open arms, keeping the standing current.
task<done> fill_by_items(context& run, shared_items& items, undecided left);

} // namespace topcut
