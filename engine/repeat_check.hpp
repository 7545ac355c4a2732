#pragma once

#include "arms/pull_index.hpp"

#include <topcut/protocol.hpp>

namespace topcut {

/// Finds out whether each cell of an item set has one fixed value, by making some pulls of round 1 again with
/// other seeds. The protocol never sees them.
class repeat_check {
public:
  static constexpr pull_count most = 32;

  /// Adds the repeats to the end of a numbered plan.
  void add_to(plan& jobs, const problem& problem, const pull_index& reused);

  /// Takes them out of the plan again.
  void remove_from(plan& jobs);

  /// Compares the repeats with their first values, and takes them out of the plan and its outcome.
  void judge(plan& jobs, outcome& results);

  /// The arm of each repeat that has been judged.
  const std::vector<arm_index>& arms() const { return arms_; }

  std::size_t differences() const { return differences_; }

  /// True once cells have been repeated, and none differed.
  bool passed() const { return !arms_.empty() && differences_ == 0; }

private:
  std::vector<pull_count> originals_; ///< For each repeat that is planned, the place of its cell's value.
  std::vector<arm_index> arms_;
  std::size_t differences_ = 0;
};

} // namespace topcut
