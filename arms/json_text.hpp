#pragma once

#include <string>
#include <string_view>

namespace topcut {

/// `text` as a JSON string. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

/// Whether the whole of `text` is a finite number in JSON's own syntax.
bool is_json_number(std::string_view text);

} // namespace topcut
