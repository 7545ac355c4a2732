// What a claim on items is about, and what a user's own protocol cannot make it say.

#include "engine/agent_work.hpp"
#include "engine/check.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/play.hpp"

#include <topcut/error.hpp>

namespace topcut::testing {
namespace {

/// A cell is a coin in `noisy` of its pulls. Otherwise arm 0 solves 60% of the items and arm 1 half of them.
arms partly_random_cells(std::size_t items, double noisy) {
  auto candidates = function_arms(2, [=](pull each) {
    stream random(long_seed(each.seed, each.arm));
    if (random.uniform() < noisy)
      return random.uniform() < 0.5;
    return each.arm == 0 ? each.item % 10 < 6 : each.item % 2 == 0;
  });
  candidates.items = numbered(items);
  return candidates;
}

options for_coins_on_items() {
  return {.top = 1, .confidence = 0.95, .agents = 1, .seed = 1, .rewards = rewards::binary()};
}

task<done> repeats_one_item(context& run) {
  plan jobs;
  for (arm_index arm = 0; arm < run.problem.arms; ++arm)
    jobs.item_jobs.push_back({arm, std::vector<std::size_t>(*run.problem.items, 0)});
  co_await play_round(std::move(jobs));
  co_return done{};
}

/// Pulls arm 1 only on the items that arm 0 has solved.
task<done> picks_easy_items(context& run) {
  plan first;
  first.pull(0, *run.problem.items);
  co_await play_round(std::move(first));
  item_job easy{1};
  for (std::size_t at = 0; at < *run.problem.items; ++at)
    if (run.ledger.cells.values(0)[at] == 1)
      easy.items.push_back(run.ledger.cells.item(0, at));
  plan second;
  second.item_jobs.push_back(std::move(easy));
  co_await play_round(std::move(second));
  co_return done{};
}

} // namespace

TEST_CASE("noisy cells lead to a claim about the population, which holds") {
  const auto candidates = partly_random_cells(GENERATE(20U, 100U, 500U), 0.4);
  options asked = for_coins_on_items();
  std::size_t false_claims = 0;
  std::size_t about_items = 0;
  for (asked.seed = 1; *asked.seed <= 1000; ++*asked.seed) {
    const result found = play(candidates, asked);
    about_items += found.claim == claim::items ? 1 : 0;
    false_claims += found.guarantee && !is_right(found, {0.56, 0.5}, found.guarantee->tolerance) ? 1 : 0;
  }
  CAPTURE(candidates.items->size());
  CHECK(false_claims <= 50);
  CHECK(about_items <= 3);
}

TEST_CASE("a race on a population ends uncertified when its items run out") {
  const result found = play(partly_random_cells(20, 0.4), for_coins_on_items());
  CHECK(found.status == status::uncertified);
  // The first round has 13 items, and all of its cells are repeated.
  CHECK(found.pulls == 2 * (20 + 13));
  CHECK(has_note(found, "items ran out"));
  CHECK_THAT(found.claim_reason, mentions("of 26 cells gave another value"));
}

TEST_CASE("cells that repeat their values are exact, and a declared claim costs no repeats") {
  options asked = for_coins_on_items();
  const result checked = play(partly_random_cells(20, 0), asked);
  CHECK(checked.status == status::exact);
  CHECK(checked.claim == claim::items);
  CHECK(checked.pulls == 2 * (20 + 13));
  CHECK(checked.arms[0].pulls + checked.arms[1].pulls == checked.pulls);
  CHECK(checked.arms[0].mean.value() == Approx(0.6));
  asked.claim = GENERATE(claim::items, claim::population);
  const result declared = play(partly_random_cells(20, 0), asked);
  CHECK(declared.pulls == 2 * 20);
  CHECK(declared.status == (asked.claim == claim::items ? status::exact : status::uncertified));
}

TEST_CASE("a budget with no room for repeats gives no exact claim") {
  const result found = play(partly_random_cells(20, 0), {.top = 1, .budget = 40, .seed = 1});
  CHECK(found.pulls == 40);
  CHECK(found.claim == claim::population);
  CHECK(found.status == status::uncertified);
}

TEST_CASE("normal rewards on items are certified for their population") {
  auto candidates = function_arms(3, [](pull each) {
    return real(each.item % 7) - real(each.arm) + stream(long_seed(each.seed, each.arm)).normal();
  });
  candidates.items = numbered(300);
  const result found =
      play(candidates, {.top = 1, .confidence = 0.95, .seed = 1, .rewards = rewards::normal()});
  CHECK(found.status == status::certified);
  CHECK(found.claim == claim::population);
  CHECK(found.answer == std::vector<std::size_t>{0});
}

TEST_CASE("a protocol that repeats cells is not exact") {
  const options asked =
      with_protocol({.top = 1, .budget = 1000, .seed = 1}, "paired_focus", repeats_one_item);
  const result found = play(scored_items(std::array<std::size_t, 2>{30, 20}, 50), asked);
  CHECK(found.pulls == 100);
  CHECK(found.status == status::uncertified);
  CHECK(found.guarantee.value().tolerance >= 0.9);
}

TEST_CASE("a protocol that picks items by value gets only intervals that hold") {
  std::vector<double> half(200);
  std::fill_n(half.begin(), 100, 1);
  const arms table{numbered(2), numbered(200), table_source{{half, half}}};
  options asked = with_protocol({.top = 1, .budget = 1000, .seed = 1}, "paired_focus", picks_easy_items);
  const arm_result flattered = play(table, asked).arms.front();
  CHECK(flattered.mean == 1);
  CHECK(flattered.low.value() <= 0.5);
  asked.claim = claim::population;
  CHECK_FALSE(play(table, asked).guarantee);
}

TEST_CASE("only simulated and replayed runs are marked as simulations") {
  CHECK(play(coins({0.9, 0.1}), {.top = 1, .budget = 50}).simulated);
  CHECK(play({numbered(2), nullptr, replay_source{{{1, 2}, {3}}, {{1, 1}, {1}}}}, {.top = 1, .budget = 50})
            .simulated);
  CHECK_FALSE(play(partly_random_cells(20, 0), for_coins_on_items()).simulated);
}

TEST_CASE("a timed arm that is far slower rests, until the leader's stalls bring it near") {
  const double stall = GENERATE(1.0, 100.0);
  const auto candidates = function_arms(3, [=](pull each) {
    const double noise = 0.01 * stream(long_seed(each.seed, each.arm)).normal();
    return noise + (each.arm > 0 ? 4 * std::pow(10, real(each.arm - 1)) : each.item % 20 == 19 ? stall : 1);
  });
  auto setup = check(candidates, {.top = 1,
                                  .goal = goal::minimize,
                                  .confidence = 0.95,
                                  .seed = 1,
                                  .rewards = rewards::normal(),
                                  .paired = true});
  setup.problem.timed = setup.problem.negative_seconds = true;
  const auto source = make_sampler(setup.arms, {});
  puller pulls(*source, setup.arms.roster, {});
  run_state run(setup);
  play_to_end(run, pulls);
  const result found = run.result();
  CHECK(found.status == status::certified);
  CHECK(found.answer == std::vector<std::size_t>{stall == 1 ? 0U : 1U});
  CHECK(found.arms.front().pulls >= 64);
  CHECK(found.arms.back().pulls <= 8);
}

} // namespace topcut::testing
