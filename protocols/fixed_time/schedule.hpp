#pragma once

// Successive accepts and rejects on a schedule: the loop that `simple`, `halving` and `sar` share.

#include "protocols/decisions.hpp"
#include "protocols/fixed_time/step_budget.hpp"

namespace topcut::paper {

/// One round: `open` arms are each brought to `weight` times the schedule's scale, in pulls.
struct phase {
  std::size_t open = 0;
  double weight = 0;
};

/// The rounds in which halving takes `arms` down to one: ceil(log2 n), and at least 1.
std::size_t halvings(std::size_t arms);

/// Algorithm 11's phases r = 0 to R - 1, with n^(1 - r/R) arms at the weight n^(r/R).
///
/// Departures: its phase R pulls one arm whose fate is fixed, and is dropped. No phase has under two arms.
std::vector<phase> geometric_phases(std::size_t arms, std::size_t rounds);

/// Plays the phases at the largest scale that `limit` affords, up to `most_scale`. A phase with nothing to
/// pull takes no round. Every arm is pulled once even if `limit` is less, so the caller must have that much.
task<done> play_phases(decisions& open_arms, std::vector<phase> phases, step_budget limit,
                       double most_scale = infinity);

} // namespace topcut::paper
