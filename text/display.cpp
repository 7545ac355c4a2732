#include "text/display.hpp"

#include "text/unicode.hpp"

#include <topcut/report.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <iomanip>
#include <span>
#include <sstream>
#include <utility>

namespace topcut {
namespace {

/// C0 and C1, the line and paragraph separators, and whatever changes the direction of text.
bool is_control(char32_t code) {
  return code < 0x20 || (code >= 0x7f && code <= 0x9f) || code == 0x61c || code == 0x200e || code == 0x200f ||
         (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

std::string escape_for(char32_t code) {
  if (const auto at = std::u32string_view(U"\t\n\r").find(code); at != std::u32string_view::npos)
    return {'\\', "tnr"[at]};
  const auto number = static_cast<unsigned>(code);
  return code <= 0xff ? fmt::format("\\x{:02x}", number) : fmt::format("\\u{:04x}", number);
}

std::string made_visible(std::string_view text, bool keep_line_breaks) {
  std::string shown;
  while (!text.empty()) {
    const character next = first_character(text);
    if (next.valid && (!is_control(next.code) || (keep_line_breaks && next.code == '\n')))
      shown += text.substr(0, next.bytes);
    else
      shown += escape_for(next.code);
    text.remove_prefix(next.bytes);
  }
  return shown;
}

/// The longest start of `text` that fits `most` columns, and the columns that it takes.
std::pair<std::string_view, std::size_t> fitting_start(std::string_view text, std::size_t most) {
  std::size_t bytes = 0;
  std::size_t columns = 0;
  while (bytes < text.size()) {
    const character next = first_character(text.substr(bytes));
    const std::size_t width = character_width(next.code);
    if (columns + width > most)
      break;
    bytes += next.bytes;
    columns += width;
  }
  return {text.substr(0, bytes), columns};
}

} // namespace

std::string one_line(std::string_view text) {
  return made_visible(text, false);
}

std::string clipped(std::string_view text, std::size_t most) {
  std::string line = one_line(text);
  if (fitting_start(line, most).first.size() == line.size())
    return line;
  return std::string(fitting_start(line, most - 1).first) + "…";
}

std::size_t display_width(std::string_view text) {
  return fitting_start(text, std::string_view::npos).second;
}

std::string counted(pull_count count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string first_few(const std::vector<std::string>& words, std::size_t most) {
  return some_of(std::span(words).first(std::min(words.size(), most)), words.size());
}

std::string some_of(std::span<const std::string> shown, std::size_t total) {
  const std::string list = fmt::to_string(fmt::join(shown, ", "));
  return total > shown.size() ? fmt::format("{} and {} more", list, with_commas(total - shown.size())) : list;
}

std::string yaml_word(const std::string& text) {
  if (std::ranges::all_of(text, [](unsigned char each) { return std::isalnum(each) != 0 || each == '_'; }))
    return text;
  return (std::ostringstream() << std::quoted(text)).str();
}

std::string for_terminal(std::string_view text) {
  return made_visible(text, true);
}

std::string with_commas(pull_count count) {
  std::string digits = std::to_string(count);
  for (std::size_t at = digits.size(); at > 3; at -= 3)
    digits.insert(at - 3, 1, ',');
  return digits;
}

} // namespace topcut
