#pragma once

// Two kinds of valid escape that yaml-cpp 0.7 does not read.

#include <string>
#include <string_view>

namespace topcut {

/// yaml-cpp refuses JSON's surrogate pairs, so it gets them with `\0` for `\u`. That comes back as a NUL from
/// within double quotes, and unchanged from anywhere else.
std::string with_pairs_hidden(std::string_view document);

/// A scalar from yaml-cpp with those pairs put right, and with `\_` and `\N`, which it gives as Latin-1.
std::string with_escapes_mended(std::string_view scalar);

} // namespace topcut
