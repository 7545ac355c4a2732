#include "protocols/correlated/describe_sets.hpp"

#include "stats/numbers.hpp"
#include "stats/stream.hpp"

#include <iterator>

namespace topcut {
namespace {

constexpr std::size_t most_nearby_arms = 30;

std::vector<double> correlations_with(const pair_weights& distances, std::span<const arm_index> answer) {
  std::vector<double> means(distances.arms(), 1);
  for (std::size_t arm = 0; arm < means.size(); ++arm) {
    const double partners = real(answer.size() - (std::ranges::binary_search(answer, arm) ? 1 : 0));
    for (const arm_index member : answer)
      means[arm] -= distances(member, arm) / partners;
  }
  return means;
}

/// Both sets, and as many of the arms with the highest scores as then fit.
std::vector<arm_index> nearby_arms(const standing& now) {
  std::vector<arm_index> nearby;
  std::ranges::set_union(now.answer, now.runner_up, std::back_inserter(nearby));
  auto ranked = all_arms(now.scores.size());
  std::ranges::sort(ranked, {}, [&](arm_index arm) { return std::pair(-now.scores[arm], arm); });
  for (const arm_index arm : ranked)
    if (nearby.size() < most_nearby_arms && now.scores[arm] > -infinity &&
        !std::ranges::contains(nearby, arm))
      nearby.push_back(arm);
  std::ranges::sort(nearby);
  return nearby;
}

} // namespace

void describe_sets(const pair_weights& distances, std::span<const arm_index> constant_arms, standing& now) {
  now.scores = correlations_with(distances, now.answer);
  for (const arm_index arm : constant_arms)
    now.scores[arm] = -infinity;
  now.pairs.clear();
  now.nearby_pairs.clear();
  const auto chosen = [&](arm_index arm) { return std::ranges::binary_search(now.answer, arm); };
  for_each_pair(nearby_arms(now), [&](arm_index j, arm_index l) {
    auto& list = chosen(j) && chosen(l) ? now.pairs : now.nearby_pairs;
    list.push_back({l, j, std::clamp(1 - distances(j, l), -1.0, 1.0)});
  });
}

} // namespace topcut
