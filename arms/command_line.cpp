#include "arms/command_line.hpp"

#include <topcut/error.hpp>

#include <boost/algorithm/string/trim_all.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

namespace topcut {
namespace {

bool only_letters_and(std::string_view text, std::string_view marks) {
  return std::ranges::all_of(text, [&](unsigned char c) {
    return c >= 0x80 || std::isalnum(c) != 0 || marks.contains(static_cast<char>(c));
  });
}

bool looks_like_a_name(std::string_view text, std::string_view marks = "_") {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 && text[0] != ' ' &&
         only_letters_and(text, marks);
}

/// The field whose name is `name` once each run of spaces in it is one space.
std::optional<std::size_t> field_spelt(const roster& rows, const std::string& name) {
  if (const auto exact = rows.field(name); exact || !name.contains(' '))
    return exact;
  roster spaced{.fields = rows.fields};
  for (std::string& field : spaced.fields)
    boost::trim_fill(field, " ");
  return spaced.field(name);
}

} // namespace

command_line::command_line(const std::vector<std::string>& words, const arms& candidates, std::string key)
    : candidates_(candidates), key_(std::move(key)) {
  for (std::span<const std::string> rest = words; !rest.empty();)
    words_.push_back(parse(take_word(rest)));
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
    if (const auto field = rows != nullptr ? field_spelt(*rows, name) : std::nullopt)
      return piece{piece::kind::cell, name, rows, field};
  return name == "slot" ? std::optional(piece{piece::kind::slot, name}) : std::nullopt;
}

/// The next word, joined with those after it where splitting the command cut a placeholder at its spaces.
std::string command_line::take_word(std::span<const std::string>& words) {
  constexpr std::size_t most_words_in_a_name = 64;
  std::string text = words.front();
  words = words.subspan(1);
  for (;;) {
    const std::size_t open = text.find_last_of("{}");
    if (open == std::string::npos || text[open] != '{')
      return text;
    const auto near = words.first(std::min(words.size(), most_words_in_a_name));
    const auto last = std::ranges::find_if(
        near, [](const std::string& each) { return each.find_first_of("{}") != std::string::npos; });
    if (last == near.end())
      return text;
    std::string joined = fmt::format("{} {}", text, fmt::join(near.begin(), last + 1, " "));
    const std::size_t close = joined.find_first_of("{}", open + 1);
    const std::string name = joined.substr(open + 1, close - open - 1);
    if (joined[close] == '}' && !placeholder(name) && looks_like_a_name(name, "_ "))
      cut_name_ = name;
    if (joined[close] != '}' || !placeholder(name))
      return text;
    text = std::move(joined);
    words = words.subspan(static_cast<std::size_t>(last - near.begin()) + 1);
  }
}

command_line::word command_line::parse(const std::string& text) const {
  word pieces;
  std::size_t done = 0;
  const auto add_text = [&](std::size_t end) {
    if (end > done)
      pieces.push_back({.text = text.substr(done, end - done)});
  };
  for (std::size_t close = 0; (close = text.find('}', close)) != std::string::npos; ++close) {
    const std::size_t open = text.find_last_of("{}", close - 1);
    if (open == std::string::npos || open < done || text[open] != '{' || open > close)
      continue;
    const std::string name = text.substr(open + 1, close - open - 1);
    const char before = open > done ? text[open - 1] : ' ';
    auto known = placeholder(name);
    if (before == '{' && text[close + 1] == '}' && (known || looks_like_a_name(name))) {
      add_text(open - 1);
      pieces.push_back({.text = '{' + name + '}'});
      done = ++close + 1;
    } else if (known && (before != '$' || known->type != piece::kind::slot)) {
      add_text(open);
      pieces.push_back(std::move(*known));
      done = close + 1;
    } else if (looks_like_a_name(name) && before != '$') {
      refuse_unknown(name, fmt::format("For the plain text {{{0}}}, write {{{{{0}}}}}.", name));
    }
  }
  add_text(text.size());
  return pieces;
}

void command_line::check_cut_names() const {
  if (cut_name_)
    refuse_unknown(*cut_name_, "For plain text, put it in quotes.");
}

void command_line::refuse_unknown(const std::string& name, const std::string& advice) const {
  auto names = candidates_.roster->fields;
  names.insert(names.begin(), {"arm", "seed"});
  if (candidates_.items) {
    names.emplace_back("item");
    names.append_range(candidates_.items->fields);
  }
  throw error(key_,
              fmt::format("The command has the placeholder {{{}}}, but only these are known: {}, slot. {}",
                          name, fmt::join(names, ", "), advice));
}

std::vector<std::string> command_line::fill(const pull& which, std::size_t slot) const {
  std::vector<std::string> filled(words_.size());
  for (std::size_t i = 0; i < words_.size(); ++i)
    for (const piece& part : words_[i])
      if (part.type == piece::kind::cell)
        filled[i] += part.cell(part.rows == candidates_.roster.get() ? which.arm : which.item);
      else if (part.type == piece::kind::text)
        filled[i] += part.text;
      else
        filled[i] += std::to_string(part.type == piece::kind::seed ? which.seed : slot);
  return filled;
}

const command_line::piece* command_line::find(const std::function<bool(const piece&)>& test) const {
  for (const word& pieces : words_)
    for (const piece& part : pieces)
      if (part.type != piece::kind::text && test(part))
        return &part;
  return nullptr;
}

std::vector<std::string> with_slot(std::vector<std::string> words, std::size_t slot) {
  constexpr std::string_view name = "{slot}";
  for (std::string& word : words)
    for (std::size_t at = 0; (at = word.find(name, at)) != std::string::npos; ++at)
      if (at == 0 || word[at - 1] != '$')
        word.replace(at, name.size(), std::to_string(slot));
  return words;
}

bool is_plain_to_shell(std::string_view text) {
  return only_letters_and(text, " _-+.,:=/@%");
}

std::string shell_line(std::span<const std::string> words) {
  std::string line;
  for (const std::string& word : words) {
    line += line.empty() ? "" : " ";
    if (!word.empty() && is_plain_to_shell(word) && !word.contains(' ')) {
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

} // namespace topcut
