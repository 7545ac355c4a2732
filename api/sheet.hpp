#pragma once

// The CSV sheet by which a manual run's requests go out and come back.

#include "api/manual_rounds.hpp"

namespace topcut {

/// Returns the number of requests.
std::size_t write_sheet(std::ostream& out, const manual_rounds& rounds);

/// Tells the filled-in rows, and returns how many were new.
std::size_t tell_sheet(manual_rounds& rounds, const std::string& path, bool replace);

} // namespace topcut
