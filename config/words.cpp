#include "config/words.hpp"

#include "text/reading.hpp"

#include <fmt/core.h>

#include <utility>

namespace topcut {
namespace {

bool is_among(char letter, std::string_view letters) {
  return letters.contains(letter);
}

/// Moves the text up to the closing `quote` from `rest` to `word`.
void take_quoted(const setting& command, char quote, std::string_view& rest, std::string& word) {
  for (; !rest.starts_with(quote); rest.remove_prefix(1)) {
    if (rest.empty())
      command.refuse(fmt::format("Its quote {} is never closed. Close it, or put \\ before it.", quote));
    const bool escape = quote == '"' && rest.size() > 1 && rest[0] == '\\' && is_among(rest[1], "\"\\$`\n");
    rest.remove_prefix(escape ? 1 : 0);
    if (!escape || rest[0] != '\n')
      word += rest[0];
  }
  rest.remove_prefix(1);
}

[[noreturn]] void refuse_shell_syntax(const setting& command, std::string_view what) {
  command.refuse(
      fmt::format("No shell is started, so {} would not do what it does in one. Put the command in a "
                  "script, or write `sh -c '... \"$1\" ...' _ {{arm}}`. To pass it on as text, put "
                  "it in quotes.",
                  what));
}

std::vector<std::string> split_command(const setting& command) {
  std::vector<std::string> words;
  bool within_word = false;
  const auto word = [&]() -> std::string& {
    return std::exchange(within_word, true) ? words.back() : words.emplace_back();
  };
  for (std::string_view rest = command.text; !rest.empty();) {
    const char letter = rest.front();
    rest.remove_prefix(1);
    if (letter == '\n' && !words.empty() && !trimmed(rest).empty()) {
      refuse_shell_syntax(command, "a second line");
    } else if (is_among(letter, " \t\n")) {
      within_word = false;
    } else if (is_among(letter, "|&;<>()`")) {
      refuse_shell_syntax(command, fmt::format("\"{}\"", letter));
    } else if (is_among(letter, "'\"")) {
      take_quoted(command, letter, rest, word());
    } else if (letter == '\\' && !rest.empty()) {
      if (rest.front() != '\n')
        word() += rest.front();
      rest.remove_prefix(1);
    } else {
      word() += letter;
    }
  }
  return words;
}

} // namespace

std::vector<std::string> command_words(const setting& command) {
  if (command.is_map())
    command.refuse("Put the command in quotes.");
  std::vector<std::string> words = split_command(command);
  for (const setting& word : command.children())
    words.push_back(word.word());
  if (words.empty() || words.front().empty())
    command.refuse("Give a program and its arguments.");
  return words;
}

} // namespace topcut
