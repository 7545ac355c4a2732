#pragma once

#include "protocols/context.hpp"
#include "protocols/planner.hpp"

namespace topcut {

protocol_info focus_info();

/// The cuts of the run's own task: one below rank m, and for selection one above it too.
cut_target task_cuts(const problem& problem);

/// Spends the budget in force, starting with no pulls. The answer is left to the means.
task<done> focus_afresh(context& run);

/// Spends what is left of the budget and the rounds on those of `arms` that have been pulled, and calls
/// `after_round` after each.
task<done> refine(context& run, std::vector<arm_index> arms, cut_target target,
                  std::function<void()> after_round);

/// The size of the next of `rounds` equal rounds that spend what is left.
pull_count next_round_size(const context& run, std::size_t rounds);

} // namespace topcut
