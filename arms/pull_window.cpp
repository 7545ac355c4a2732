#include "arms/pull_window.hpp"

#include "arms/pull_log.hpp"
#include "stats/numbers.hpp"

#include <utility>

namespace topcut {

std::size_t pull_window::extend(std::size_t count) {
  size += count;
  if (size > pulls.size()) {
    pulls.resize(size);
    numbers.resize(size);
    values.resize(size);
  }
  return size - count;
}

record pull_window::at(std::size_t position) const {
  return record_at(values, details.costs, details.extras, position);
}

void pull_window::set(std::size_t position, record given) {
  values[position] = given.value;
  if (given.cost || !details.costs.empty()) {
    details.costs.resize(size, not_a_number);
    details.costs[position] = given.cost.value_or(not_a_number);
  }
  if (!given.extras.empty() || !details.extras.empty()) {
    details.extras.resize(size);
    details.extras[position] = std::move(given.extras);
  }
}

double pull_request::cost() const {
  return window.details.costs.empty() ? 0 : total_cost(std::span(window.details.costs).subspan(first, size));
}

void pull_request::set_details(pull_details given) const {
  if (given.costs.empty() && given.extras.empty() && !window.has_details())
    return;
  for (std::size_t i = 0; i < size; ++i)
    window.set(first + i, record_at(values(), given.costs, given.extras, i));
}

void pull_request::add_to(pull_log& log) const {
  const bool has_details = window.has_details();
  for (std::size_t i = first; i < end(); ++i)
    if (has_details)
      log.add(window.arm(i), window.numbers[i], window.at(i));
    else
      log.add(window.arm(i), window.numbers[i], window.values[i]);
}

} // namespace topcut
