#pragma once

#include "protocols/paired/shared_items.hpp"
#include "protocols/race_phase.hpp"

namespace topcut {

/// A phase of `paired_race`, whose bets leave out the first `pilot` items. `run` and `items` must outlive it.
std::unique_ptr<race_phase> make_paired_phase(context& run, shared_items& items, phase_config config,
                                              pull_count pilot);

} // namespace topcut
