#pragma once

#include "engine/run_setup.hpp"

#include <topcut/analyze.hpp>

namespace topcut {

/// A table of results on the protocols' scale, with the repeats of each cell averaged.
class measured_table {
public:
  struct cell {
    arm_index item = 0;
    double value = 0;
  };

  /// Throws `error` for a value that the rules do not allow.
  measured_table(const results_table& table, const run_setup& setup);

  std::size_t items() const { return items_; }

  /// An arm's cells, by item. There are none in a table without items.
  std::span<const cell> cells(arm_index arm) const { return cells_[arm]; }

  /// Each arm's values.
  const std::vector<tally>& totals() const { return totals_; }

  /// The rows of each arm, repeats too.
  const std::vector<pull_count>& rows() const { return rows_; }

  /// Each arm's count, its effect in the least-squares fit of arm + item, and the spread that the fit leaves.
  /// Without items these are the totals.
  const std::vector<tally>& fitted() const { return items_ > 0 ? fitted_ : totals_; }

  bool has_holes() const;

  /// Coins whose repeats were averaged only lie in a range.
  reward_model model() const { return model_; }

private:
  void average_repeats(arm_index arm, std::span<const table_row> rows);
  void fit_items();

  std::size_t items_;
  reward_model model_;
  std::vector<std::vector<cell>> cells_;
  std::vector<tally> totals_;
  std::vector<pull_count> rows_;
  std::vector<tally> fitted_;
};

} // namespace topcut
