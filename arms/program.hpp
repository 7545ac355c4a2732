#pragma once

#include <topcut/arms.hpp>

namespace topcut {

/// A line for a shell that makes one pull, or for a server one request, in the program's folder.
std::string shell_line_for(const program_source& program, const arms& candidates, std::span<const pull> pulls,
                           std::size_t slot = 0);

} // namespace topcut
