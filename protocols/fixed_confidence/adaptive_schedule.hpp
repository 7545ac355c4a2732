#pragma once

// When `adaptive_race` opens a stage, what it bets there, and how many pulls each arm gets.
// All of it looks only at past pulls, so it decides the cost and leaves the proof alone.

#include "protocols/fixed_confidence/adaptive_comparison.hpp"

#include <functional>

namespace topcut {

/// Some of the open arms, by the side of the cut on which their means put them.
struct cut_sides {
  std::vector<arm_index> leaders{};
  std::vector<arm_index> challengers{};

  std::size_t size() const { return leaders.size() + challengers.size(); }
  bool decided() const { return leaders.empty() || challengers.empty(); }
};

/// The tally of the pulls of `all` that came after those of `before`, without its third moment.
tally pulls_since(const tally& all, const tally& before);

/// A set of bets that read only the pulls made after it opened. It never closes.
struct adaptive_stage {
  /// An arm's pulls at the opening. All else is worked out from them, as a million arms are in many stages.
  struct member {
    pull_count count = 0;
    double mean = 0;
    double m2 = 0;

    tally pulls() const { return {count, mean, m2}; }
  };

  pair_rule rule{};
  double resolution = 0;                          ///< The standard error near the cut at the opening.
  bool at_tolerance = false;                      ///< Its bets are sized for the tolerance.
  double typical_variance = 0;                    ///< What the members' variances are shrunk towards.
  std::function<double(const tally&)> scale_of{}; ///< The scale of a member's bets, from those pulls.
  std::vector<member> members{};
  std::vector<arm_index> positions{}; ///< Of each arm in `members`. Past the end for other arms.

  /// Null if the arm is no member.
  const member* find(arm_index arm) const {
    return positions[arm] < members.size() ? &members[positions[arm]] : nullptr;
  }
};

struct planned_counts {
  std::vector<pull_count> counts{}; ///< The awake arms' counts after the next round, the leaders first.
  double pulls_to_finish = 0;       ///< What the race still needs if the means stay as they are.
};

/// `pulls` holds a tally for each arm of the race throughout.
class adaptive_schedule {
public:
  adaptive_schedule(reward_model model, double delta) : model_(model), delta_left_(delta) {}

  const std::vector<adaptive_stage>& stages() const { return stages_; }

  /// Opens the stage of all arms. Only `normal` reads the pilot, which is otherwise empty.
  /// Each arm will have `first_round` pulls after round 1.
  void open_first(std::span<const tally> pilot, const cut_sides& all, double tolerance,
                  pull_count first_round);

  /// Opens another stage, if the arms' errors or variances have left the latest one's bets behind.
  void open_if_due(std::span<const tally> pulls, const cut_sides& open, const cut_sides& awake,
                   double tolerance);

  planned_counts next_counts(std::span<const tally> pulls, const cut_sides& awake, double tolerance) const;

private:
  struct cut_view;

  /// Opens a stage whose bets are sized for the errors at the cut, or for the tolerance once they reach it.
  void open_sized(std::span<const tally> pulls, const cut_view& cut, const cut_sides& members,
                  const cut_sides& open, double tolerance, double share);

  /// Adds a stage with this share of the delta that is left. Its members have yet to get their bets.
  adaptive_stage& add_stage(std::span<const tally> pulls, const cut_sides& members, const cut_sides& open,
                            const bet_shape& leaders, const bet_shape& challengers, double share);

  /// The threshold that the arms near the cut are likely to have to reach.
  double threshold_at(double resolution) const;

  reward_model model_;
  double delta_left_;
  std::vector<adaptive_stage> stages_;
};

} // namespace topcut
