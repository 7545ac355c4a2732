#include "actors/usable_cores.hpp"

#include "stats/numbers.hpp"

#include <algorithm>
#include <fstream>
#include <string>

#include <sched.h>

namespace topcut {
namespace {

/// Infinity if the group has none, which version 2 writes as `max` and version 1 as -1.
double quota_of_group(const std::filesystem::path& group, bool version_2) {
  double quota = 0;
  double period = 0;
  if (version_2) {
    std::ifstream(group / "cpu.max") >> quota >> period;
  } else {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? quota / period : infinity;
}

} // namespace

std::optional<double> cpu_quota(const std::filesystem::path& membership, const std::filesystem::path& root) {
  double least = infinity;
  std::ifstream lines(membership);
  // A line is ID:CONTROLLERS:PATH, with no controllers in version 2.
  for (std::string id, controllers, path;
       std::getline(lines, id, ':') && std::getline(lines, controllers, ':') && std::getline(lines, path);) {
    if (!controllers.empty() && !(',' + controllers + ',').contains(",cpu,"))
      continue;
    // A container may see its own group as the root, so a folder on the way need not exist.
    std::filesystem::path group = root / controllers;
    least = std::min(least, quota_of_group(group, controllers.empty()));
    for (const auto& name : std::filesystem::path(path).relative_path())
      least = std::min(least, quota_of_group(group /= name, controllers.empty()));
  }
  return least < infinity ? std::optional(least) : std::nullopt;
}

std::size_t usable_cores() {
  static const auto quota = cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup");
  cpu_set_t cores;
  const int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
  return ceil_count(std::min(real(count), quota.value_or(infinity)));
}

} // namespace topcut
