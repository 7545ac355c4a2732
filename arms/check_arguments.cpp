#include "arms/check_arguments.hpp"

#include "text/reading.hpp"

#include <topcut/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include <unistd.h>

namespace topcut {
namespace {

using line_piece = command_line::piece;

bool is_shell_script(std::span<const command_line::word> words, std::size_t position) {
  const auto text = [&](std::size_t i) { return words[i].size() == 1 ? words[i][0].text : ""; };
  if (position < 2 || !text(position - 1).starts_with('-') || !text(position - 1).ends_with('c'))
    return false;
  for (std::size_t i = 0; i + 1 < position; ++i)
    for (const char* shell : {"sh", "bash", "dash", "ksh", "zsh"})
      if (std::filesystem::path(text(i)).filename() == shell)
        return true;
  return false;
}

/// The first row whose cell passes `test`.
template <class Test>
std::optional<std::size_t> row_where(const line_piece& part, Test test) {
  for (std::size_t row = 0; part.rows != nullptr && row < part.rows->size(); ++row)
    if (test(part.cell(row)))
      return row;
  return std::nullopt;
}

void check_shell_script(const command_line::word& script, const std::string& key) {
  // A script that is one placeholder and nothing else is meant to be code.
  if (script.size() == 1)
    return;
  for (const line_piece& part : script)
    if (const auto row = row_where(part, std::not_fn(is_plain_to_shell)))
      throw error(key, fmt::format("{{{0}}} stands inside a shell script, which would read {1} as code. Pass "
                                   "it as an argument: sh -c '... \"$1\" ...' _ {{{0}}}",
                                   part.text, quoted_excerpt(part.cell(*row))));
}

/// The most bytes that some pieces can fill, and the cell that adds most to them.
struct longest_filling {
  std::size_t bytes = 0;
  const line_piece* part = nullptr;
  std::size_t row = 0;

  void add_longest_row(std::span<const line_piece> pieces, const roster& rows) {
    std::vector<const line_piece*> cells;
    for (const line_piece& each : pieces)
      if (each.rows == &rows)
        cells.push_back(&each);
    std::pair<std::size_t, std::size_t> longest; // Its bytes, and the row.
    for (std::size_t each = 0; !cells.empty() && each < rows.size(); ++each) {
      std::size_t sum = 0;
      for (const line_piece* cell : cells)
        sum += cell->cell(each).size();
      longest = sum > longest.first ? std::pair(sum, each) : longest;
    }
    bytes += longest.first;
    for (const line_piece* cell : cells)
      if (part == nullptr || cell->cell(longest.second).size() > part->cell(row).size()) {
        part = cell;
        row = longest.second;
      }
  }
};

longest_filling longest_filling_of(std::span<const line_piece> pieces, const arms& candidates) {
  constexpr std::size_t most_digits = 10;
  longest_filling longest;
  for (const line_piece& part : pieces)
    if (part.type != line_piece::kind::cell)
      longest.bytes += part.type == line_piece::kind::text ? part.text.size() : most_digits;
  longest.add_longest_row(pieces, *candidates.roster);
  if (candidates.items)
    longest.add_longest_row(pieces, *candidates.items);
  return longest;
}

/// The room for the text of some arguments, after the environment, the pointers and the program's path.
std::size_t room_for_arguments(std::size_t count) {
  constexpr std::size_t each = sizeof(char*) + 1;
  constexpr std::size_t kernel_ceiling = std::size_t{6} << 20U;
  std::size_t used = 4096 + count * each;
  for (char** variable = environ; *variable != nullptr; ++variable)
    used += std::strlen(*variable) + each;
  const auto room = std::min(kernel_ceiling, static_cast<std::size_t>(sysconf(_SC_ARG_MAX)));
  return room - std::min(room, used);
}

std::string describe_cell(const line_piece& part, std::size_t row, const arms& candidates) {
  return fmt::format("The {} of the {} {}", part.field ? fmt::format("field `{}`", part.text) : "name",
                     part.rows == candidates.roster.get() ? "arm" : "item",
                     quoted_excerpt(part.rows->names[row]));
}

} // namespace

void check_shell_scripts(const command_line& line) {
  for (std::size_t position = 0; position < line.words().size(); ++position)
    if (is_shell_script(line.words(), position))
      check_shell_script(line.words()[position], line.key());
}

void check_arguments(const command_line& line, const arms& candidates, std::string_view way_out) {
  const auto check_length = [&](std::span<const line_piece> pieces, std::size_t limit, const char* what) {
    if (const auto longest = longest_filling_of(pieces, candidates); longest.bytes >= limit)
      throw error(line.key(),
                  fmt::format("{} makes {} of {} bytes, but the system's limit is {} KiB. {}",
                              longest.part != nullptr ? describe_cell(*longest.part, longest.row, candidates)
                                                      : "The command",
                              what, longest.bytes, limit >> 10U, way_out));
  };
  command_line::word whole;
  for (const command_line::word& word : line.words()) {
    check_length(word, 32 * static_cast<std::size_t>(sysconf(_SC_PAGESIZE)), "an argument");
    whole.append_range(word);
  }
  check_length(whole, room_for_arguments(line.words().size()), "a command line");
  const auto has_nul = [](const std::string& text) { return text.contains('\0'); };
  for (const line_piece& part : whole)
    if (const auto row = row_where(part, has_nul))
      throw error(line.key(), fmt::format("{} holds a NUL character, which no argument can. {}",
                                          describe_cell(part, *row, candidates), way_out));
}

} // namespace topcut
