#include "engine/agent_work.hpp"
#include "engine/gatherer.hpp"
#include "stats/numbers.hpp"
#include "stats/stream.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/play.hpp"

#include <set>

namespace topcut::testing {
namespace {

plan ragged_plan(stream random) {
  plan jobs{.keep_values = true};
  for (arm_index arm = 0; arm < 9; ++arm)
    jobs.pull(arm, 1 + random.below(30), random.below(5));
  return jobs;
}

using cell_list = std::vector<std::pair<std::size_t, std::size_t>>;

/// Pulls whose value names their arm and their number, and which note those in the order that they are made.
struct labelled_pulls {
  cell_list made;
  pull_function function = each_pull([this](pull which) {
    made.emplace_back(which.item, which.arm);
    return real(1000 * which.arm + which.item);
  });

  outcome of(assignment work, const split_rule& rule) const {
    work.rules = {.seed = rule.seed, .paired = rule.paired};
    return carry_out(work, function).results;
  }
};

/// The order of a plan's pulls, when it is cut into pieces of at most `size`.
cell_list order_of(const plan& whole, const split_rule& rule, pull_count size) {
  labelled_pulls pulls;
  for (plan_cutter cutter(whole, rule); !cutter.done();)
    pulls.of(cutter.take(size).work, rule);
  return pulls.made;
}

/// How many of 1,000 runs certify the wrong one of two nearly equal arms, when `drift` gives each next call a
/// part that is common to both.
template <class Drift>
std::size_t false_claims_under(Drift drift) {
  std::size_t false_claims = 0;
  for (std::uint64_t seed = 1; seed <= 1000; ++seed) {
    const auto cost = [drift, noise = stream(seed), walk = stream(~seed)](pull which) mutable {
      return 1 + 1e-5 * real(which.arm) + 0.01 * noise.normal() + drift(walk);
    };
    const result answer = play(function_arms(2, cost), {.top = 1,
                                                        .goal = goal::minimize,
                                                        .confidence = 0.95,
                                                        .budget = 1000,
                                                        .seed = seed,
                                                        .rewards = rewards::normal(),
                                                        .paired = true});
    false_claims += answer.guarantee && !is_right(answer, {1, 1 + 1e-5}, answer.guarantee->tolerance) ? 1 : 0;
  }
  return false_claims;
}

} // namespace

TEST_CASE("splitting a plan and gathering its parts in any order gives what one agent would") {
  const auto agents = GENERATE(as<std::size_t>(), 1, 2, 7, 500);
  const split_rule rule{
      .agents = agents, .paid = true, .interleave = GENERATE(false, true), .paired = GENERATE(false, true)};
  const plan whole = ragged_plan(stream(agents));
  std::vector<plan_part> parts;
  for (plan_splitter splitter(whole, rule); auto part = splitter.next();)
    parts.push_back(std::move(*part));
  stream(1).shuffle(parts);
  labelled_pulls pulls;
  gatherer gathered(whole, rule);
  for (const plan_part& part : parts)
    gathered.add(part, pulls.of(part.work, rule));
  const round_outcome round = gathered.finish();

  const outcome expected = pulls.of({.jobs = whole}, rule);
  CHECK(round.results.values == expected.values);
  CHECK(round.results.pulls == whole.cost());
  CHECK(round.time == ceil_divide(whole.cost(), agents));
  CHECK(round.time == busiest_share(whole, agents));
  for (std::size_t i = 0; i < whole.batches.size(); ++i) {
    CHECK(round.results.tallies[i].mean == Approx(expected.tallies[i].mean));
    CHECK(round.results.tallies[i].m2 == Approx(expected.tallies[i].m2));
  }
}

TEST_CASE("interleaved pulls come in the same order however they are cut") {
  const split_rule rule{.interleave = true, .paired = GENERATE(false, true), .seed = 3};
  const plan whole = ragged_plan(stream(5));
  const cell_list uncut = order_of(whole, rule, whole.cost());
  CHECK(std::set(uncut.begin(), uncut.end()).size() == whole.cost());
  CHECK(std::ranges::is_sorted(uncut, {}, &cell_list::value_type::first) == rule.paired);
  for (const pull_count size : {1, 4, 9, 20})
    CHECK(order_of(whole, rule, size) == uncut);
}

TEST_CASE("the pulls of one seed are made together, in every order equally often") {
  const plan whole{.batches = {{0, 6000, 0}, {1, 6000, 0}, {2, 6000, 0}}};
  const cell_list made = order_of(whole, {.interleave = true, .paired = true}, whole.cost());
  std::map<std::size_t, int> orders;
  for (std::size_t item = 0; item < 6000; ++item) {
    const auto row = std::span(made).subspan(3 * item, 3);
    REQUIRE(std::ranges::count(row, item, &cell_list::value_type::first) == 3);
    ++orders[3 * row[0].second + row[1].second];
  }
  CHECK(orders.size() == 6);
  for (const auto& [order, count] : orders)
    CHECK(std::abs(count - 1000) < 110);
}

TEST_CASE("timed pulls of one item stay on one slot") {
  const plan whole{.batches = {{0, 5, 0}, {1, 5, 0}, {2, 5, 0}}};
  for (plan_cutter cutter(whole, {.interleave = true, .paired = true, .whole_rows = true}); !cutter.done();)
    CHECK(cutter.take(1).work.jobs.cost() == 3);
}

TEST_CASE("a sheet lists its pulls in the order of every earlier release") {
  const auto sheet = sheet_order({.batches = {{0, 3, 0}, {1, 3, 0}, {2, 3, 0}}}, 1);
  std::string arms;
  for (const batch& each : sheet)
    arms += std::to_string(each.arm);
  CHECK(arms == "102210120");
}

TEST_CASE("a warm-up or a random walk that all arms share gives no false certificates") {
  const std::size_t warming = false_claims_under([excess = 0.5](stream&) mutable { return excess *= 0.99; });
  const std::size_t walking =
      false_claims_under([level = 0.0](stream& walk) mutable { return level += 0.01 * walk.normal(); });
  CHECK(warming <= 50);
  CHECK(walking <= 50);
}

} // namespace topcut::testing
