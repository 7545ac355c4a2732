#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace topcut {

/// Runs a program once and returns its standard output. Throws `error` if it fails.
std::string output_of(const std::vector<std::string>& words, const std::string& folder,
                      std::size_t most_bytes);

} // namespace topcut
