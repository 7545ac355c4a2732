#include "config/setting.hpp"

#include "text/nearest.hpp"
#include "text/reading.hpp"

#include <topcut/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace topcut {

std::string suggestion_or_list(std::string_view key, const std::vector<std::string>& keys) {
  const std::string close = suggestion(key, keys);
  return close.empty() ? fmt::format(" The keys are: {}.", fmt::join(keys, ", ")) : close;
}

const setting* setting::find(std::string_view name) const {
  const auto entries = children();
  const auto entry = std::ranges::find(entries, name, &setting::key);
  return is_map() && entry != entries.end() ? &*entry : nullptr;
}

const setting& setting::need(std::string_view name, std::string_view example) const {
  const setting* entry = find(name);
  if (entry == nullptr)
    fail(fmt::format("`{0}` needs `{1}`. Add it, such as `{1}: {2}`.", key, name, example));
  return *entry;
}

void setting::allow(const std::vector<std::string>& keys) const {
  if (!is_map())
    refuse(fmt::format("Give a map, whose keys can be: {}.", fmt::join(keys, ", ")));
  for (const setting& entry : children())
    if (!std::ranges::contains(keys, entry.key))
      entry.fail(fmt::format("There is no key `{}`{}.{}", entry.key,
                             key.empty() ? "" : " under `" + key + '`', suggestion_or_list(entry.key, keys)));
}

std::string setting::place() const {
  return source->has_lines ? fmt::format("{}:{}", source->name, line) : source->name;
}

void setting::fail(std::string_view message) const {
  throw error(fmt::format("{}: {}", place(), message));
}

void setting::refuse(std::string_view remedy) const {
  const std::string value = is_map()       ? "a map"
                            : is_list()    ? "a list"
                            : text.empty() ? "empty"
                                           : quoted_excerpt(text);
  fail(fmt::format("`{}` is {}. {}", key, value, remedy));
}

const std::string& setting::word() const {
  if (!is_text())
    refuse("Give a single value, in quotes if it holds brackets, braces or a colon.");
  return text;
}

double setting::number() const {
  const auto value = parse_number(text);
  if (!value)
    refuse("Give a number, such as 0.5.");
  return *value;
}

double setting::share() const {
  // Shifting the exponent rounds once, so that 99.9% is the same number as 0.999.
  const auto value = parse_number(
      text.ends_with('%') ? std::string(trimmed(text.substr(0, text.size() - 1))) + "e-2" : text);
  if (!value)
    refuse("Give a number with a decimal point, or a percentage.");
  return *value;
}

std::uint64_t setting::count(std::uint64_t least, std::uint64_t most) const {
  const auto value = parse_count(text);
  if (!value)
    refuse("Give a whole number that is not negative and is below 2^64, written like 20000 or 2e4.");
  if (*value < least || *value > most)
    refuse(fmt::format("Choose a number from {} to the limit of {}.", least, most));
  return *value;
}

bool setting::boolean() const {
  const std::string lower = lowered(text);
  if (lower == "true" || lower == "yes" || lower == "on")
    return true;
  if (lower != "false" && lower != "no" && lower != "off")
    refuse("Choose true or false.");
  return false;
}

std::size_t setting::choice(const std::vector<std::string>& words) const {
  std::string spelling = lowered(text);
  std::ranges::replace(spelling, '-', '_');
  const auto chosen = std::ranges::find(words, spelling);
  if (chosen == words.end())
    refuse(fmt::format("Choose one of: {}.", fmt::join(words, ", ")));
  return static_cast<std::size_t>(chosen - words.begin());
}

std::string setting::path() const {
  if (!is_text() || text.empty())
    refuse("Give the path of a file.");
  std::string whole = std::filesystem::path(source->folder) / text;
  if (std::error_code unknown; !std::filesystem::exists(whole, unknown))
    refuse(fmt::format("There is no such file in {}. Correct the path.", folder()));
  return whole;
}

std::string setting::folder() const {
  std::error_code failure;
  const auto whole = std::filesystem::canonical(source->folder.empty() ? "." : source->folder, failure);
  if (failure)
    fail(fmt::format("Its folder cannot be found: {}.", failure.message()));
  return whole;
}

} // namespace topcut
