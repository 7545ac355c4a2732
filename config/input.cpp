#include "config/input.hpp"

#include "text/unicode.hpp"

#include <topcut/error.hpp>
#include <topcut/limits.hpp>

#include <fmt/core.h>

#include <charconv>
#include <filesystem>
#include <fstream>

namespace topcut {
namespace {

void unify_line_ends(std::string& text) {
  std::size_t kept = std::min(text.find('\r'), text.size());
  bool after_return = false;
  for (const char letter : std::string_view(text).substr(kept)) {
    if (letter != '\n' || !after_return)
      text[kept++] = letter == '\r' ? '\n' : letter;
    after_return = letter == '\r';
  }
  text.resize(kept);
}

/// The start of the first line that is too long, found in strides of the limit.
std::optional<std::size_t> overlong_line(std::string_view text) {
  for (std::size_t start = 0; text.size() - start > limits::line_bytes;) {
    const std::size_t end = text.substr(start, limits::line_bytes + 1).rfind('\n');
    if (end == std::string_view::npos)
      return start;
    start += end + 1;
  }
  return std::nullopt;
}

} // namespace

std::string read_input(const std::string& path, std::size_t most_bytes) {
  std::error_code no_size;
  const auto size = std::filesystem::file_size(path, no_size);
  const auto check_size = [&](std::uintmax_t bytes) {
    if (bytes > most_bytes)
      throw error(fmt::format("{}: The file is larger than the limit of {} MiB.", path, most_bytes >> 20U));
  };
  std::string bytes;
  if (!no_size) {
    check_size(size);
    bytes.reserve(size);
  }
  std::ifstream file(path, std::ios::binary);
  std::string block(std::size_t{1} << 16U, '\0');
  while (file) {
    const auto got = static_cast<std::size_t>(file.read(block.data(), std::ssize(block)).gcount());
    check_size(bytes.size() + got);
    bytes.append(block, 0, got);
  }
  if (!file.eof())
    throw error(
        fmt::format("{}: The file cannot be read: {}.", path, std::generic_category().message(errno)));
  return bytes;
}

std::string plain_text(std::string bytes, const std::string& name) {
  if (constexpr std::string_view mark = "\xEF\xBB\xBF"; bytes.starts_with(mark))
    bytes.erase(0, mark.size());
  unify_line_ends(bytes);
  const auto line_at = [&](std::size_t offset) {
    return 1 + std::ranges::count(std::string_view(bytes).substr(0, offset), '\n');
  };
  if (const std::size_t valid = utf8_length(bytes); valid < bytes.size())
    throw error(fmt::format("{}:{}: This is not UTF-8 text. Save the file as UTF-8 (in a spreadsheet, as "
                            "\"CSV UTF-8\").",
                            name, line_at(valid)));
  if (const auto start = overlong_line(bytes))
    throw error(fmt::format("{}:{}: The line is longer than the limit of {} MiB.", name, line_at(*start),
                            limits::line_bytes >> 20U));
  return bytes;
}

} // namespace topcut
