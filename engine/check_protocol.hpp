#pragma once

#include "engine/run_setup.hpp"

namespace topcut {

/// Settles the protocol, its options and whether pulls are paired. The task must be settled before.
void resolve_protocol(run_setup& setup);

/// The rest of `protocol: auto`, which needs the rewards and the claim.
void prefer_item_race(run_setup& setup);

} // namespace topcut
