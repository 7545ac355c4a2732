#pragma once

#include <topcut/protocol.hpp>

namespace topcut {

protocol_info adaptive_race_info();

} // namespace topcut
