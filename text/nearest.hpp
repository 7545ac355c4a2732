#pragma once

#include <span>
#include <string>

namespace topcut {

/// The known word that takes the fewest edits to reach from `word`, for "Did you mean ...?".
const std::string& nearest(std::string_view word, std::span<const std::string> known);

/// " Did you mean `x`?" if a known word is close to `word`, and otherwise nothing.
std::string suggestion(std::string_view word, std::span<const std::string> known);

} // namespace topcut
