// The forecasts, the bets and the schedule of `item_race`, each alone.

#include "protocols/paired/item_bets.hpp"
#include "protocols/paired/item_schedule.hpp"
#include "stats/numbers.hpp"
#include "stats/stream.hpp"
#include "tests/support/catch.hpp"

#include <numeric>

namespace topcut::testing {
namespace {

/// Forecasts of 0.3, 0.9, 0.3 and so on, for coins.
std::vector<cell_forecast> alternating_forecasts(arm_index items) {
  std::vector<cell_forecast> forecasts(items);
  for (arm_index item = 0; item < items; ++item)
    forecasts[item] = item % 2 == 0 ? cell_forecast{item, 0.3, 0.21} : cell_forecast{item, 0.9, 0.09};
  return forecasts;
}

/// Bets on the first `count` cells in their given order.
void bet_on_first(row_bets& bets, std::span<const weighted_cell> cells, std::size_t count,
                  std::span<const double> row) {
  bets.stake(cells, count);
  std::vector<seen_cell> seen(count);
  std::ranges::transform(cells.first(count), seen.begin(), [&](const weighted_cell& cell) {
    return seen_cell{cell.forecast.item, row[cell.forecast.item]};
  });
  bets.take(seen);
}

} // namespace

TEST_CASE("the forecasts of a small table are those that were worked out by other means") {
  const seen_rows rows{{{0, 1}, {1, 1}, {2, 0}, {3, 1}}, {{0, 1}, {1, 0}, {4, 0.5}}, {{1, 0}, {2, 0}}};
  item_forecasts forecasts(3, 6);
  CHECK(forecasts.unseen(0, {}).at(5).mean == Approx(0.5));
  CHECK(forecasts.unseen(0, {}).at(5).variance == Approx(0.25));
  forecasts.fit(rows, 12);
  CHECK(forecasts.row_sum(0, rows[0]) == Approx(4.25543).margin(1e-5));
  CHECK(forecasts.row_sum(1, rows[1]) == Approx(2.82943).margin(1e-5));
  CHECK(forecasts.row_sum(2, rows[2]) == Approx(2.08729).margin(1e-5));
  const auto unseen = forecasts.unseen(0, rows[0]);
  REQUIRE(unseen.size() == 2);
  CHECK(unseen.back().item == 5);
  CHECK(unseen.back().mean == Approx(0.61862).margin(1e-5));
  CHECK(unseen.back().variance == Approx(0.18843).margin(1e-5));
}

TEST_CASE("the forecasts of an arm follow what its like did on each item") {
  seen_rows rows(6);
  for (arm_index arm = 0; arm < rows.size(); ++arm)
    for (arm_index item = 0; item < (arm > 0 ? 100U : 20U); ++item)
      rows[arm].push_back({item, real(item % 2)});
  item_forecasts forecasts(rows.size(), 100);
  forecasts.fit(rows, 12);
  for (const cell_forecast& cell : forecasts.unseen(0, rows[0])) {
    CHECK(cell.mean == Approx(real(cell.item % 2)).margin(0.1));
    CHECK((cell.mean >= 0.01 && cell.mean <= 0.99 && cell.variance > 0));
  }
}

TEST_CASE("the bets on a row have the wealth and bounds that were worked out by other means") {
  const auto cells = weigh_cells(alternating_forecasts(100), false);
  CHECK(cells[0].weight == Approx(0.507633).margin(1e-6));
  CHECK(cells[1].weight == Approx(0.170567).margin(1e-6));
  const auto [on_losses, wealth, bound] =
      GENERATE(std::tuple(true, 13.962022, 21.7871), std::tuple(false, 13.178086, 18.0518));
  const std::vector<double> row{0, 1, 0, 0, 0, 1, 1, 1, 0, 1};
  row_bets unbounded(100, infinity, on_losses);
  bet_on_first(unbounded, cells, 10, row);
  CHECK(unbounded.wealth(20) == Approx(wealth).margin(1e-6));
  row_bets bets(100, 20, on_losses);
  bet_on_first(bets, cells, 10, row);
  CHECK(bets.lower_bound() == Approx(bound).margin(1e-4));
}

TEST_CASE("at the true sum the bets are fair, over every way to draw two rounds") {
  const std::vector<double> row{0.9, 0, 0.4, 1, 0.2};
  const bool on_losses = GENERATE(false, true);
  auto order = all_arms(row.size());
  double expected = 0;
  do {
    std::vector<cell_forecast> forecasts(order.size());
    std::ranges::transform(order, forecasts.begin(),
                           [](arm_index item) { return alternating_forecasts(5)[item]; });
    row_bets bets(row.size(), infinity, on_losses);
    // The first cell is known beforehand, and the two rounds weigh the others differently.
    bets.take(std::vector<seen_cell>{{order[0], row[order[0]]}});
    double chance = 1.0 / 5;
    for (const std::size_t start : {1U, 3U}) {
      const auto cells = weigh_cells(std::span(forecasts).subspan(start), start == 1);
      const std::size_t count = start == 1 ? 2 : 1;
      for (std::size_t i = 0; i < count; ++i)
        chance *= cells[i].weight /
                  std::accumulate(cells.begin() + static_cast<std::ptrdiff_t>(i), cells.end(), 0.0,
                                  [](double sum, const auto& cell) { return sum + cell.weight; });
      bet_on_first(bets, cells, count, row);
    }
    expected += chance * bets.wealth(2.5);
  } while (std::ranges::next_permutation(order).found);
  CHECK(expected == Approx(1).epsilon(1e-9));
}

TEST_CASE("cells are drawn in proportion to their weights, among those that are left") {
  constexpr std::size_t trials = 6000;
  std::array<std::array<double, 3>, 3> shares{};
  for (std::uint64_t trial = 0; trial < trials; ++trial) {
    std::vector<weighted_cell> cells{{{0}, 1}, {{1}, 2}, {{2}, 5}};
    draw_cells(cells, 2, stream(1).fork(trial).seed());
    REQUIRE(cells.size() == 3);
    shares.at(cells[0].forecast.item).at(cells[1].forecast.item) += 1.0 / trials;
  }
  CHECK(shares[2][1] == Approx(5.0 / 8 * 2 / 3).margin(0.02));
  CHECK(shares[1][2] == Approx(2.0 / 8 * 5 / 6).margin(0.02));
  CHECK(shares[0][1] == Approx(1.0 / 8 * 2 / 7).margin(0.01));
}

TEST_CASE("the item schedule rests arms that are clear of the cut, and hurries when rounds are few") {
  const std::vector<row_state> rows{{500, 700, 900, 20, 980, true},
                                    {400, 690, 950, 20, 980},
                                    {100, 400, 750, 20, 980},
                                    {10, 100, 300, 20, 980},
                                    {650, 650, 650, 1000, 0}};
  const auto early = next_cell_counts(rows, 10, 10);
  // Six times the leader's information, and two and a half times its rival's.
  CHECK(early == std::vector<std::size_t>{90, 29, 5, 0, 0});
  const auto last = next_cell_counts(rows, 10, 1);
  CHECK((last[0] > 700 && last[1] > 700 && last[2] < 50 && last[3] == 0));

  CHECK(first_cell_count(100, 1, 500) == 8);
  CHECK(first_cell_count(10, 2, 1000) == 40);
  CHECK(first_cell_count(10, 2, 3) == 3);
}

} // namespace topcut::testing
