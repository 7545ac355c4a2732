#pragma once

#include "protocols/fixed_confidence/leader_comparison.hpp"

#include <topcut/protocol.hpp>

#include <set>
#include <vector>

namespace topcut {

/// Keeps out of a test those normal arms whose pulls cannot yet be trusted to show their variance.
class normal_screen {
public:
  explicit normal_screen(bool skew_guard) : skew_guard_(skew_guard) {}

  void start_round() { held_.clear(); }

  /// The arm as the test may see it, if at all. `all` holds every pull of it, and `seen` those under test.
  std::optional<contender> admit(const leader_comparison& rule, arm_index arm, const tally& all,
                                 const evidence& seen, side role);

  /// Names the arms that were taken to have no variance and, unless the race is `settled`, those that the
  /// skew guard kept out of this round although they have many pulls.
  std::vector<arm_note> notes(bool settled) const;

private:
  bool skew_guard_;
  std::set<arm_index> constant_;
  std::vector<arm_index> held_;
};

} // namespace topcut
