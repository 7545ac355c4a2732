#include "arms/pull_index.hpp"

#include "arms/pull_log.hpp"

#include <algorithm>
#include <utility>

namespace topcut {

pull_index::pull_index(pull_log log) : log_(std::move(log)) {
  std::size_t offset = 0;
  for (const batch& each : std::exchange(log_.ranges, {})) {
    ranges_.push_back({each.arm, each.first, each.first + each.count, offset});
    offset += each.count;
  }
  std::ranges::sort(ranges_, {}, [](const range& each) { return std::pair(each.arm, each.first); });
}

auto pull_index::first_reaching(arm_index arm, pull_count number) const
    -> std::vector<range>::const_iterator {
  return std::ranges::upper_bound(ranges_, std::pair(arm, number), {},
                                  [](const range& each) { return std::pair(each.arm, each.end); });
}

std::optional<std::size_t> pull_index::position_of(arm_index arm, pull_count number) const {
  const auto holder = first_reaching(arm, number);
  if (holder == ranges_.end() || holder->arm != arm || holder->first > number)
    return std::nullopt;
  return holder->offset + number - holder->first;
}

std::optional<double> pull_index::find(arm_index arm, pull_count number) const {
  const auto position = position_of(arm, number);
  return position ? std::optional(log_.values[*position]) : std::nullopt;
}

std::optional<record> pull_index::find_record(arm_index arm, pull_count number) const {
  const auto position = position_of(arm, number);
  return position ? std::optional(log_.at(*position)) : std::nullopt;
}

void pull_index::for_each(const std::function<void(arm_index, pull_count, double)>& visit) const {
  for_each_record(
      [&](arm_index arm, pull_count number, const record& each) { visit(arm, number, each.value); });
}

void pull_index::for_each_record(
    const std::function<void(arm_index, pull_count, const record&)>& visit) const {
  for (const range& each : ranges_)
    for (pull_count number = each.first; number < each.end; ++number)
      visit(each.arm, number, log_.at(each.offset + number - each.first));
}

void pull_index::copy_range(arm_index arm, pull_count first, pull_count count, pull_log& into) const {
  const pull_count end = first + count;
  for (auto it = first_reaching(arm, first); it != ranges_.end() && it->arm == arm && it->first < end; ++it)
    for (pull_count number = std::max(first, it->first); number < std::min(end, it->end); ++number) {
      record each = log_.at(it->offset + number - it->first);
      each.extras = only_numbers(each.extras);
      into.add(arm, number, each);
    }
}

pull_log pull_index::within(const plan& jobs) const {
  pull_log known;
  if (empty())
    return known;
  for (const batch& job : jobs.batches)
    copy_range(job.arm, job.first, job.count, known);
  for (const local_job& job : jobs.local_jobs)
    for (std::size_t i = 0; i < job.arms.size(); ++i)
      copy_range(job.arms[i], job.first[i], job.budget, known);
  if (jobs.joint)
    for (const arm_index arm : jobs.joint->arms)
      copy_range(arm, jobs.joint->first, jobs.joint->count, known);
  return known;
}

} // namespace topcut
