#pragma once

#include <topcut/protocol.hpp>

namespace topcut {

protocol_info item_race_info();

/// Whether `auto` takes `item_race` for a paired problem with a confidence, and not `paired_race`.
bool suits_item_race(const problem& problem);

} // namespace topcut
