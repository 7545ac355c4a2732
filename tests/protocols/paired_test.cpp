#include "engine/derive_guarantee.hpp"
#include "protocols/paired/item_grid.hpp"
#include "protocols/paired/shared_items.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/play.hpp"

#include <set>

namespace topcut::testing {
namespace {

using columns_of_values = std::vector<std::vector<double>>;

void add_block_of(shared_items& items, const columns_of_values& columns) {
  const std::size_t block = items.add_block();
  plan jobs;
  std::vector<double> values;
  for (arm_index arm = 0; arm < columns.size(); ++arm) {
    items.extend(jobs, block, arm, columns[arm].size());
    values.append_range(columns[arm]);
  }
  items.take(block, jobs.batches, values);
}

/// The arm effects of the least-squares fit, by alternating between arms and items, which suits any pattern.
std::vector<double> backfitted_scores(const columns_of_values& columns, std::size_t items) {
  std::vector<double> scores(columns.size());
  for (int sweep = 0; sweep < 500; ++sweep) {
    std::vector<tally> item_effects(items);
    for (std::size_t arm = 0; arm < columns.size(); ++arm)
      for (std::size_t item = 0; item < columns[arm].size(); ++item)
        item_effects[item].merge({1, columns[arm][item] - scores[arm]});
    for (std::size_t arm = 0; arm < columns.size(); ++arm) {
      tally own;
      for (std::size_t item = 0; item < columns[arm].size(); ++item)
        own.merge({1, columns[arm][item] - item_effects[item].mean});
      scores[arm] = own.mean;
    }
  }
  return scores;
}

/// Whether the run finds arms 0 and 1 when every round shifts all values by much more than the gaps.
bool survives_drift(options asked) {
  double level = 0;
  const auto candidates = function_arms(
      8, [&](pull each) { return level - real(each.arm) + stream(long_seed(each.seed, each.arm)).normal(); });
  asked.top = 2;
  asked.seed = 1;
  asked.rewards = rewards::normal();
  const auto found = play(candidates, asked, [&](const plan& /*jobs*/) { level -= 100; });
  return sorted_answer(found) == std::vector<std::size_t>{0, 1};
}

constexpr std::array<std::size_t, 8> solved_of_300{240, 230, 228, 200, 150, 100, 60, 20};

} // namespace

TEST_CASE("the paired race's grids match their worked examples") {
  using sizes = std::vector<pull_count>;
  CHECK(finite_grid(500, std::nullopt) == sizes{30, 57, 102, 168, 252, 334, 401, 500});
  CHECK(finite_grid(500, 3) == sizes{84, 280, 500});
  CHECK(finite_grid(5, std::nullopt) == sizes{5});
  CHECK(endless_grid(32, 300, std::nullopt) == sizes{32, 64, 128, 256, 300});
  CHECK(endless_grid(8, 800, 3) == sizes{8, 80, 800});
  CHECK(endless_grid(8, 800, 1) == sizes{800});
}

TEST_CASE("paired scores are the least-squares fit of arm and item effects") {
  stream random(GENERATE(1U, 2U, 3U));
  columns_of_values columns(7);
  for (auto& column : columns)
    for (std::size_t item = 0, length = 2 + 3 * random.below(4); item < length; ++item)
      column.push_back(real(item * item) + random.normal());
  const problem question{.arms = 7, .items = 11};
  const ledger so_far;
  shared_items items(question, so_far);
  add_block_of(items, columns);
  const auto scores = items.fit().scores;
  const auto expected = backfitted_scores(columns, 11);
  for (std::size_t arm = 1; arm < 7; ++arm)
    CHECK(scores[arm] - scores[0] == Approx(expected[arm] - expected[0]).margin(1e-9));
}

TEST_CASE("a shift that is common to a block leaves the pooled scores alone") {
  const problem question{.arms = 3};
  const ledger so_far;
  shared_items items(question, so_far);
  add_block_of(items, {{3, 4}, {2, 3}, {0, 1}});
  add_block_of(items, {{105, 108}, {102, 105}, {}});
  const auto scores = items.fit().scores;
  CHECK(scores[0] - scores[1] == Approx(2));
  CHECK((scores[0] + scores[1]) / 2 - scores[2] == Approx(2.5));
}

TEST_CASE("drift between rounds misleads focus, but not the paired protocols") {
  CHECK_FALSE(survives_drift({.budget = 600, .paired = false}));
  CHECK(survives_drift({.budget = 600, .paired = true}));
  CHECK(survives_drift({.confidence = 0.95, .paired = true}));
  CHECK(survives_drift({.confidence = 0.999999, .budget = 300, .paired = true}));
}

TEST_CASE("a paired run pulls no cell twice") {
  options asked = GENERATE(options{.confidence = 0.95, .tolerance = 0.05}, options{.budget = 900},
                           options{.confidence = 0.95, .budget = 900});
  (GENERATE(true, false) ? asked.top : asked.select) = 2;
  asked.seed = 1;
  asked.paired = true;
  asked.rewards = rewards::binary();
  std::set<std::pair<std::size_t, std::size_t>> cells;
  auto candidates = function_arms(6, [&](pull each) {
    cells.emplace(each.arm, each.item);
    return stream(long_seed(each.item, each.arm)).uniform() > real(each.arm + 1) / 7;
  });
  candidates.items = GENERATE(true, false) ? numbered(300) : nullptr;
  asked.claim = candidates.items ? claim::items : claim::automatic;
  const auto found = play_raised(candidates, asked,
                                 asked.budget ? std::vector<pull_count>{1500} : std::vector<pull_count>{});
  CHECK(found.pulls > 0);
  CHECK(found.pulls == cells.size());
}

TEST_CASE("a finite set is certified for less than its grid, on any number of agents") {
  const auto table = scored_items(solved_of_300, 300);
  const auto alone = play(table, {.top = 3, .confidence = 0.95, .agents = 1, .seed = 1});
  CHECK(alone.protocol == "paired_race");
  CHECK(alone.status == status::certified);
  CHECK(sorted_answer(alone) == std::vector<std::size_t>{0, 1, 2});
  CHECK(alone.pulls < 8 * 300 * 3 / 4);
  CHECK_THAT(alone.guarantee.value().assumes, mentions("these 300 items"));
  CHECK(play(table, {.top = 3, .confidence = 0.95, .agents = 37, .seed = 1}).pulls == alone.pulls);
}

TEST_CASE("an exact tie in a finite set is certified within any round cap") {
  const auto rounds = GENERATE(as<std::size_t>(), 1, 3, 20);
  const auto found = repeat(scored_items(std::array<std::size_t, 3>{60, 60, 5}, 100),
                            {.top = 1, .confidence = 0.95, .rounds = rounds, .agents = 2}, 10);
  CHECK(found.certified == 10);
  CHECK(found.most_rounds <= rounds);
}

TEST_CASE("a budget for the whole grid gives the exact answer in one round") {
  const auto found = play(scored_items(solved_of_300, 300), {.select = 3, .budget = 5000, .seed = 1});
  CHECK(found.status == status::exact);
  CHECK(found.answer == std::vector<std::size_t>{2});
  CHECK(found.pulls == 2400);
  CHECK(found.rounds == 1);
}

TEST_CASE("a selection that saw the whole grid is exact, although its tolerance allows a neighbour") {
  // The first phase runs out of items, and the second could stop on the values that it left.
  const auto close = scored_items(std::array<std::size_t, 3>{21, 20, 19}, 40);
  CHECK(
      repeat(close, {.select = 2, .confidence = 0.7, .tolerance = 0.1, .agents = 2}, 200).false_guarantees ==
      0);
}

TEST_CASE("a tolerance that spans the range is met without a pull") {
  const auto found = play(scored_items(solved_of_300, 300), {.top = 3, .confidence = 0.95, .tolerance = 1});
  CHECK(found.status == status::certified);
  CHECK(found.answer.size() == 3);
  CHECK(found.pulls == 0);
}

TEST_CASE("timings on a finite set take fresh items in each round, and then claim no tolerance") {
  const problem question{.arms = 4,
                         .places = 1,
                         .budget = 200,
                         .model = reward_model::bounded,
                         .paired = true,
                         .items = 500,
                         .population = true,
                         .timed = true};
  const catalogue built_in;
  const run_setup setup{.protocol = *built_in.find("paired_focus"), .problem = question};
  run_state run(setup);
  stream random(1);
  pull_count unseen = 0;
  while (const plan* jobs = run.next()) {
    CHECK(std::ranges::all_of(jobs->batches, [&](const batch& job) { return job.first == unseen; }));
    outcome results{.pulls = jobs->cost()};
    for (const batch& job : jobs->batches) {
      unseen = std::max(unseen, job.first + job.count);
      for (pull_count i = 0; i < job.count; ++i)
        results.values.push_back(random.uniform());
      results.tallies.push_back(tally::of(std::span(results.values).last(job.count)));
    }
    run.take({std::move(results)});
  }
  CHECK(run.so_far().rounds == 5);
  CHECK_FALSE(derive_guarantee(question, run, run.current()).tolerance);
}

TEST_CASE("normal rewards certify nothing about a finite set") {
  const auto found =
      play(scored_items(solved_of_300, 300),
           {.top = 3, .confidence = 0.95, .seed = 1, .rewards = rewards::normal(), .claim = claim::items});
  CHECK(found.status == status::uncertified);
  CHECK_FALSE(found.guarantee);
  CHECK(has_note(found, "only with a range"));
}

TEST_CASE("paired_focus is right 19 times in 20 on a share of the grid where uniform is not") {
  const auto table =
      scored_items(std::array<std::size_t, 12>{240, 225, 205, 190, 150, 140, 120, 100, 90, 60, 40, 20}, 300);
  options asked{.top = 2, .budget = 900, .agents = 2};
  CHECK(repeat(table, asked, 100).wrong <= most_events(100, 0.05));
  asked.protocol.name = "uniform";
  CHECK(repeat(table, asked, 100).wrong > most_events(100, 0.05));
}

} // namespace topcut::testing
