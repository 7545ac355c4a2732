#pragma once

// What the races share: the phases of each task, and how a phase lives within a budget.

#include "protocols/context.hpp"

namespace topcut {

struct phase_config {
  std::vector<arm_index> arms;
  std::size_t places = 0;
  bool lowest = false; ///< The phase looks for the worst arms.
  double delta = 0;
  std::optional<std::size_t> rounds;
};

/// One race for the best few of some arms.
class race_phase {
public:
  virtual ~race_phase() = default;

  /// The next round, unless the phase can go no further. A plan that is not played changes nothing.
  virtual std::optional<plan> next_plan() = 0;
  virtual void take(const outcome& results) = 0;

  /// True once its rule has decided every arm.
  virtual bool settled() const = 0;

  /// True if it is so near its end that it should get the pulls held back for the planner.
  virtual bool nearly_settled() const = 0;

  /// True if its open arms have seen every item, so that the planner could add nothing.
  virtual bool out_of_items() const { return false; }

  /// Its open arms, and once it has played a round its answer, with the certificate or tolerance of its last
  /// test.
  virtual standing current() const = 0;
};

/// What is still to decide when the planner takes over.
struct undecided {
  std::vector<arm_index> accepted;
  std::vector<arm_index> open;
};

/// A way to race.
class race_rule {
public:
  virtual ~race_rule() = default;

  /// True if the last round of a phase is sure to settle it.
  virtual bool closed() const = 0;

  virtual std::unique_ptr<race_phase> start(phase_config config) = 0;

  /// Spends the budget that is left on the best answer that it can get, and keeps `standing.answer` current.
  virtual task<done> spend_rest(undecided left) = 0;
};

/// Races for the top m. For selection it then races for the worst of them, each at half of delta.
task<done> run_phases(context& run, race_rule& rule);

} // namespace topcut
