#pragma once

#include "text/display.hpp"
#include "text/reading.hpp"

namespace topcut::reporting {

using topcut::clipped, topcut::counted, topcut::display_width, topcut::one_line;

inline constexpr auto plain_number = parse_number;

} // namespace topcut::reporting
