#pragma once

#include "protocols/ranking.hpp"
#include "protocols/task.hpp"

#include <topcut/protocol.hpp>

namespace topcut {

/// The chance that some interval misses, where no confidence was asked for.
inline constexpr double default_delta = 0.05;

/// What a built-in protocol works with: the problem, what is left of the budget, and its standing.
class context {
public:
  context(const topcut::problem& problem, const topcut::ledger& so_far);

  const topcut::problem& problem;
  const topcut::ledger& ledger;
  const ranking order;
  const stream random;

  /// Kept up to date by the protocol after each round, so that an interrupted run has an answer.
  topcut::standing standing;

  /// The value of one of the protocol's options, if it has one.
  std::optional<double> setting(const std::string& name) const;

  /// The budget in force, or `most_pulls` if there is none.
  pull_count budget() const;

  /// What is left of it. Under `time`, a round costs K times the pulls of its busiest agent.
  pull_count pulls_left() const;

  /// The rounds left under the cap, or `uncapped` if there is none.
  std::size_t rounds_left(std::size_t uncapped) const;

  /// The most that a round may take of `wanted` pulls without idling an agent under `time`: a multiple of
  /// `unit`, and under `time` of K times `unit`.
  pull_count round_size(pull_count wanted, pull_count unit = 1) const;

  /// Whether one more round of this many pulls stays within the budget and the round cap.
  bool affords(pull_count cost) const { return cost <= pulls_left() && rounds_left(1) > 0; }

  /// What is left of `max_cost` and `deadline`. Where there is no such limit, it is infinite.
  spending spending_left() const;

  /// The share of `room` that a plan is expected to take, in cost or in time. It is 0 until prices are known.
  double share_of(const plan& jobs, spending room) const;

  /// Moves on to a larger budget that was granted later, with a fresh round cap. False if there is none.
  bool raise_budget();

  /// The arms to examine: all, or a random subset under `best_effort` with a small budget.
  std::vector<arm_index> candidates();

  /// Adds a sentence for the user, unless it was said before.
  void note(std::string sentence);

private:
  std::size_t raises_ = 0;
  std::size_t rounds_before_raise_ = 0;
};

/// A protocol as a coroutine. It leaves its answer in `context::standing`.
using protocol_body = std::function<task<done>(context&)>;

/// Puts a coroutine behind the ask/tell interface, for `protocol_info::make`.
decltype(protocol_info::make) from_coroutine(protocol_body body);

/// A plan that spreads `total` pulls evenly over `arms`. The first arms take the remainder.
plan spread_evenly(std::span<const arm_index> arms, pull_count total);

/// True if a race on independent pulls can end with a round that is sure to certify.
inline bool has_closing_round(const problem& problem) {
  return !problem.paired && problem.has_range() && problem.tolerance > 0 && !problem.relative;
}

} // namespace topcut
