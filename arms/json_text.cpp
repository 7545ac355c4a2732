#include "arms/json_text.hpp"

#include "arms/record.hpp"
#include "text/reading.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace topcut {
namespace {

constexpr int deepest_json = 100;

bool is_json_mark(char letter) {
  return letter <= ' ' || letter == ',' || letter == ':' || letter == '"' || letter == '[' || letter == ']' ||
         letter == '{' || letter == '}';
}

/// The string, bare word or single mark with which a text starts.
std::string_view first_json_token(std::string_view text) {
  std::size_t end = 1;
  if (text[0] == '"') {
    while (end < text.size() && text[end] != '"')
      end += text[end] == '\\' ? 2 : 1;
    return text.substr(0, end + 1);
  }
  while (!is_json_mark(text[0]) && end < text.size() && !is_json_mark(text[end]))
    ++end;
  return text.substr(0, end);
}

int depth_change(std::string_view token) {
  return token[0] == '[' || token[0] == '{' ? 1 : token[0] == ']' || token[0] == '}' ? -1 : 0;
}

bool is_non_finite(std::string_view word) {
  double value = 0;
  const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), value);
  // Of the numbers that are out of range, JSON takes those that round to 0.
  return end == word.data() + word.size() &&
         (failure == std::errc{} ? !std::isfinite(value) : !nlohmann::json::accept(word));
}

/// Whether an escape at `at` is one of the 1,024 surrogates from `first` on.
bool is_surrogate(std::string_view text, std::size_t at, unsigned first) {
  unsigned code = 0;
  if (at + 6 <= text.size() && text.substr(at).starts_with("\\u"))
    std::from_chars(text.data() + at + 2, text.data() + at + 6, code, 16);
  return code >= first && code < first + 1024;
}

/// A string token with U+FFFD for half a surrogate pair, and for bytes that are not UTF-8.
std::string with_whole_characters(std::string_view token) {
  const bool ascii = std::ranges::all_of(token, [](unsigned char byte) { return byte < 0x80; });
  auto text = ascii ? std::string(token) : nlohmann::json::parse(json_string(token)).get<std::string>();
  for (std::size_t at = 0; (at = text.find('\\', at)) != std::string::npos; at += 2)
    if (is_surrogate(text, at, 0xd800) && is_surrogate(text, at + 6, 0xdc00))
      at += 6;
    else if (is_surrogate(text, at, 0xd800) || is_surrogate(text, at, 0xdc00))
      text.replace(at + 2, 4, "fffd");
  return text;
}

} // namespace

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

bool is_json_number(std::string_view text) {
  return trimmed(text) == text && parse_number(text) && nlohmann::json::accept(text);
}

nlohmann::json parse_lenient_json(std::string_view text) {
  std::string strict;
  for (int depth = 0; !text.empty() && depth >= 0;) {
    const std::string_view token = first_json_token(text);
    text.remove_prefix(token.size());
    if (token[0] == '"')
      strict += with_whole_characters(token);
    else
      strict += is_non_finite(token) ? "null" : token;
    depth += depth_change(token);
    if (depth > deepest_json)
      throw bad_record(fmt::format("its JSON nests deeper than the limit of {} levels.", deepest_json));
  }
  return nlohmann::json::parse(strict, nullptr, false);
}

std::vector<std::string_view> split_json_list(std::string_view list, std::size_t most) {
  std::vector<std::string_view> parts;
  parts.reserve(most + 1);
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; at < list.size() && parts.size() < most;) {
    const std::string_view token = first_json_token(list.substr(at));
    depth += depth_change(token);
    if (depth == 0 && token[0] == ',') {
      parts.push_back(list.substr(start, at - start));
      start = at + 1;
    }
    at += token.size();
  }
  parts.push_back(list.substr(start));
  return parts;
}

} // namespace topcut
