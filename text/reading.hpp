#pragma once

// Reading users' text, in any locale.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace topcut {

/// `text` without the spaces, no-break spaces, tabs and line ends around it.
std::string_view trimmed(std::string_view text);

/// LF, CRLF and CR count as one each.
std::size_t line_breaks(std::string_view text);

/// Equal but for the case of ASCII letters.
bool same_word(std::string_view a, std::string_view b);

/// The number that is the whole of `text`, if it is finite.
std::optional<double> parse_number(std::string_view text);

/// A whole number of 0 or more. Digits are read exactly, and forms such as 1e6 as far as a double is exact.
std::optional<std::uint64_t> parse_count(std::string_view text);

/// `number` with a point for its comma, if that makes it a number.
std::optional<std::string> comma_as_point(std::string_view number);

/// True if `mark` could stand between thousands in `text`, as in 12,500.
bool may_group_thousands(std::string_view text, char mark);

/// `text` with its ASCII letters in lower case.
std::string lowered(std::string_view text);

/// `text` in quotes for a message, cut short if it is long.
std::string quoted_excerpt(std::string_view text);

} // namespace topcut
