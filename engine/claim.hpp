#pragma once

// What a run's guarantee is about, and what it rests on.

#include "engine/repeat_check.hpp"
#include "engine/run_setup.hpp"

namespace topcut {

/// Decides between the items and their population, or has the run repeat cells to find out. The rewards and
/// the budget must be known.
void resolve_claim(run_setup& setup);

/// Why the claim is about the items or about their population. It ends the sentence "..., because".
std::string claim_reason(const run_setup& setup, const repeat_check& repeats);

/// What a guarantee rests on, in words. Empty if none can be given. `from_intervals` says that it needs the
/// arms' own intervals, and not only the protocol's proof.
std::string assumption(const run_setup& setup, bool population, bool from_intervals);

} // namespace topcut
