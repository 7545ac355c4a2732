#include "protocols/normal_guards.hpp"

#include "stats/numbers.hpp"

namespace topcut {
namespace {

/// About the most that a floor may cost a run, over all the arms that it applies to.
constexpr pull_count floor_budget = 16'000;

} // namespace

pull_count least_normal_pulls(const problem& problem) {
  return std::clamp<pull_count>(ceil_divide(floor_budget, problem.arms), 16, 60);
}

pull_count least_kept_pulls(const problem& problem) {
  return std::clamp<pull_count>(ceil_divide(floor_budget, problem.places), least_normal_pulls(problem), 100);
}

double pulls_for_low_tail(const tally& all) {
  if (all.m3 >= 0 || all.constant())
    return 0;
  const double sd = std::sqrt(all.m2 / real(all.count));
  return 25 * square(all.m3 / real(all.count) / (sd * sd * sd));
}

bool is_flat(std::span<const double> values) {
  return std::ranges::adjacent_find(values, std::not_equal_to{}) == values.end();
}

std::vector<arm_note> normal_guard_notes(std::vector<arm_index> constant, std::vector<arm_index> held) {
  return {{"Taken as constant, as hundreds of pulls gave one value", std::move(constant)},
          {"The skew guard is holding the run up until these arms have more pulls", std::move(held)}};
}

double unseen_spike_share(pull_count pulls, double delta) {
  return -std::expm1(std::log(delta) / real(pulls));
}

} // namespace topcut
