#include "arms/record.hpp"

#include "arms/json_text.hpp"
#include "stats/numbers.hpp"
#include "text/reading.hpp"

#include <topcut/limits.hpp>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace topcut {
namespace {

void add_member(std::string& object, std::string_view name, const std::string& json) {
  const std::size_t end = object.rfind('}');
  const bool has_members = end != std::string::npos && object.find('"') < end;
  object.resize(has_members ? end : 0);
  object += fmt::format("{}{}:{}}}", has_members ? ',' : '{', json_string(name), json);
}

nlohmann::json parse_record(std::string_view text) {
  if (text.size() > limits::record_bytes)
    throw bad_record(fmt::format("its record has {} bytes, and the limit is {} MiB. Write long text to a "
                                 "file, and give the file's name as an extra.",
                                 text.size(), limits::record_bytes >> 20U));
  return parse_lenient_json(text);
}

[[noreturn]] void refuse_cost(std::string_view shown) {
  throw bad_record(fmt::format("its `cost` is {}. Give a number from 0 to {}, or leave it out.",
                               quoted_excerpt(shown), limits::magnitude));
}

/// Extras in the one form that is stored.
std::string checked_extras(const std::string& text) {
  if (text.empty())
    return text;
  const auto extras = parse_record(text);
  if (!extras.is_object() || extras.contains("value") || extras.contains("cost"))
    throw bad_record(fmt::format("its extras are {}. Give a JSON object without `value` and `cost`.",
                                 quoted_excerpt(text)));
  return extras.empty() ? "" : extras.dump();
}

double value_in(const nlohmann::json& given) {
  if (given.is_boolean())
    return given.get<bool>() ? 1 : 0;
  return given.is_number() ? given.get<double>() : not_a_number;
}

} // namespace

std::optional<record> record_in(nlohmann::json given) {
  if (given.is_number() || given.is_boolean() || given.is_null())
    return record{value_in(given)};
  if (!given.is_object())
    return std::nullopt;
  record read{value_in(given["value"])};
  if (const auto& cost = given["cost"]; cost.is_number())
    read.cost = cost.get<double>();
  else if (!cost.is_null())
    refuse_cost(cost.is_string() ? cost.get<std::string>() : cost.dump());
  given.erase("value");
  given.erase("cost");
  read.extras = given.empty() ? "" : given.dump();
  return read;
}

std::optional<record> read_record(std::string_view text) {
  text = trimmed(text);
  if (const auto value = parse_number(text))
    return record{*value};
  const bool is_object = text.starts_with('{') && text.ends_with('}');
  if (!is_object && text.find_first_of("{[\" ") != std::string_view::npos)
    return std::nullopt;
  return record_in(is_object ? parse_record(text) : parse_lenient_json(text));
}

record& record::with(std::string_view name, double number) {
  add_member(extras, name, std::isfinite(number) ? fmt::format("{}", number) : "null");
  return *this;
}

record& record::with(std::string_view name, std::string_view text) {
  add_member(extras, name, json_string(text));
  return *this;
}

void pull_results::set(std::size_t index, const record& given) const {
  const bool has_cost = given.cost && !std::isnan(*given.cost);
  if (has_cost && (*given.cost < 0 || *given.cost > limits::magnitude))
    refuse_cost(fmt::format("{}", *given.cost));
  std::string extras = checked_extras(given.extras);
  (*this)[index] = given.value;
  if (details_ == nullptr)
    return;
  if (has_cost) {
    details_->costs.resize(whole_size_, not_a_number);
    double& cost = details_->costs[first_ + index];
    cost = *given.cost + (std::isnan(cost) ? 0 : cost);
  }
  if (!extras.empty() || !details_->extras.empty()) {
    details_->extras.resize(whole_size_);
    details_->extras[first_ + index] = std::move(extras);
  }
}

pull_results pull_results::part(std::size_t first, std::size_t count) const {
  pull_results some(subspan(first, count), details_);
  some.whole_size_ = whole_size_;
  some.first_ = first_ + first;
  return some;
}

} // namespace topcut
