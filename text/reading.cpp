#include "text/reading.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace topcut {

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

bool same_word(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::ranges::equal(a, b, {}, lower, lower);
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-"))
    text.remove_prefix(1);
  double value = 0;
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), value);
  return failure == std::errc{} && end == text.end() && std::isfinite(value) ? std::optional(value)
                                                                             : std::nullopt;
}

std::string quoted_excerpt(std::string_view text) {
  constexpr std::size_t most = 120;
  return '"' + std::string(text.substr(0, most)) + (text.size() > most ? "...\"" : "\"");
}

} // namespace topcut
