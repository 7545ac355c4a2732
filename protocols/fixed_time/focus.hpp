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

/// The next of `rounds` equal rounds that spend what is left of the budget, the cost and the time.
/// `plan_of_size` may be called several times, as what a pull takes depends on its arm.
plan next_even_round(const context& run, std::size_t rounds,
                     const std::function<plan(pull_count)>& plan_of_size);

/// What a first round of `rounds` should take. Under limits it is small, since it only finds the prices.
pull_count first_round_size(const context& run, std::size_t arms, std::size_t rounds);

} // namespace topcut
