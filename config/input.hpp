#pragma once

// Files as text, and the numbers in them.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace topcut {

/// The bytes of a file or a pipe.
std::string read_input(const std::string& path, std::size_t most_bytes);

/// `bytes` without a byte-order mark, and with each line ended by \n. Refuses what is not UTF-8, and overlong
/// lines. Messages call the text `name`.
std::string plain_text(std::string bytes, const std::string& name);

} // namespace topcut
