#pragma once

#include "protocols/race_phase.hpp"

namespace topcut {

protocol_info race_info();

/// `race_rule::spend_rest` for independent pulls.
task<done> spend_rest_by_means(context& run, undecided left);

} // namespace topcut
