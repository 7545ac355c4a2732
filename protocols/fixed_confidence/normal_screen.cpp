#include "protocols/fixed_confidence/normal_screen.hpp"

#include "protocols/normal_guards.hpp"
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
  // A leader is flattered by rare low values that its batch missed, and a challenger wronged by rare high
  // ones.
  if (skew_guard_ &&
      real(seen.pulls.count) < pulls_for_low_tail(role == side::leader ? all : all.mapped(-1, 0))) {
    if (seen.pulls.count >= constant_after)
      held_.push_back(arm);
    return std::nullopt;
  }
  return rule.measure(seen, role);
}

std::vector<arm_note> normal_screen::notes(bool settled) const {
  return normal_guard_notes({constant_.begin(), constant_.end()}, settled ? std::vector<arm_index>() : held_);
}

} // namespace topcut
