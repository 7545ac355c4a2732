#include "arms/pull_log.hpp"

#include "stats/numbers.hpp"

#include <nlohmann/json.hpp>

#include <cmath>
#include <unordered_map>

namespace topcut {
namespace {

nlohmann::json numeric_members(const std::string& extras) {
  auto numbers = nlohmann::json::object();
  if (const auto all = nlohmann::json::parse(extras, nullptr, false); all.is_object())
    for (const auto& [name, member] : all.items())
      if (member.is_number())
        numbers[name] = member;
  return numbers;
}

/// Appends to a column that stays empty for as long as no pull has an entry in it.
template <class Entry>
void append_column(std::vector<Entry>& column, std::size_t size, const std::vector<Entry>& more,
                   std::size_t more_size, const Entry& none) {
  if (column.empty() && more.empty())
    return;
  column.resize(size, none);
  column.append_range(more);
  column.resize(size + more_size, none);
}

} // namespace

void pull_log::add(arm_index arm, pull_count number, double value) {
  if (ranges.empty() || ranges.back().arm != arm || ranges.back().first + ranges.back().count != number)
    ranges.push_back({arm, 0, number});
  ++ranges.back().count;
  values.push_back(value);
  if (!costs.empty())
    costs.push_back(not_a_number);
  if (!extras.empty())
    extras.emplace_back();
}

void pull_log::add(arm_index arm, pull_count number, const record& given) {
  add(arm, number, given.value);
  if (given.cost) {
    costs.resize(values.size(), not_a_number);
    costs.back() = *given.cost;
  }
  if (!given.extras.empty()) {
    extras.resize(values.size());
    extras.back() = given.extras;
  }
}

void pull_log::append(const pull_log& other) {
  append_column(costs, values.size(), other.costs, other.values.size(), not_a_number);
  append_column(extras, values.size(), other.extras, other.values.size(), {});
  ranges.append_range(other.ranges);
  values.append_range(other.values);
}

record pull_log::at(std::size_t position) const {
  return record_at(values, costs, extras, position);
}

record record_at(std::span<const double> values, std::span<const double> costs,
                 std::span<const std::string> extras, std::size_t position) {
  record given{values[position]};
  if (!costs.empty() && !std::isnan(costs[position]))
    given.cost = costs[position];
  if (!extras.empty())
    given.extras = extras[position];
  return given;
}

std::string only_numbers(const std::string& extras) {
  if (extras.empty())
    return {};
  const auto numbers = numeric_members(extras);
  return numbers.empty() ? "" : numbers.dump();
}

arm_details details_of(arm_index arm, const record& given) {
  arm_details details{.arm = arm};
  if (given.cost)
    details.cost = {1, *given.cost};
  if (given.extras.empty())
    return details;
  const auto numbers = numeric_members(given.extras);
  for (const auto& [name, number] : numbers.items())
    details.extras[name] = {1, number.get<double>()};
  return details;
}

void merge_by_arm(std::vector<arm_details>& details) {
  std::vector<arm_details> merged;
  std::unordered_map<arm_index, std::size_t> positions;
  for (arm_details& each : details) {
    const auto [position, is_new] = positions.emplace(each.arm, merged.size());
    if (is_new) {
      merged.push_back(std::move(each));
      continue;
    }
    arm_details& sum = merged[position->second];
    sum.cost.merge(each.cost);
    sum.seconds.merge(each.seconds);
    for (const auto& [name, numbers] : each.extras)
      sum.extras[name].merge(numbers);
  }
  details = std::move(merged);
}

void add_details(std::vector<arm_details>& details, arm_details entry) {
  if (details.size() == details.capacity()) {
    merge_by_arm(details);
    details.reserve(2 * details.size() + 64);
  }
  details.push_back(std::move(entry));
}

void add_costs(std::vector<arm_details>& details, const pull_log& log) {
  if (log.costs.empty())
    return;
  auto cost = log.costs.begin();
  for (const batch& range : log.ranges)
    for (pull_count done = 0; done < range.count; ++done, ++cost)
      if (!std::isnan(*cost))
        add_details(details, {range.arm, {1, *cost}});
}

double total_cost(std::span<const double> costs) {
  double total = 0;
  for (const double cost : costs)
    total += std::isnan(cost) ? 0 : cost;
  return total;
}

} // namespace topcut
