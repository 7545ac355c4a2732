#include "protocols/local/local_focus.hpp"

#include "protocols/context.hpp"

namespace topcut {

local_job local_focus_job(std::vector<arm_index> shard, pull_count budget, const cut_target& target,
                          std::uint64_t seed) {
  return {.procedure = "focus",
          .arms = std::move(shard),
          .budget = budget,
          .parameters = {real(target.low_cut), real(target.high_cut), real(target.band), real(target.binary)},
          .seed = seed};
}

std::vector<arm_index> local_focus(const local_job& job, local_arms& arms) {
  const cut_target target{floor_count(job.parameters.at(0)), floor_count(job.parameters.at(1)),
                          job.parameters.at(2) != 0, job.parameters.at(3) != 0};
  const std::size_t size = job.arms.size();
  stream random(job.seed);
  auto positions = all_arms(size);
  std::ranges::rotate(positions, positions.begin() + static_cast<std::ptrdiff_t>(random.below(size)));

  const pull_count even = job.budget < 4 * size ? job.budget : std::max<pull_count>(2 * size, job.budget / 4);
  arms.pull(spread_evenly(positions, even).batches);
  constexpr pull_count steps = 3;
  for (pull_count step = 0; step < steps; ++step)
    arms.pull(
        plan_pulls(arms.tallies(), positions, target, even_share(job.budget - even, steps, step), random)
            .batches);
  return {};
}

} // namespace topcut
