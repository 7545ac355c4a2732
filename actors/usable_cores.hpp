#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace topcut {

/// The cores that this process may run on, or fewer if its cgroup has a CPU quota.
std::size_t usable_cores();

/// The smallest CPU quota, in cores, of the cgroups that `membership` lists and of their parents. `root` is
/// where cgroups are mounted, in version 1 or 2.
std::optional<double> cpu_quota(const std::filesystem::path& membership, const std::filesystem::path& root);

} // namespace topcut
