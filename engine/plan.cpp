#include <topcut/plan.hpp>

#include <algorithm>

namespace topcut {

void plan::pull(arm_index arm, pull_count count, pull_count first) {
  if (count > 0)
    batches.push_back({arm, count, first});
}

pull_count plan::cost() const {
  // The sum saturates, so that a plan too large to count is still seen to be too large.
  constexpr pull_count ceiling = pull_count{1} << 62U;
  pull_count total = joint ? joint->count * joint->arms.size() : 0;
  for (const batch& job : batches)
    total = std::min(ceiling, total + std::min(ceiling, job.count));
  for (const item_job& job : item_jobs)
    total += job.items.size();
  for (const local_job& job : local_jobs)
    total = std::min(ceiling, total + std::min(ceiling, job.budget));
  return total;
}

} // namespace topcut
