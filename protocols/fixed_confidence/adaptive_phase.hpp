#pragma once

#include "protocols/fixed_confidence/adaptive_schedule.hpp"
#include "protocols/race_phase.hpp"

namespace topcut {

/// The last resort of a race with a range and a tolerance: a round of fresh pulls that is sure to certify.
struct closing_round {
  /// For a race of `arms` arms that may err with chance `delta`.
  closing_round(const problem& problem, std::size_t arms, std::size_t places, double delta);

  static constexpr double delta_share = 0.001;
  pull_count pulls_each; ///< Of every open arm.
  double due_after;      ///< It takes the place of a round that would bring the race past this many pulls.
};

/// One race of `adaptive_race`. It works on the smaller side of the cut: for m above n / 2 it finds the worst
/// n - m, and answers the others. It names arms by their entry, a position in the race's list of arms.
class adaptive_phase final : public race_phase {
public:
  /// `run` must outlive it.
  adaptive_phase(const context& run, phase_config config);

  std::optional<plan> next_plan() override;
  void take(const outcome& results) override;
  bool settled() const override { return settled_; }
  bool nearly_settled() const override { return pulls_to_finish_ <= real(run_.pulls_left()); }
  standing current() const override;

  /// Tests the open arms on all pulls so far, whoever planned them.
  void test();

private:
  /// What the guards of `normal` ask of an open arm on its present side.
  struct arm_guard {
    double stage_pulls = 0; ///< A stage with fewer of its pulls has no evidence on it.
    pull_count more_pulls = 0;
  };

  tally oriented(const tally& pulls) const;
  void read_pulls();
  void name_leaders(std::span<const tally> pulls);
  pull_count first_pulls() const;
  plan first_plan() const;
  std::optional<plan> later_plan();
  void open_first_stage(std::span<const tally> second_jobs);
  void close_by_means(std::span<const tally> fresh);
  arm_guard guard_of(arm_index entry, bool leader) const;
  std::vector<arm_note> guard_notes() const;
  void rest_behind_guards();

  staked_pulls pulls_in(const adaptive_stage& stage, arm_index entry) const;
  staked_pulls staked(const adaptive_stage& stage, arm_index entry, bool leader) const;
  side_comparison side_in(const adaptive_stage& stage, const cut_sides& sides, bool leaders) const;
  bool may_pass_a_leader(const adaptive_stage& stage, const cut_sides& sides, double slack) const;
  arm_index highest(std::span<const arm_index> entries) const;
  cut_sides unproved(cut_sides sides, double slack, std::span<std::uint32_t> failed_stages) const;
  std::optional<double> least_slack() const;

  const context& run_;
  std::vector<arm_index> arms_;
  bool inverted_;
  bool flipped_;
  bool normal_;
  bool skew_guard_;
  std::size_t spare_rounds_; ///< Those under the run's cap that are not this race's to use.
  std::optional<closing_round> closing_;
  adaptive_schedule schedule_;
  std::vector<tally> earlier_; ///< Each entry's pulls from before this race, if any. No test reads them.
  std::vector<tally> pulls_; ///< Each entry's pulls since, turned so that the leaders have the larger means.
  std::vector<arm_index> accepted_;
  cut_sides open_;
  cut_sides awake_; ///< The open arms that are not yet proved to be on their side within the tolerance.
  double spent_ = 0;
  double planned_ = 0;
  double pulls_to_finish_ = infinity;
  bool closing_now_ = false;
  std::optional<double> tolerance_;
  bool settled_ = false;
};

} // namespace topcut
