#pragma once

// Characters and encodings, which ICU knows.

#include <string>
#include <string_view>

namespace topcut {

struct character {
  char32_t code = 0;
  std::size_t bytes = 1;
  bool valid = true; ///< Otherwise `code` is a byte that starts no UTF-8 character.
};

bool is_ascii(std::string_view text);

/// `text` must not be empty.
character first_character(std::string_view text);

/// The length of the longest start of `bytes` that is UTF-8 and holds no NUL.
std::size_t utf8_length(std::string_view bytes);

std::string as_utf8(char32_t code);

/// The columns that a character takes on a terminal.
std::size_t character_width(char32_t code);

/// One spelling for all ways of encoding the same accents (NFC).
std::string composed(std::string_view text);

/// One spelling for texts that differ only in letter case or in characters that look alike.
std::string folded(std::string_view text);

/// Converts `bytes` to UTF-8 from the encoding that they seem to have, and returns its name.
std::string convert_to_utf8(std::string& bytes);

} // namespace topcut
