#pragma once

#include "arms/pull_index.hpp"
#include "engine/repeat_check.hpp"
#include "engine/run_setup.hpp"
#include "engine/spending_meter.hpp"

#include <topcut/result.hpp>

namespace topcut {

/// One run between its rounds. It hosts the protocol, numbers its pulls, holds it to the caps, and keeps the
/// ledger. Whoever plays a run calls `next` and `take` in turn, and then `result`.
class run_state {
public:
  /// `setup` must outlive it. The `stored` pulls were paid for before, and count against the budget.
  explicit run_state(const run_setup& setup, pull_index stored = {});
  run_state(const run_state&) = delete;
  run_state& operator=(const run_state&) = delete;
  ~run_state() = default;

  /// The next round's plan with its pulls numbered, or null once the run is over.
  const plan* next();

  /// That plan.
  const plan& open_plan() const { return plan_; }

  /// The stored pulls that it covers, which need not be made again.
  const pull_log& known() const { return known_; }

  /// What its new pulls may still cost and take. Where there is no limit, that is infinite.
  spending left() const;

  /// Takes what that plan gave.
  void take(round_outcome&& round);

  /// Counts the first part of a round that will not be finished. The protocol is not told.
  void take_unfinished(const round_outcome& round);

  /// The same, for a round that has used up `left`. It ends the run.
  void take_cut_short(const round_outcome& round);

  /// Ends the run before the round that `next` gave, and says why in a sentence.
  void stop(std::string reason) { stopped_ = std::move(reason); }

  /// The result so far. A run that has not ended gives the reason as `unfinished`.
  topcut::result result(std::optional<status> unfinished = std::nullopt) const;

  topcut::progress progress() const;

  const run_setup& setup() const { return setup_; }

  /// The protocol's standing, with an answer in any case.
  standing current() const;

  /// True if the claim is about the fixed values of a finite item set.
  bool claims_items() const;

  /// True once all of those values have been seen.
  bool is_exact() const;

  /// True if the protocol has asked for a pull's number twice, or has gone back to an earlier one.
  bool repeated_a_seed() const { return repeated_a_seed_; }

  /// Under a relative tolerance: how far from the user's 0 the mean at the cut is known to lie.
  double size_at_cut() const { return size_at_cut_; }

  const ledger& so_far() const { return ledger_; }
  const std::vector<round_summary>& history() const { return history_; }

private:
  void expand_item_jobs();
  void check_jobs() const;
  void number_pulls();
  std::optional<std::string> passed_cap() const;
  std::optional<std::string> passed_stored_budget() const;
  std::optional<std::string> passed_limit() const;
  std::optional<std::string> find_known_pulls();
  /// With those of the open round.
  pull_count paid_pulls() const { return ledger_.pulls - ledger_.reused + plan_.cost() - reused_; }
  void add_repeats();
  void enter(const round_outcome& round);
  void bound_size_at_cut();
  std::vector<std::size_t> leaders() const;
  std::vector<arm_result> describe_arms(const standing& now, bool settled, double delta) const;
  std::vector<std::string> notes(const standing& now, bool ended) const;

  const run_setup& setup_;
  const problem& problem_;
  pull_index stored_;
  pull_count unused_; ///< Stored pulls that no round has asked for yet.
  pull_log known_;
  pull_count reused_ = 0; ///< Those of `known_` that come from earlier runs.
  ledger ledger_;
  std::unique_ptr<protocol> protocol_; ///< Null if every arm is in the answer, so that nothing is to decide.
  plan plan_;
  std::size_t open_ = 0;
  std::vector<pull_count> next_number_;
  std::vector<round_summary> history_;
  std::map<arm_index, pull_count> failures_;
  repeat_check repeats_;
  spending_meter meter_;
  bool repeated_a_seed_ = false;
  double size_at_cut_ = 0;
  std::optional<std::string> stopped_;
};

} // namespace topcut
