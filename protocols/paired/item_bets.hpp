#pragma once

// How `item_race` draws an arm's items, and bounds the sum of its row by betting on them.

#include "protocols/paired/item_forecasts.hpp"

#include <array>

namespace topcut {

/// An unseen cell, with the weight of its chance to be drawn next.
struct weighted_cell {
  cell_forecast forecast{};
  double weight = 1;
};

/// Favours the cells that are uncertain, and those that can lift a leader's lower bound or a challenger's
/// upper.
std::vector<weighted_cell> weigh_cells(std::span<const cell_forecast> unseen, bool leader);

/// Moves `count` cells to the front, drawn one after another in proportion to their weights.
void draw_cells(std::vector<weighted_cell>& cells, std::size_t count, std::uint64_t seed);

/// Eight bets that the sum of a row is above any given value, which bound that sum from below. The bound is
/// ever wrong with chance at most 1 / `threshold`, whatever the forecasts.
class row_bets {
public:
  /// With `on_losses` the row is that of 1 - x. Forecasts and values are still given for x.
  row_bets(std::size_t items, double threshold, bool on_losses)
      : items_(items), threshold_(threshold), on_losses_(on_losses) {}

  /// Fixes the stakes on the first `count` of all the `unseen` cells, which must be in the order of their
  /// draw.
  void stake(std::span<const weighted_cell> unseen, std::size_t count);

  /// Takes the values of the cells that were last staked on, or with no stakes those of any unseen cells.
  void take(std::span<const seen_cell> cells);

  double lower_bound() const { return bound_; }

  /// The wealth if the row's sum were `sum`: after the last draw, or when it first reached the threshold.
  double wealth(double sum) const;

private:
  using by_bet = std::array<double, 8>;

  /// A draw multiplies a bet's wealth by (gain + y payout) / (price + sum - seen_sum), for its value y.
  struct draw {
    by_bet gains; ///< Once y is known, it is counted in.
    by_bet prices;
    double payout;
    double seen_sum;
  };

  std::size_t items_;
  double threshold_;
  bool on_losses_;
  std::vector<draw> draws_;
  std::size_t taken_draws_ = 0;
  std::size_t seen_ = 0;
  double seen_sum_ = 0;
  double bound_ = 0;
};

} // namespace topcut
