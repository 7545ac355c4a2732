#pragma once

// A model that forecasts the unseen cells of a table of values in [0, 1]. Each item has a hidden level, and
// each arm a logistic curve over the levels. Wrong forecasts cost `item_race` pulls, and never its proof.

#include <topcut/tally.hpp>

#include <memory>
#include <vector>

namespace topcut {

struct seen_cell {
  arm_index item = 0;
  double value = 0;
};

/// The seen cells of each arm.
using seen_rows = std::vector<std::vector<seen_cell>>;

struct cell_forecast {
  arm_index item = 0;
  double mean = 0.5;
  double variance = 0.25;
};

class item_forecasts {
public:
  item_forecasts(std::size_t arms, std::size_t items);
  ~item_forecasts();

  /// Takes some steps of expectation maximisation, from where the last call left off.
  void fit(const seen_rows& rows, int iterations);

  /// The sum of an arm's row: its `seen` values and the forecasts of the others.
  double row_sum(arm_index arm, std::span<const seen_cell> seen) const;

  /// The arm's other cells, by item. No forecast is quite sure of itself.
  std::vector<cell_forecast> unseen(arm_index arm, std::span<const seen_cell> seen) const;

private:
  struct model;
  std::unique_ptr<model> model_; ///< Kept out of this header, as Eigen is slow to compile.
};

} // namespace topcut
