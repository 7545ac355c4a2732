#include "tables/input.hpp"

#include "text/reading.hpp"
#include "text/unicode.hpp"

#include <topcut/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace topcut {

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

std::string decode(std::string& bytes, const std::string& name) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0"))
    throw error(
        name +
        ": This is a spreadsheet (.xlsx, .xls or .ods) or a zip archive. Save its sheet as \"CSV UTF-8\".");
  const bool is_utf8 = utf8_length(bytes) == bytes.size();
  std::string encoding = is_utf8 ? "" : convert_to_utf8(bytes);
  if (const std::size_t valid = is_utf8 ? bytes.size() : std::min(utf8_length(bytes), bytes.find("\uFFFD"));
      valid < bytes.size())
    throw error(fmt::format("{}:{}: This holds a NUL or another byte that is no text, so the file may be "
                            "compressed, binary or damaged. Save it as CSV or JSON in UTF-8.",
                            name, 1 + line_breaks(std::string_view(bytes).substr(0, valid))));
  bytes.erase(0, bytes.starts_with("\uFEFF") ? 3 : 0);
  return encoding;
}

} // namespace topcut
