#include "arms/sampler.hpp"
#include "protocols/paired/item_race.hpp"
#include "protocols/paired/item_rows.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/play.hpp"

#include <numeric>
#include <set>

namespace topcut::testing {
namespace {

options item_options(std::size_t top, double tolerance = 0.01, double confidence = 0.95) {
  options asked{.top = top, .confidence = confidence, .tolerance = tolerance, .agents = 1, .seed = 1};
  asked.protocol.name = "item_race";
  asked.rewards = rewards::binary();
  return asked;
}

template <class Solves>
arms table_of_marks(std::size_t count, std::size_t items, Solves solves) {
  table_source table;
  table.columns.assign(count, std::vector<double>(items));
  for (std::size_t arm = 0; arm < count; ++arm)
    for (std::size_t item = 0; item < items; ++item)
      table.columns[arm][item] = solves(arm, item) ? 1 : 0;
  return {.roster = numbered(count), .items = numbered(items), .source = std::move(table)};
}

/// Skills fall from the first arm to the last, and the items differ much in difficulty.
arms graded_table(std::size_t count, std::size_t items) {
  stream random(1);
  return table_of_marks(count, items, [&](std::size_t arm, std::size_t item) {
    return random.normal() + 1 - 2 * real(arm) / real(count) > 6 * real(item) / real(items) - 3;
  });
}

/// The first arm leads by three items. It alone solves the hardest 20, so that every forecast wrongs it.
arms specialist_table() {
  return table_of_marks(8, 120, [](std::size_t arm, std::size_t item) {
    return arm == 0 ? item < 43 || item >= 100 : item < 50 || (item < 100 && (item + arm) % 5 == 0);
  });
}

/// The race's own bets, but on the items in the order of the table, and not on those that were drawn.
task<done> picks_its_cells(context& run) {
  item_rows rows(run);
  for (std::size_t round = 0; !run.standing.certified; ++round) {
    plan jobs = rows.draw(std::vector<std::size_t>(run.problem.arms, 10));
    for (item_job& job : jobs.item_jobs)
      std::ranges::iota(job.items, 10 * round);
    co_await play_round(std::move(jobs));
    rows.update();
    run.standing = rows.current();
  }
  co_return done{};
}

} // namespace

TEST_CASE("the item race keeps its confidence on near ties") {
  const auto [candidates, top] =
      GENERATE(std::pair(scored_items(std::array<std::size_t, 2>{50, 49}, 100), 1U),
               std::pair(scored_items(std::array<std::size_t, 6>{53, 53, 53, 53, 50, 50}, 100), 4U),
               std::pair(specialist_table(), 1U));
  options asked = item_options(top, 0, 0.7);
  asked.rounds = GENERATE(3U, 12U);
  const auto summary = repeat(candidates, asked, 100);
  CHECK(summary.false_guarantees <= most_events(100, 0.3));
  CHECK(summary.certified == 100);
}

TEST_CASE("the near ties expose an item race that does not draw its cells by chance") {
  const options asked = with_protocol(item_options(1, 0, 0.7), "item_race", picks_its_cells);
  CHECK(repeat(specialist_table(), asked, 30).false_guarantees > most_events(30, 0.3));
}

TEST_CASE("the item race needs far fewer cells than the paired race on many arms") {
  const arms candidates = graded_table(40, 200);
  options asked = item_options(GENERATE(2U, 38U));
  const auto chosen = repeat(candidates, asked, 5);
  asked.protocol.name = "paired_race";
  CHECK(1.3 * chosen.mean_pulls < repeat(candidates, asked, 5).mean_pulls);
  CHECK(chosen.most_rounds <= 12);
  CHECK(chosen.wrong == 0);
}

TEST_CASE("the item race certifies within any round cap, and pulls no cell twice") {
  const arms candidates = graded_table(10, GENERATE(1U, 5U, 400U));
  options asked = item_options(3, 0, 0.999);
  asked.rounds = GENERATE(1U, 2U, 4U, 12U);
  std::set<std::pair<arm_index, pull_count>> cells;
  const result ended = play(candidates, asked, [&](const plan& jobs) {
    for (const batch& job : jobs.batches)
      for (pull_count number = job.first; number < job.first + job.count; ++number)
        cells.emplace(job.arm, number);
  });
  CHECK(cells.size() == ended.pulls);
  CHECK(ended.rounds <= *asked.rounds);
  CHECK_FALSE(ended.fell_short());
  CHECK(is_right(ended, true_means(candidates.source).value()));
}

TEST_CASE("an item race that is interrupted states a tolerance, estimates and bounds that hold") {
  const arms candidates = graded_table(20, 200);
  const auto means = true_means(candidates.source).value();
  options asked = item_options(GENERATE(3U, 17U), 0, 0.999);
  asked.goal = GENERATE(goal::maximize, goal::minimize);
  const result stopped = play_interrupted(candidates, asked, 5);
  CHECK(stopped.status == status::interrupted);
  CHECK(is_right(stopped, means, stopped.guarantee.value().tolerance));
  for (const arm_result& row : stopped.arms) {
    CHECK(row.low.value() <= means[row.arm] + 1e-12);
    CHECK(row.high.value() >= means[row.arm] - 1e-12);
    CHECK(row.estimate.value() == Approx(means[row.arm]).margin(0.2));
  }
}

TEST_CASE("the item race goes on as the paired race on near-copies") {
  stream random(2);
  const arms copies = table_of_marks(8, 1600, [&](std::size_t arm, std::size_t item) {
    return item % 10 < 7 && (arm == 0 || random.uniform() > 0.08);
  });
  options asked = item_options(1);
  CHECK(has_note(play(copies, asked), "went on as `paired_race`"));
  const double switching = repeat(copies, asked, 20).mean_pulls;
  asked.protocol.settings["pilot"] = "false";
  CHECK_FALSE(has_note(play(copies, asked), "paired_race"));
  asked.protocol = {"paired_race"};
  CHECK(switching < 1.3 * repeat(copies, asked, 20).mean_pulls);
}

TEST_CASE("the item race chooses items only if repeated cells kept their values") {
  const bool noisy = GENERATE(false, true);
  arms candidates = function_arms(10, [noisy](const pull& one) {
    const double luck = stream(noisy ? one.seed : one.item).fork(one.arm).uniform();
    return luck < (one.arm == 4 ? 0.9 : 0.4) ? 1.0 : 0.0;
  });
  candidates.items = numbered(300);
  bool chose_items = false;
  const result ended = play(candidates, item_options(1), [&](const plan& jobs) {
    chose_items = chose_items || (jobs.batches.front().count == 1 && jobs.batches.front().first > 0);
  });
  CHECK(chose_items == !noisy);
  CHECK(ended.status == status::certified);
  CHECK(ended.answer == std::vector<std::size_t>{4});
  CHECK(ended.claim == (noisy ? claim::population : claim::items));
}

TEST_CASE("the item race suits many arms on fixed items, and little else") {
  problem usual{.arms = 20, .places = 2, .delta = 0.05, .model = reward_model::binary, .items = 500};
  CHECK(suits_item_race(usual));
  const std::vector<std::function<void(problem&)>> changes{
      [](problem& each) { each.arms = 7; },
      [](problem& each) { each.items = 2001; },
      [](problem& each) { each.items.reset(); },
      [](problem& each) { each.arms = 9; },
      [](problem& each) { each.arms = 30'000; },
      [](problem& each) { each.rounds = 7; },
      [](problem& each) { each.budget = 9999; },
      [](problem& each) { each.population = true; },
      [](problem& each) { each.relative.emplace(); },
      [](problem& each) { each.model = reward_model::normal; },
      [](problem& each) { each.task = task_kind::select; }};
  for (const auto& change : changes) {
    problem changed = usual;
    change(changed);
    CHECK_FALSE(suits_item_race(changed));
  }
  usual.places = 19;
  usual.items = 4000;
  CHECK(suits_item_race(usual));
}

} // namespace topcut::testing
