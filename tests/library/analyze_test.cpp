#include "tests/support/catch.hpp"
#include "tests/support/play.hpp"

#include <topcut/analyze.hpp>

#include <set>

namespace topcut::testing {
namespace {

/// A row of values for each arm, with NaN for a hole.
results_table table_of_rows(const std::vector<std::vector<double>>& rows, bool has_items,
                            const options& asked) {
  results_table table;
  table.scenario.arms = {numbered(rows.size()), has_items ? numbered(rows.front().size()) : nullptr};
  table.scenario.options = asked;
  for (std::size_t arm = 0; arm < rows.size(); ++arm)
    for (std::size_t at = 0; at < rows[arm].size(); ++at)
      if (!std::isnan(rows[arm][at]))
        table.rows.push_back({arm, has_items ? at : 0, rows[arm][at]});
  return table;
}

const std::vector<std::vector<double>> two_students{{78, 62, 91, 55, 70, 67}, {70, 66, 85, 50, 71, 60}};

} // namespace

TEST_CASE("analyze gives Student's bounds for normal values") {
  const options asked{.top = 1, .rewards = rewards::normal()};
  // The differences are 8, -4, 6, 5, -1 and 7, and t(5) is 2.015048 at 95%.
  const result paired = analyze(table_of_rows(two_students, true, asked));
  CHECK(paired.guarantee.value().tolerance == Approx(2.015048 * std::sqrt(23.5 / 6) - 3.5));
  CHECK(paired.claim == claim::population);
  CHECK(paired.pulls == 12);
  CHECK(paired.fixed_sample);
  const result apart = analyze(table_of_rows(two_students, false, asked));
  CHECK(apart.guarantee.value().tolerance == Approx(2.015048 * std::sqrt((160.3 + 137.6) / 6) - 3.5));
  CHECK(apart.arms[0].low.value() == Approx(70.5 - 3.163381 * std::sqrt(160.3 / 6)));
}

TEST_CASE("analyze certifies coins on shared items where McNemar's test does") {
  const auto wins = GENERATE(4U, 5U);
  std::vector<std::vector<double>> rows(2, std::vector<double>(40));
  std::fill_n(rows[0].begin(), 10 + wins, 1);
  std::fill_n(rows[1].begin(), 10, 1);
  const result found = analyze(table_of_rows(rows, true, {.top = 1, .rewards = rewards::binary()}));
  CHECK((found.status == status::certified) == (wins == 5));
}

TEST_CASE("analyze keeps its confidence on near ties") {
  const auto model = GENERATE(rewards::binary(), rewards::range(0, 1), rewards::normal());
  const bool has_items = GENERATE(false, true);
  const double holes = GENERATE(0.0, 0.3);
  const std::vector means{0.501, 0.5};
  stream random(1);
  std::size_t false_claims = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::vector<std::vector<double>> rows(2);
    for (int item = 0; item < 30; ++item) {
      const double ease = has_items ? 0.4 * (random.uniform() - 0.5) : 0;
      for (std::size_t arm = 0; arm < 2; ++arm)
        rows[arm].push_back(random.uniform() < holes ? not_a_number
                            : model.has_range()      ? real(random.binomial(1, means[arm] + ease))
                                                     : means[arm] + ease + random.normal());
    }
    const result found =
        analyze(table_of_rows(rows, has_items, {.top = 1, .confidence = 0.8, .rewards = model}));
    false_claims += found.guarantee && !is_right(found, means, found.guarantee->tolerance) ? 1 : 0;
  }
  CAPTURE(model.model, has_items, holes);
  CHECK(false_claims <= most_events(1000, 0.2));
}

TEST_CASE("analyze allows for the items that an arm has missed") {
  // Arm 0 is better on every shared item, but has seen only the hard ones.
  const auto table = table_of_rows({{2, 3, not_a_number, not_a_number}, {1, 2, 9, 10}}, true, {.top = 1});
  const result found = analyze(table);
  CHECK(found.answer == std::vector<std::size_t>{0});
  CHECK(found.arms[0].estimate.value() == Approx(6.5));
  CHECK_FALSE(found.guarantee);
  CHECK(has_note(found, "For a guarantee, declare"));
}

TEST_CASE("analyze averages the repeats of a cell, and is exact only if the items are the claim") {
  auto table =
      table_of_rows({{1, 0}, {0, 0}}, true, {.top = 1, .goal = goal::minimize, .claim = claim::items});
  table.rows.push_back({0, 0, 0});
  const result found = analyze(table);
  CHECK(found.status == status::exact);
  CHECK(found.answer == std::vector<std::size_t>{1});
  CHECK(found.arms[1].mean == 0.25);
  CHECK(found.pulls == 5);
}

TEST_CASE("analyze refuses a value outside the rewards") {
  CHECK_THROWS_WITH(analyze(table_of_rows(two_students, false, {.top = 1, .rewards = rewards::binary()})),
                    mentions("arm 0 is 78"));
}

TEST_CASE("the next measurements fill the holes of the arms near the cut") {
  stream random(1);
  std::vector<std::vector<double>> rows(3);
  for (std::size_t arm = 0; arm < 3; ++arm)
    for (std::size_t item = 0; item < 60; ++item)
      rows[arm].push_back(item >= 30 && item % 3 != arm ? not_a_number
                                                        : random.normal() - (arm == 2 ? 9 : 0));
  std::set<std::pair<std::size_t, std::size_t>> cells;
  for (const auto& [arm, item] : next_measurements(table_of_rows(rows, true, {.top = 1}), 20)) {
    CHECK(arm < 2);
    CHECK(std::isnan(rows[arm].at(item.value())));
    cells.emplace(arm, *item);
  }
  CHECK(cells.size() == 20);
  CHECK(next_measurements(table_of_rows(rows, false, {.top = 1}), 7).size() == 7);
}

} // namespace topcut::testing
