#pragma once

// JSON as programs write it.

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace topcut {

/// `text` as a JSON string. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

/// Whether the whole of `text` is a finite number in JSON's own syntax.
bool is_json_number(std::string_view text);

/// Parses JSON, and what Python also writes as such: NaN, infinities and overflows become null, and broken
/// characters U+FFFD. Any other fault gives a discarded value. Throws `bad_record` if it nests too deeply.
nlohmann::json parse_lenient_json(std::string_view text);

/// Cuts `list` at the commas that are outside all strings and brackets, into at most `most` + 1 parts.
std::vector<std::string_view> split_json_list(std::string_view list, std::size_t most);

} // namespace topcut
