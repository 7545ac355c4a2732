#pragma once

// Users' text on its way out.

#include <topcut/tally.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace topcut {

/// Like `for_terminal`, with line breaks made visible too. The result is valid UTF-8.
std::string one_line(std::string_view text);

/// `one_line`, cut to `most` columns with an ellipsis.
std::string clipped(std::string_view text, std::size_t most);

/// The columns that valid UTF-8 takes on a terminal.
std::size_t display_width(std::string_view text);

/// "1 arm" or "1,200 arms".
std::string counted(pull_count count, std::string_view noun);

/// Such as "a, b, c and 9 more".
std::string first_few(const std::vector<std::string>& words, std::size_t most = 8);

/// The same from the words that are shown, which are some of `total`.
std::string some_of(std::span<const std::string> shown, std::size_t total);

/// `text` as a value within YAML's brackets or braces, in quotes if it needs them.
std::string yaml_word(const std::string& text);

} // namespace topcut
