#include "protocols/paired/item_bets.hpp"

#include "stats/numbers.hpp"
#include "stats/stream.hpp"

namespace topcut {

std::vector<weighted_cell> weigh_cells(std::span<const cell_forecast> unseen, bool leader) {
  std::vector<weighted_cell> cells(unseen.size());
  std::ranges::transform(unseen, cells.begin(), [&](const cell_forecast& cell) {
    const double useful = leader ? cell.mean : 1 - cell.mean;
    return weighted_cell{cell, std::sqrt(std::sqrt(useful) * (cell.variance + square(useful) / 5))};
  });
  return cells;
}

/// Each cell has an exponential clock that runs at its weight, and they are drawn as the clocks ring.
void draw_cells(std::vector<weighted_cell>& cells, std::size_t count, std::uint64_t seed) {
  std::vector<std::pair<double, std::size_t>> clocks(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const double uniform = (real(long_seed(seed, i) >> 11U) + 1) * 0x1p-53;
    clocks[i] = {-std::log(uniform) / cells[i].weight, i};
  }
  std::ranges::partial_sort(clocks, clocks.begin() + static_cast<std::ptrdiff_t>(count));
  // The others keep their order, which a partial sort would leave to the library, and sums depend on it.
  std::vector<weighted_cell> ordered;
  ordered.reserve(cells.size());
  for (const auto& [time, i] : std::span(clocks).first(count))
    ordered.push_back({cells[i].forecast, std::exchange(cells[i].weight, 0)});
  std::ranges::copy_if(cells, std::back_inserter(ordered), &weighted_cell::weight);
  cells = std::move(ordered);
}

void row_bets::stake(std::span<const weighted_cell> unseen, std::size_t count) {
  double noise = 0;
  for (const weighted_cell& cell : unseen)
    noise += cell.forecast.variance / cell.weight;
  by_bet rates{std::sqrt(real(items_)) / noise / 8};
  for (std::size_t bet = 1; bet < rates.size(); ++bet)
    rates[bet] = 2 * rates[bet - 1];

  draws_.reserve(taken_draws_ + count);
  draws_.resize(taken_draws_ + count);
  // Going backwards gives the sums over the cells that are left at each draw without a subtraction.
  double weights = 0;
  by_bet weighted_keeps{};
  for (std::size_t i = unseen.size(); i-- > 0;) {
    const auto& [forecast, weight] = unseen[i];
    // The cell is taken for a coin between 0 and some height, with the forecast's mean and variance. What a
    // bet keeps when it shows 0 is then set for the fastest growth.
    const double mean = on_losses_ ? 1 - forecast.mean : forecast.mean;
    const double moment = square(mean) + forecast.variance;
    const double reach = moment / (mean * weight);
    const double zero_chance = forecast.variance / moment;
    by_bet keeps;
    for (std::size_t bet = 0; bet < rates.size(); ++bet) {
      const double lift = rates[bet] * reach;
      keeps[bet] = (1 - lift + std::sqrt(square(1 - lift) + 4 * lift * zero_chance)) / 2;
      weighted_keeps[bet] += weight * keeps[bet];
    }
    weights += weight;
    if (i >= count)
      continue;
    draw& next = draws_[taken_draws_ + i];
    next.payout = weights / weight;
    for (std::size_t bet = 0; bet < rates.size(); ++bet) {
      next.gains[bet] = keeps[bet] * weights / rates[bet];
      next.prices[bet] = weighted_keeps[bet] / rates[bet];
    }
  }
}

void row_bets::take(std::span<const seen_cell> cells) {
  for (const seen_cell& cell : cells) {
    const double value = on_losses_ ? 1 - cell.value : cell.value;
    if (taken_draws_ < draws_.size()) {
      draw& taken = draws_[taken_draws_++];
      taken.seen_sum = seen_sum_;
      for (double& gain : taken.gains)
        gain += value * taken.payout;
    }
    seen_sum_ += value;
  }
  seen_ += cells.size();
  double unrefuted = seen_sum_ + real(items_ - seen_);
  bound_ = std::clamp(bound_, seen_sum_, unrefuted);
  while (unrefuted - bound_ > 0.05) {
    const double middle = (bound_ + unrefuted) / 2;
    (wealth(middle) >= threshold_ ? bound_ : unrefuted) = middle;
  }
  if (seen_ == items_) {
    draws_ = std::vector<draw>();
    taken_draws_ = 0;
  }
}

double row_bets::wealth(double sum) const {
  by_bet parts{1.0 / 32, 1.0 / 32, 3.0 / 32, 8.0 / 32, 8.0 / 32, 6.0 / 32, 3.0 / 32, 2.0 / 32};
  double total = 1;
  for (const draw& each : std::span(draws_).first(taken_draws_)) {
    const double unseen_sum = sum - each.seen_sum;
    for (std::size_t bet = 0; bet < parts.size(); ++bet) {
      const double grown = parts[bet] * each.gains[bet] / (each.prices[bet] + unseen_sum);
      parts[bet] = grown < 1e-280 ? 0 : grown; // Denormal numbers are slow.
    }
    total = ((parts[0] + parts[2]) + (parts[4] + parts[6])) + ((parts[1] + parts[3]) + (parts[5] + parts[7]));
    if (total >= threshold_)
      break;
  }
  return total;
}

} // namespace topcut
