#include "arms/json_text.hpp"
#include "stats/numbers.hpp"

#include <topcut/arms.hpp>

#include <fmt/core.h>

#include <cmath>

namespace topcut {
namespace {

void add_member(std::string& object, std::string_view name, const std::string& json) {
  const std::size_t end = object.rfind('}');
  const bool has_members = end != std::string::npos && object.find('"') < end;
  object.resize(has_members ? end : 0);
  object += fmt::format("{}{}:{}}}", has_members ? ',' : '{', json_string(name), json);
}

} // namespace

record& record::with(std::string_view name, double number) {
  add_member(extras, name, std::isfinite(number) ? fmt::format("{}", number) : "null");
  return *this;
}

record& record::with(std::string_view name, std::string_view text) {
  add_member(extras, name, json_string(text));
  return *this;
}

void pull_results::set(std::size_t index, const record& given) const {
  (*this)[index] = given.value;
  if (details_ == nullptr)
    return;
  if (given.cost) {
    details_->costs.resize(whole_size_, not_a_number);
    double& cost = details_->costs[first_ + index];
    cost = *given.cost + (std::isnan(cost) ? 0 : cost);
  }
  if (!given.extras.empty() || !details_->extras.empty()) {
    details_->extras.resize(whole_size_);
    details_->extras[first_ + index] = given.extras;
  }
}

pull_results pull_results::part(std::size_t first, std::size_t count) const {
  pull_results some(subspan(first, count), details_);
  some.whole_size_ = whole_size_;
  some.first_ = first_ + first;
  return some;
}

} // namespace topcut
