#include "arms/command_line.hpp"

#include "arms/bare_list.hpp"
#include "text/reading.hpp"

#include <topcut/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include <unistd.h>

namespace topcut {
namespace {

bool only_letters_and(std::string_view text, std::string_view marks) {
  return std::ranges::all_of(text, [&](unsigned char c) {
    return c >= 0x80 || std::isalnum(c) != 0 || marks.find(static_cast<char>(c)) != std::string_view::npos;
  });
}

bool looks_like_a_name(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
         only_letters_and(text, "_");
}

} // namespace

command_line::command_line(const std::vector<std::string>& words, const arms& candidates)
    : candidates_(candidates) {
  for (const std::string& word : words)
    words_.push_back(parse(word));
}

std::optional<command_line::piece> command_line::placeholder(const std::string& name) const {
  const roster* items = candidates_.items.get();
  if (name == "seed")
    return piece{piece::kind::seed, name};
  if (name == "arm")
    return piece{piece::kind::cell, name, candidates_.roster.get()};
  if (name == "item" && items != nullptr)
    return piece{piece::kind::cell, name, items};
  for (const roster* rows : {candidates_.roster.get(), items})
    if (rows != nullptr && rows->field(name))
      return piece{piece::kind::cell, name, rows, rows->field(name)};
  return std::nullopt;
}

std::vector<command_line::piece> command_line::parse(const std::string& word) const {
  std::vector<piece> pieces;
  std::size_t done = 0;
  const auto add_text = [&](std::size_t end) {
    if (end > done)
      pieces.push_back({.text = word.substr(done, end - done)});
  };
  for (std::size_t close = 0; (close = word.find('}', close)) != std::string::npos; ++close) {
    const std::size_t open = word.rfind('{', close);
    if (open == std::string::npos || open < done)
      continue;
    const std::string name = word.substr(open + 1, close - open - 1);
    const char before = open > done ? word[open - 1] : ' ';
    if (before == '{' && word[close + 1] == '}' && looks_like_a_name(name)) {
      add_text(open - 1);
      pieces.push_back({.text = '{' + name + '}'});
      done = ++close + 1;
    } else if (auto known = placeholder(name)) {
      add_text(open);
      pieces.push_back(std::move(*known));
      done = close + 1;
    } else if (looks_like_a_name(name) && before != '$') {
      auto names = candidates_.roster->fields;
      names.insert(names.begin(), {"arm", "seed"});
      if (candidates_.items) {
        names.emplace_back("item");
        names.insert(names.end(), candidates_.items->fields.begin(), candidates_.items->fields.end());
      }
      throw error("pull",
                  fmt::format("The command has the placeholder {{{0}}}, but only these are known: {1}. For "
                              "the plain text {{{0}}}, write {{{{{0}}}}}.",
                              name, fmt::join(names, ", ")));
    }
  }
  add_text(word.size());
  return pieces;
}

std::vector<std::string> command_line::fill(const pull& which) const {
  std::vector<std::string> filled(words_.size());
  for (std::size_t i = 0; i < words_.size(); ++i)
    for (const piece& part : words_[i])
      if (part.type == piece::kind::cell)
        filled[i] += part.cell(part.rows == candidates_.roster.get() ? which.arm : which.item);
      else
        filled[i] += part.type == piece::kind::seed ? std::to_string(which.seed) : part.text;
  return filled;
}

bool command_line::is_shell_script(std::size_t word) const {
  const auto text = [&](std::size_t i) { return words_[i].size() == 1 ? words_[i][0].text : ""; };
  if (word < 2 || !text(word - 1).starts_with('-') || !text(word - 1).ends_with('c'))
    return false;
  for (std::size_t i = 0; i + 1 < word; ++i)
    for (const char* shell : {"sh", "bash", "dash", "ksh", "zsh"})
      if (std::filesystem::path(text(i)).filename() == shell)
        return true;
  return false;
}

void command_line::check_shell_scripts() const {
  for (std::size_t word = 0; word < words_.size(); ++word)
    for (const piece& part : words_[word]) {
      // A script that is one placeholder and nothing else is meant to be code.
      if (part.type != piece::kind::cell || words_[word].size() == 1 || !is_shell_script(word))
        continue;
      for (std::size_t row = 0; row < part.rows->size(); ++row)
        if (!only_letters_and(part.cell(row), " _-+.,:=/@%"))
          throw error("pull",
                      fmt::format("{{{0}}} stands inside a shell script, which would read {1} as code. Pass "
                                  "it as an argument: sh -c '... \"$1\" ...' _ {{{0}}}",
                                  part.text, quoted_excerpt(part.cell(row))));
    }
}

void command_line::check_use() const {
  check_shell_scripts();
  const auto uses = [&](const auto& test) {
    return std::ranges::any_of(words_, [&](const auto& word) { return std::ranges::any_of(word, test); });
  };
  const roster* arms = candidates_.roster.get();
  const roster* items = candidates_.items.get();
  if (arms->size() > 1 && !uses([&](const piece& part) { return part.rows == arms; }))
    throw error("pull", "The command is the same for every arm. Put {arm}, or a field of the arms, into it.");
  if (items != nullptr && items->size() > 1 &&
      !uses([&](const piece& part) { return part.rows == items || part.type == piece::kind::seed; }))
    throw error("pull",
                "The command is the same for every item. Put {item}, or a field of the items, into it.");
  for (const auto& [rows, noun] : {std::pair(arms, "arm"), std::pair(items, "item")})
    if (!uses([own = rows](const piece& part) { return part.rows == own && part.field; }))
      refuse_bare_list(rows, noun);
}

std::string shell_line(std::span<const std::string> words) {
  std::string line;
  for (const std::string& word : words) {
    line += line.empty() ? "" : " ";
    if (!word.empty() && only_letters_and(word, "_-+.,:=/@%")) {
      line += word;
      continue;
    }
    line += '\'';
    for (const char c : word)
      line += c == '\'' ? std::string("'\\''") : std::string(1, c);
    line += '\'';
  }
  return line;
}

bool can_run(const std::string& program, const std::string& folder) {
  const auto runs_from = [&](const std::string& place) {
    const auto path = std::filesystem::path(folder) / place / program;
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
  };
  if (program.find('/') != std::string::npos)
    return runs_from("");
  const char* search_path = std::getenv("PATH");
  std::istringstream places(search_path != nullptr ? search_path : "/bin:/usr/bin");
  for (std::string place; std::getline(places, place, ':');)
    if (runs_from(place))
      return true;
  return false;
}

} // namespace topcut
