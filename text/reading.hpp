#pragma once

// Reading users' text, in any locale.

#include <optional>
#include <string>
#include <string_view>

namespace topcut {

std::string_view trimmed(std::string_view text);

/// Equal but for the case of ASCII letters.
bool same_word(std::string_view a, std::string_view b);

/// The number that is the whole of `text`, if it is finite.
std::optional<double> parse_number(std::string_view text);

/// `text` in quotes for a message, cut short if it is long.
std::string quoted_excerpt(std::string_view text);

} // namespace topcut
