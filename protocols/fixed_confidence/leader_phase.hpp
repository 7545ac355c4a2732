#pragma once

#include "protocols/race_phase.hpp"

namespace topcut {

/// True if a race on independent pulls can end with a round that is sure to certify.
inline bool closes(const problem& problem) {
  return problem.has_range() && problem.tolerance > 0;
}

/// A heat of `race`. `run` must outlive it.
std::unique_ptr<race_phase> make_leader_phase(const context& run, phase_config config);

} // namespace topcut
