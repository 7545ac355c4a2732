#pragma once

#include <string>

namespace topcut {

/// The bytes of a file or a pipe.
std::string read_input(const std::string& path, std::size_t most_bytes);

/// Turns `bytes` into UTF-8 without a byte-order mark, and returns the encoding that they had if it was
/// another. Refuses what is no text. Messages call it `name`.
std::string decode(std::string& bytes, const std::string& name);

} // namespace topcut
