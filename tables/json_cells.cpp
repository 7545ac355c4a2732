#include "tables/cells.hpp"
#include "text/display.hpp"
#include "text/reading.hpp"

#include <topcut/error.hpp>
#include <topcut/limits.hpp>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <istream>
#include <map>
#include <utility>

namespace topcut {
namespace {

bool names_json_lines(const std::string& name) {
  return lowered(name).ends_with(".jsonl") || lowered(name).ends_with(".ndjson");
}

/// JSON without its line breaks and indentation, neither of which can be within a string.
std::string on_one_line(std::string_view json) {
  std::string line;
  bool indenting = false;
  for (const char letter : json) {
    indenting = letter == '\n' || letter == '\r' || (indenting && (letter == ' ' || letter == '\t'));
    if (!indenting)
      line += letter;
  }
  return line;
}

/// Takes the parser's events. It is the parser's input too, so that it knows lines and values as written.
class json_cutter final : public nlohmann::json_sax<nlohmann::json>, private std::streambuf {
public:
  json_cutter(std::string_view text, std::string name) : text_(text), name_(std::move(name)) {
    auto* const start = const_cast<char*>(text.data()); // It is only read.
    setg(start, start, start + text.size());
    cells_.rows.emplace_back();
  }

  table_cells cut() {
    std::istream input(this);
    while (text_.find_first_not_of(" \t\r\n", position()) != std::string_view::npos)
      nlohmann::json::sax_parse(input, this, nlohmann::json::input_format_t::json, false);
    if (cells_.rows.size() == 1)
      fail("There are no JSON objects. Give one for each row.");
    if (cells_.rows.size() == 2 && !has_array_ && !nested_key_.empty() && !names_json_lines(name_))
      throw error(fmt::format(
          "{0}: This JSON is one object, but a table is an array of objects, or an object on each "
          "line. If {1} holds the rows, take it out with: jq '.{1}'",
          name_, quoted_excerpt(nested_key_)));
    row_.assign(columns_.size(), {});
    for (const auto& [name, column] : columns_)
      row_[column] = {name, true};
    cells_.rows.front() = add_row(cells_.rows[1].line);
    return std::move(cells_);
  }

  bool null() override { return take("", false); }
  bool boolean(bool value) override { return take(value ? "true" : "false", false); }
  bool number_integer(number_integer_t value) override { return take(std::to_string(value), false); }
  bool number_unsigned(number_unsigned_t value) override { return take(std::to_string(value), false); }
  bool string(string_t& value) override { return take(std::move(value), true); }
  bool binary(binary_t& /*value*/) override { return false; }

  bool number_float(number_float_t /*value*/, const string_t& digits) override {
    std::string text = digits;
    std::ranges::replace(text, ',', '.'); // The parser has put in the locale's decimal mark.
    return take(std::move(text), false);
  }

  bool start_object(std::size_t /*size*/) override {
    if (depth_ == 0)
      row_line_ = line();
    return descend();
  }

  bool end_object() override {
    if (depth_ == 1)
      cells_.rows.push_back(add_row(row_line_));
    if (cells_.rows.size() > limits::table_rows + 1 ||
        (cells_.rows.size() - 1) * columns_.size() > limits::table_cells)
      fail(fmt::format("The table is past the limit of {} rows or {} cells.", limits::table_rows,
                       limits::table_cells));
    return ascend();
  }

  bool start_array(std::size_t /*size*/) override {
    if (depth_ > 0)
      return descend();
    if (std::exchange(in_array_, true))
      take("", false);
    return has_array_ = true;
  }

  bool end_array() override {
    in_array_ = in_array_ && depth_ > 0;
    return depth_ == 0 || ascend();
  }

