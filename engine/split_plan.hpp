#pragma once

// Cuts a round's plan into parts, which depend only on the plan and the scenario. Their outcomes are merged
// in order, so it does not matter which slot does which.

#include "arms/row_walk.hpp"
#include "arms/source_traits.hpp"

#include <topcut/assignment.hpp>

#include <optional>
#include <vector>

namespace topcut {

struct split_rule {
  std::size_t agents = 1;
  bool paid = false;       ///< Pulls are made one by one, and may be slow.
  bool interleave = false; ///< Values may drift, so pulls go row by row. See `row_walk`.
  bool paired = false;
  bool whole_rows = false; ///< One slot makes all pulls of a row.
  std::uint64_t seed = 0;
};

split_rule split_rule_for(const problem& problem, const source_traits& source);

/// The most pulls that a plan gives one agent, unless rows are kept whole.
pull_count busiest_share(const plan& whole, std::size_t agents);

/// The pulls of a plan's batches as a sheet lists them, each a batch of one: by their numbers, and shuffled
/// within each. Sheets that were handed out depend on this order, so it never changes.
std::vector<batch> sheet_order(const plan& whole, std::uint64_t seed);

/// What one round gave.
struct round_outcome {
  outcome results{};
  pull_count time = 0; ///< The pulls of the busiest agent.
  double seconds = 0; ///< Since the last round ended, or the run began. 0 for a round that was played inline.
};

/// Some batches, one local job, or some observations.
struct plan_part {
  std::size_t index = 0; ///< Among the parts of its plan.
  assignment work{};     ///< Without rules and known pulls.
  std::vector<std::size_t>
      origins{}; ///< For each batch, or the local job: the plan's one that it comes from.
  std::size_t widest_row = 1;
};

/// Takes a plan's batches, or else its observations, in stretches and in the order of their pulls.
class plan_cutter {
public:
  /// `whole` must outlive it.
  plan_cutter(const plan& whole, const split_rule& rule);

  pull_count batch_pulls_left() const { return batch_pulls_left_; }
  pull_count observations_left() const { return observations_left_; }
  bool done() const { return batch_pulls_left_ == 0 && observations_left_ == 0; }

  /// At most so many pulls, but at least one observation, or one row if those are kept whole.
  plan_part take(pull_count pulls);

private:
  void add(plan_part& part, std::size_t origin, pull_count first, pull_count count);
  void take_in_turn(pull_count pulls, plan_part& part);
  void take_rows(pull_count pulls, plan_part& part);
  void take_within_row(pull_count pulls, plan_part& part);

  const plan& whole_;
  bool whole_rows_;
  pull_count batch_pulls_left_;
  pull_count observations_left_;
  std::size_t batch_ = 0; ///< The one that is being cut, unless there are rows.
  pull_count taken_ = 0;  ///< Of that batch, or of the row.
  std::optional<row_walk> rows_;
  std::span<const std::uint32_t> row_order_;
  std::vector<std::size_t> position_in_part_; ///< By origin. It is stale unless the part's origin agrees.
};

/// Gives a numbered plan's parts one by one, so that a round of any size takes little memory.
class plan_splitter {
public:
  /// `whole` must outlive it.
  plan_splitter(const plan& whole, const split_rule& rule);

  std::optional<plan_part> next();

private:
  plan_part next_share(pull_count total, pull_count unit, pull_count most);

  const plan& whole_;
  split_rule rule_;
  plan_cutter cutter_;
  pull_count batch_pulls_;
  std::size_t parts_ = 0;
  std::size_t local_jobs_ = 0;
  std::size_t agents_begun_ = 0;
  pull_count share_left_ = 0;
};

} // namespace topcut
