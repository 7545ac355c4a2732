#pragma once

#include "engine/split_plan.hpp"

#include <map>
#include <utility>
#include <vector>

namespace topcut {

/// Merges the outcomes of a plan's parts in the order of the parts, whenever they come.
class gatherer {
public:
  /// `whole` must outlive it. With `itemize`, details stay as they come.
  gatherer(const plan& whole, const split_rule& rule, bool itemize = false);

  /// A part that was not finished gives the tallies of its first pulls, with each batch's values where they
  /// would be in a whole outcome.
  void add(plan_part part, outcome results);

  /// How many parts have come, up to the first that has not.
  std::size_t merged() const { return merged_; }

  /// All that has come, but of the batches only the pulls before the first that is missing.
  round_outcome finish();

private:
  void merge(const plan_part& part, outcome& results);
  void merge_batches(const plan_part& part, const outcome& results);
  void merge_joint(const outcome& results);
  pull_count busiest_agent() const;

  const plan& whole_;
  split_rule rule_;
  bool itemize_;
  outcome results_;
  std::vector<pull_count> starts_; ///< Of each batch's values.
  std::size_t merged_ = 0;
  std::map<std::size_t, std::pair<plan_part, outcome>> early_;
  bool has_gap_ = false;
  pull_count batch_pulls_ = 0;
  pull_count observations_ = 0;
  std::size_t widest_row_ = 1;
  std::map<std::size_t, pull_count> local_pulls_; ///< By agent.
};

} // namespace topcut
