#include "protocols/fixed_confidence/normal_screen.hpp"

#include "stats/numbers.hpp"
#include "stats/quantiles.hpp"

namespace topcut {

std::optional<contender> normal_screen::admit(const leader_comparison& rule, arm_index arm, const tally& all,
                                              const evidence& seen, side role) {
  if (all.constant() && all.count >= constant_after) {
    constant_.insert(arm);
    return contender{all.mean, 0};
  }
  if (seen.pulls.constant())
    return std::nullopt;
  const double sd = std::sqrt(all.m2 / real(all.count));
  const double skew = all.m3 / real(all.count) / (sd * sd * sd);
  // A leader is flattered by rare low values that its batch missed, and a challenger wronged by rare high
  // ones.
  const bool hides_a_tail = role == side::leader ? skew < 0 : skew > 0;
  if (skew_guard_ && hides_a_tail && real(seen.pulls.count) < 25 * square(skew)) {
    if (seen.pulls.count >= constant_after)
      held_.push_back(arm);
    return std::nullopt;
  }
  return rule.measure(seen, role);
}

std::vector<arm_note> normal_screen::notes(bool settled) const {
  return {{"Taken as constant, as hundreds of pulls gave one value", {constant_.begin(), constant_.end()}},
          {"The skew guard is holding the run up until these arms have more pulls",
           settled ? std::vector<arm_index>() : held_}};
}

} // namespace topcut
