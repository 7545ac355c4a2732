#pragma once

#include "protocols/race_phase.hpp"

namespace topcut {

/// The pulls of each arm in round 1.
pull_count first_race_pulls(const problem& problem);

/// A phase of `race`. `run` must outlive it.
std::unique_ptr<race_phase> make_leader_phase(const context& run, phase_config config);

} // namespace topcut