  bool key(string_t& name) override {
    if (depth_ > 1)
      return true;
    key_ = trimmed(name);
    if (key_.empty() || key_.size() > limits::key_bytes)
      fail(
          fmt::format("A key is empty, or longer than the limit of {} bytes. Rename it.", limits::key_bytes));
    column_ = columns_.try_emplace(key_, columns_.size()).first->second;
    if (columns_.size() > limits::arms)
      fail(fmt::format("The objects have more keys than the limit of {}.", limits::arms));
    row_.resize(std::max(row_.size(), column_ + 1));
    if (std::exchange(row_[column_].given, true))
      fail(fmt::format("The key {} is given twice in one object. Remove one.", quoted_excerpt(key_)));
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& failure) override {
    const std::string_view reason = failure.what();
    const std::size_t start = reason.contains(" - ") ? reason.find(" - ") + 3 : reason.find("] ") + 2;
    fail(fmt::format(
        "This is not valid JSON: {}. JSON has double quotes, no comments, and null in place of NaN.",
        clipped(reason.substr(start), 160)));
  }

private:
  struct member {
    std::string text{};
    bool is_string = false;
    bool given = false;
  };

  std::size_t position() const { return static_cast<std::size_t>(gptr() - eback()); }

  /// The line of the last character that was read.
  std::uint32_t line() {
    const std::size_t last = std::max(counted_ + 1, position()) - 1;
    line_ += static_cast<std::uint32_t>(line_breaks(text_.substr(counted_, last - counted_)));
    counted_ = last;
    return line_;
  }

  [[noreturn]] void fail(std::string_view message) {
    throw error(fmt::format("{}:{}: {}", name_, line(), message));
  }

  bool descend() {
    if (++depth_ > limits::json_depth)
      fail(fmt::format("The JSON is nested deeper than the limit of {} levels.", limits::json_depth));
    if (depth_ == 2) {
      nested_start_ = position() - 1;
      nested_key_ = key_;
    }
    return true;
  }

  bool ascend() {
    return --depth_ != 1 || take(on_one_line(text_.substr(nested_start_, position() - nested_start_)), false);
  }

  bool take(std::string text, bool is_string) {
    if (depth_ == 0)
      fail(R"(This JSON value is no object. Give each row as an object, such as {"arm": "a", "level": 1}.)");
    if (depth_ > 1)
      return true;
    if (text.size() > limits::line_bytes)
      fail(fmt::format("`{}` is longer than the limit of {} MiB.", key_, limits::line_bytes >> 20U));
    if (text.contains('\0'))
      fail(fmt::format("`{}` holds a NUL, which no program can be given. Remove it.", key_));
    row_[column_] = {std::move(text), is_string, true};
    return true;
  }

  table_cells::row add_row(std::uint32_t first_line) {
    const table_cells::row added{static_cast<std::uint32_t>(cells_.quoted.size()),
                                 static_cast<std::uint32_t>(row_.size()), first_line};
    for (const member& cell : row_)
      cells_.add(cell.text, cell.is_string);
    row_.clear();
    return added;
  }

  std::string_view text_;
  std::string name_;
  table_cells cells_;
  std::map<std::string, std::size_t> columns_;
  std::vector<member> row_;
  std::string key_;
  std::size_t column_ = 0;
  std::size_t depth_ = 0; ///< 1 among the members of a row.
  std::string nested_key_;
  std::size_t nested_start_ = 0;
  bool in_array_ = false; ///< Within an array of rows.
  bool has_array_ = false;
  std::size_t counted_ = 0; ///< How far lines have been counted.
  std::uint32_t line_ = 1;
  std::uint32_t row_line_ = 1;
};

} // namespace

bool is_json(std::string_view text, const std::string& name) {
  text = trimmed(text);
  const bool is_array = text.starts_with('[');
  return names_json_lines(name) || lowered(name).ends_with(".json") ||
         ((is_array || text.starts_with('{')) && trimmed(text.substr(1)).starts_with(is_array ? '{' : '"'));
}

table_cells cut_json(std::string_view text, const std::string& name) {
  return json_cutter(text, name).cut();
}

} // namespace topcut
