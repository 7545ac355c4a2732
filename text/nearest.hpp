#pragma once

#include <span>
#include <string>

namespace topcut {

/// " Did you mean `x`?" if a known word is close to `word`, and otherwise nothing.
std::string suggestion(std::string_view word, std::span<const std::string> known);

} // namespace topcut
