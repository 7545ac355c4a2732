#include "text/reading.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace topcut {

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  const auto is_blank = [](char each) { return each == ' ' || each == '\t' || each == '\r' || each == '\n'; };
  while (!text.empty() && (is_blank(text.front()) ||
                           (text.front() == no_break_space.front() && text.starts_with(no_break_space))))
    text.remove_prefix(is_blank(text.front()) ? 1 : no_break_space.size());
  while (!text.empty() &&
         (is_blank(text.back()) || (text.back() == no_break_space.back() && text.ends_with(no_break_space))))
    text.remove_suffix(is_blank(text.back()) ? 1 : no_break_space.size());
  return text;
}

std::size_t line_breaks(std::string_view text) {
  std::size_t breaks = 0;
  for (std::size_t i = 0; i < text.size(); ++i)
    breaks += text[i] == '\r' || (text[i] == '\n' && (i == 0 || text[i - 1] != '\r')) ? 1 : 0;
  return breaks;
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

std::optional<std::uint64_t> parse_count(std::string_view text) {
  std::uint64_t count = 0;
  const char* const first = text.data();
  const char* const last = first + text.size();
  if (const auto [end, failure] = std::from_chars(first, last, count); failure == std::errc{} && end == last)
    return count;
  const auto value = parse_number(text);
  if (!value || *value < 0 || *value >= 0x1p53 || *value != std::floor(*value) ||
      may_group_thousands(text, '.'))
    return std::nullopt;
  return static_cast<std::uint64_t>(*value);
}

std::optional<std::string> comma_as_point(std::string_view number) {
  const std::size_t comma = number.find(',');
  if (comma == std::string_view::npos || comma + 1 == number.size())
    return std::nullopt;
  std::string text(number);
  text[comma] = '.';
  return parse_number(text) ? std::optional(std::move(text)) : std::nullopt;
}

bool may_group_thousands(std::string_view text, char mark) {
  if (text.starts_with('-') || text.starts_with('+'))
    text.remove_prefix(1);
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  return text.size() >= 5 && text.size() <= 7 && text[text.size() - 4] == mark && text.front() != '0' &&
         std::ranges::count_if(text, is_digit) == std::ssize(text) - 1;
}

std::string lowered(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower)
    if (letter >= 'A' && letter <= 'Z')
      letter = static_cast<char>(letter - 'A' + 'a');
  return lower;
}

std::string quoted_excerpt(std::string_view text) {
  constexpr std::size_t most = 120;
  return '"' + std::string(text.substr(0, most)) + (text.size() > most ? "...\"" : "\"");
}

} // namespace topcut
