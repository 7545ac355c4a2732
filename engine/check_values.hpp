#pragma once

// The checks of a scenario that concern its source and its rewards.

#include "engine/run_setup.hpp"

namespace topcut {

/// Settles the rewards, the protocols' scale and what a guarantee assumes. Pairing must be settled before.
void resolve_values(run_setup& setup);

} // namespace topcut
