#pragma once

#include "arms/pull_index.hpp"
#include "engine/run_setup.hpp"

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

  /// Takes what that plan gave.
  void take(round_outcome&& round);

  /// Counts the first part of a round that will not be finished. The protocol is not told.
  void take_unfinished(const round_outcome& round);

  /// Ends the run before the round that `next` gave, and says why in a sentence.
  void stop(std::string reason) { stopped_ = std::move(reason); }

  /// The result so far. A run that has not ended gives the reason as `unfinished`.
  topcut::result result(std::optional<status> unfinished = std::nullopt) const;

  topcut::progress progress() const;

  const run_setup& setup() const { return setup_; }

  /// The protocol's standing, with an answer in any case.
  standing current() const;

  /// True once every arm has been pulled on every item of a finite set.
  bool saw_every_cell() const { return problem_.items && ledger_.pulls == *problem_.items * problem_.arms; }

  const ledger& so_far() const { return ledger_; }
  const std::vector<round_summary>& history() const { return history_; }
  const std::map<arm_index, pull_count>& failures() const { return failures_; }

  /// Each arm's values in the order of their items. Kept only for a finite item set.
  const std::vector<std::vector<double>>& values() const { return values_; }

private:
  void check_jobs() const;
  void number_pulls();
  std::optional<std::string> passed_cap() const;
  std::optional<std::string> passed_stored_budget() const;
  void enter(const round_outcome& round);

  const run_setup& setup_;
  const problem& problem_;
  pull_index stored_;
  pull_count unused_; ///< Stored pulls that no round has asked for yet.
  pull_log known_;
  ledger ledger_;
  std::unique_ptr<protocol> protocol_; ///< Null if every arm is in the answer, so that nothing is to decide.
  plan plan_;
  std::size_t open_ = 0;
  std::vector<pull_count> next_number_;
  std::vector<round_summary> history_;
  std::map<arm_index, pull_count> failures_;
  std::vector<std::vector<double>> values_;
  std::optional<std::string> stopped_;
};

} // namespace topcut
