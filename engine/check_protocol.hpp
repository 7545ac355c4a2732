#pragma once

#include "engine/run_setup.hpp"

namespace topcut {

/// Settles the protocol, its options and whether pulls are paired. The task must be settled before.
void resolve_protocol(run_setup& setup);

} // namespace topcut
