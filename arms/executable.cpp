#include "arms/executable.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <vector>

#include <unistd.h>

namespace topcut {
namespace {

bool is_executable(const std::filesystem::path& file) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0;
}

std::string why_missing(const std::string& program, const std::string& folder) {
  const std::string shown = std::filesystem::absolute(folder.empty() ? "." : folder).lexically_normal();
  if (const std::size_t space = program.find(' ');
      space != std::string::npos && find_executable(program.substr(0, space), folder))
    return fmt::format("There is no program `{}`, as a placeholder stays one word. To run whole command "
                       "lines, use: sh -c {{arm}}",
                       program);
  if (!program.contains('/'))
    return fmt::format(
        "The program `{0}` is not on PATH. Install it, or give its path, such as ./{0} for one in {1}.",
        program, shown);
  return fmt::format("`{}` is no executable file, seen from {}. Check its path, and run `chmod +x` on it.",
                     program, shown);
}

/// The words after a script's `#!`. As for the kernel, a carriage return is part of a word.
std::vector<std::string> interpreter_words(const std::filesystem::path& script) {
  std::array<char, 256> start{};
  std::ifstream(script).get(start.data(), start.size());
  std::string line = start.data();
  std::vector<std::string> words;
  if (!line.starts_with("#!"))
    return words;
  for (std::size_t end = 2, first = 0; (first = line.find_first_not_of(" \t", end)) != std::string::npos;) {
    end = line.find_first_of(" \t", first);
    words.push_back(line.substr(first, end - first));
  }
  return words;
}

std::optional<std::string> missing_interpreter(const std::string& script, const std::string& folder) {
  const auto words = interpreter_words(std::filesystem::path(folder) / script);
  if (!words.empty() && !is_executable(std::filesystem::path(folder) / words[0]))
    return words[0];
  const bool by_name = words.size() == 2 && words[0].ends_with("/env") && !words[1].starts_with('-');
  return by_name && !find_executable(words[1], folder) ? std::optional(words[1]) : std::nullopt;
}

} // namespace

std::optional<std::string> find_executable(const std::string& program, const std::string& folder) {
  const std::filesystem::path start(folder);
  if (program.contains('/'))
    return is_executable(start / program) ? std::optional(program) : std::nullopt;
  const char* search_path = std::getenv("PATH");
  std::istringstream entries(search_path != nullptr ? search_path : "/bin:/usr/bin");
  for (std::string entry; std::getline(entries, entry, ':');)
    if (auto file = std::filesystem::path(entry) / program; is_executable(start / file))
      return file.string();
  return std::nullopt;
}

std::optional<std::string> why_not_runnable(const std::string& program, const std::string& folder) {
  const auto file = find_executable(program, folder);
  if (!file)
    return why_missing(program, folder);
  const auto interpreter = missing_interpreter(*file, folder);
  if (!interpreter)
    return std::nullopt;
  if (interpreter->ends_with('\r'))
    return fmt::format("The first line of `{0}` has a Windows line end, so its interpreter is not found. "
                       "Save it with Unix line ends, as `sed -i 's/\\r$//' {0}` does.",
                       *file);
  return fmt::format("The first line of `{}` names the interpreter `{}`, which is missing. Install it, or "
                     "correct that line.",
                     *file, *interpreter);
}

} // namespace topcut
