#pragma once

#include "protocols/local/procedure.hpp"
#include "protocols/planner.hpp"

namespace topcut {

/// The job in which one agent runs the planner of `focus` on a shard, with its own pulls alone.
local_job local_focus_job(std::vector<arm_index> shard, pull_count budget, const cut_target& target,
                          std::uint64_t seed);

std::vector<arm_index> local_focus(const local_job& job, local_arms& arms);

} // namespace topcut
