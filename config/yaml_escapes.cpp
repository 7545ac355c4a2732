#include "config/yaml_escapes.hpp"

#include "text/unicode.hpp"

#include <fmt/core.h>

#include <charconv>
#include <optional>

namespace topcut {
namespace {

constexpr std::size_t pair_digits = 4;

/// Replaces each surrogate pair that is written as `lead` and four hex digits, twice over, with what
/// `replacement` makes of its character and its two groups of digits.
template <class Replacement>
std::string with_pairs_replaced(std::string_view text, std::string_view lead,
                                const Replacement& replacement) {
  const std::size_t half = lead.size() + pair_digits;
  const auto digits = [&](std::size_t at) { return text.substr(at + lead.size(), pair_digits); };
  // The ten bits that the half at `at` holds, if it is one of those that count from `base`.
  const auto bits = [&](std::size_t at, unsigned base) -> std::optional<unsigned> {
    unsigned unit = 0;
    if (text.size() >= at + half && text.substr(at).starts_with(lead))
      std::from_chars(digits(at).begin(), digits(at).end(), unit, 16);
    return unit - base < 0x400 ? std::optional(unit - base) : std::nullopt;
  };
  std::string replaced;
  for (std::size_t at = 0; at < text.size();) {
    const auto high = bits(at, 0xd800);
    const auto low = high ? bits(at + half, 0xdc00) : std::nullopt;
    if (low)
      replaced += replacement(0x10000 + (*high << 10U) + *low, digits(at), digits(at + half));
    else
      replaced += text[at];
    at += low ? 2 * half : 1;
  }
  return replaced;
}

/// `text` with the escape `to` in place of the escape `from` in each surrogate pair.
std::string with_pair_escapes(std::string_view text, std::string_view from, std::string_view to) {
  return with_pairs_replaced(text, from, [&](char32_t /*code*/, std::string_view high, std::string_view low) {
    return fmt::format("{0}{1}{0}{2}", to, high, low);
  });
}

} // namespace

std::string with_pairs_hidden(std::string_view document) {
  return with_pair_escapes(document, "\\u", "\\0");
}

std::string with_escapes_mended(std::string_view scalar) {
  const std::string text =
      with_pairs_replaced(with_pair_escapes(scalar, "\\0", "\\u"), {"\0", 1},
                          [](char32_t code, auto... /*digits*/) { return as_utf8(code); });
  std::string mended;
  for (std::string_view rest = text; !rest.empty();) {
    const character next = first_character(rest);
    mended += next.valid ? std::string(rest.substr(0, next.bytes)) : as_utf8(next.code);
    rest.remove_prefix(next.bytes);
  }
  return mended;
}

} // namespace topcut
