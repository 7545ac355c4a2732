#include "store/stored_run.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

namespace topcut {

std::vector<keyed_range> sorted_ranges(std::initializer_list<const keyed_pulls*> lists) {
  std::vector<keyed_range> ranges;
  for (const keyed_pulls* list : lists)
    for (std::size_t start = 0; const batch& range : list->log.ranges)
      ranges.push_back({range, std::exchange(start, start + range.count), list});
  std::ranges::sort(ranges, {},
                    [](const keyed_range& each) { return std::pair(each.range.arm, each.range.first); });
  return ranges;
}

void for_each_pull(const stored_run& run, const std::function<void(const stored_pull&)>& visit) {
  for (const auto& [range, start, owner] : sorted_ranges({&run.pulls, &run.reused}))
    for (std::size_t i = 0; i < range.count; ++i)
      visit({range.arm, range.first + i, owner->seeds[start + i],
             owner->items.empty() ? 0 : owner->items[start + i], owner == &run.reused,
             owner->log.at(start + i)});
}

std::vector<std::pair<std::string, std::string>> members_of(const std::string& extras) {
  std::vector<std::pair<std::string, std::string>> members;
  if (extras.empty())
    return members;
  const auto object = nlohmann::ordered_json::parse(extras, nullptr, false);
  if (object.is_object())
    for (const auto& [name, value] : object.items())
      members.emplace_back(name, value.is_string() ? value.get<std::string>()
                                 : value.is_null() ? ""
                                                   : value.dump());
  return members;
}

} // namespace topcut
