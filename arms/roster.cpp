#include "arms/json_text.hpp"
#include "text/reading.hpp"

#include <topcut/arms.hpp>
#include <topcut/error.hpp>
#include <topcut/limits.hpp>

#include <fmt/core.h>

namespace topcut {
namespace {

/// YAML's other spellings of true, false and null stay as written in the cell, which a command gets.
std::string json_spelling(const std::string& text) {
  if (text.empty() || text == "~")
    return "null";
  return text.find_first_of("TFN") == 0 ? lowered(text) : text;
}

} // namespace

std::string roster::cell_json(std::size_t row, std::size_t field) const {
  const std::string& text = cell(row, field);
  const cell_type type = types.empty() ? cell_type::untyped : types[row * fields.size() + field];
  if (type == cell_type::json)
    return json_spelling(text);
  return type == cell_type::untyped && is_json_number(text) ? text : json_string(text);
}

std::optional<std::size_t> roster::field(std::string_view name) const {
  for (std::size_t i = 0; i < fields.size(); ++i)
    if (same_word(fields[i], name))
      return i;
  return std::nullopt;
}

std::shared_ptr<const roster> numbered(std::size_t count) {
  if (count > limits::arms)
    throw error(fmt::format("{} rows are more than the limit of {}.", count, limits::arms));
  std::vector<std::string> names(count);
  for (std::size_t i = 0; i < count; ++i)
    names[i] = std::to_string(i);
  return named(std::move(names));
}

std::shared_ptr<const roster> named(std::vector<std::string> names) {
  return std::make_shared<const roster>(roster{.names = std::move(names)});
}

} // namespace topcut
