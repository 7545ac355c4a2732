#include "protocols/fixed_confidence/normal_screen.hpp"
#include "protocols/fixed_confidence/race_grid.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/play.hpp"

namespace topcut::testing {
namespace {

/// The test of round 8 for the best of four arms, at the defaults.
leader_comparison eighth_round(reward_model model) {
  return leader_comparison({model, 0.05 / 27, 832, 960, 0.1});
}

Approx to_six_digits(double value) {
  return Approx(value).epsilon(2e-6);
}

} // namespace

TEST_CASE("the binary pair test matches its worked examples") {
  const leader_comparison rule = eighth_round(reward_model::binary);
  CHECK(rule.level() == to_six_digits(2.907589));
  for (const auto& [wins, rival_wins, gap, needed] :
       {std::array{420.0, 410.0, 0.0754808, 0.0688612}, std::array{40.0, 15.0, 0.0302083, 0.0291105}}) {
    const contender leader = rule.measure({{832, wins / 832}}, side::leader);
    const contender challenger = rule.measure({{960, rival_wins / 960}}, side::challenger);
    CHECK(leader.centre - challenger.centre == to_six_digits(gap));
    CHECK(rule.beats(leader, challenger, 0));
    const auto widened = [](contender each, double factor) {
      return contender{each.centre, each.width * factor};
    };
    for (const double factor : {0.9999 * gap / needed, 1.0001 * gap / needed})
      CHECK(rule.beats(widened(leader, factor), widened(challenger, factor), 0) == (factor < gap / needed));
  }
}

TEST_CASE("the normal pair test matches its worked example") {
  const leader_comparison rule = eighth_round(reward_model::normal);
  const contender leader = rule.measure({{14, 0, 13}}, side::leader);
  const contender challenger = rule.measure({{16, 0, 60}}, side::challenger);
  CHECK(rule.level() == to_six_digits(10.559012));
  CHECK(leader.width == to_six_digits(1.110189));
  CHECK(challenger.width == to_six_digits(2.004400));
  CHECK(rule.least_slack(leader, challenger, 0) == to_six_digits(2.291318));
}

TEST_CASE("the bounded pair test matches its worked example") {
  const leader_comparison rule = eighth_round(reward_model::bounded);
  CHECK(rule.level() == to_six_digits(184.3489));
  CHECK(rule.measure({{832}, 80}, side::leader).centre == to_six_digits(-0.0296088));
  CHECK(rule.measure({{960}, 100}, side::challenger).centre == to_six_digits(0.0285644));
}

TEST_CASE("the race's grids match their worked examples") {
  const race_grid usual({.arms = 4, .places = 1, .delta = 0.05});
  CHECK(usual.rounds() == 28);
  CHECK(usual.window == 4);
  CHECK(usual.round_delta == Approx(0.05 / 27));
  CHECK(race_grid({.arms = 4, .places = 1, .delta = 0.05, .rounds = 6}).ends ==
        std::vector<pull_count>{0, 8, 338, 14'264, 602'249, 25'429'505, 1U << 30U});
  const race_grid closed({.arms = 4, .places = 1, .delta = 0.05, .closing_tolerance = 0.01});
  CHECK(closed.rounds() == 14);
  CHECK(closed.ends.back() == 40'944);
}

TEST_CASE("round 8 of a race tests its leader on a fresh batch of 832") {
  std::vector<plan> plans;
  play(coins({0.5, 0.5, 0.5, 0.5}), {.top = 1, .confidence = 0.95, .seed = 1},
       [&](const plan& jobs) { plans.push_back(jobs); });
  CHECK(plans.at(7).batches.front().count == 832);
  CHECK(plans.at(7).batches.back().count == 512);
}

TEST_CASE("the stand-in for the leaders beats no arm that one of them does not") {
  const leader_comparison rule = eighth_round(reward_model::normal);
  stream random(1);
  std::size_t beaten = 0;
  for (int trial = 0; trial < 500; ++trial) {
    const auto any = [&] { return contender{random.normal(), random.uniform()}; };
    const std::vector<std::optional<contender>> leaders{any(), any(), any()};
    const contender rival{-2, random.uniform()};
    if (rule.beats(stand_in(leaders, side::leader).value(), rival, 0)) {
      ++beaten;
      REQUIRE(std::ranges::all_of(leaders, [&](const auto& each) { return rule.beats(*each, rival, 0); }));
    }
  }
  CHECK(beaten > 50);
}

TEST_CASE("the skew guard holds back only an arm whose tail works against the test") {
  const leader_comparison rule = eighth_round(reward_model::normal);
  const tally spiky{600, 1, 600, 6000};
  normal_screen screen(true);
  CHECK(screen.admit(rule, 7, spiky, {spiky}, side::leader));
  CHECK_FALSE(screen.admit(rule, 7, spiky, {spiky}, side::challenger));
  CHECK(screen.notes(false).back().arms == std::vector<arm_index>{7});
  CHECK(normal_screen(false).admit(rule, 7, spiky, {spiky}, side::challenger));
}

TEST_CASE("race needs few pulls and rounds on four close coins") {
  const auto found = repeat(coins({0.5, 0.45, 0.43, 0.4}), {.top = 1, .confidence = 0.95, .agents = 2}, 1000);
  CHECK(found.certified == 1000);
  CHECK(found.mean_pulls < 11'000);
  CHECK(found.most_rounds <= 14);
}

TEST_CASE("a closed race certifies equal arms within any round cap") {
  const auto rounds = GENERATE(as<std::size_t>(), 1, 2, 3, 5, 50);
  const options asked{.top = 5, .confidence = 0.95, .tolerance = 0.02, .rounds = rounds, .agents = 2};
  const auto found = repeat(coins(std::vector(20, 0.5)), asked, 10);
  CHECK(found.certified == 10);
  CHECK(found.most_rounds <= rounds);
}

TEST_CASE("an open race ends a tie uncertified, with a small tolerance and a remedy") {
  const auto found = play(coins({0.5, 0.5, 0.2}), {.top = 1, .confidence = 0.95, .seed = 1});
  CHECK(found.status == status::uncertified);
  CHECK(found.guarantee.value().tolerance < 0.001);
  CHECK(has_note(found, "may be tied"));
}

TEST_CASE("a race spends a budget that is too small, and certifies when it is raised") {
  const bool paired = GENERATE(false, true);
  const auto means = evenly(10, 0.8, 0.2);
  const options asked{.top = 3, .confidence = 0.95, .budget = 1500, .seed = 1, .paired = paired};
  const auto first = play(coins(means), asked);
  CHECK(first.status == status::uncertified);
  CHECK(first.pulls >= 1490);
  const auto more = play_raised(coins(means), asked, {500'000});
  CHECK(more.status == status::certified);
  CHECK(is_right(more, means));
  CHECK(more.pulls < 100'000);
  for (std::size_t round = 0; round < first.rounds; ++round)
    CHECK(more.history[round].pulls == first.history[round].pulls);
}

TEST_CASE("races and planners work on values near 1e9 and near 1e-12") {
  const auto [centre, unit] = GENERATE(std::pair(1e9, 1.0), std::pair(0.0, 1e-12));
  const bool paired = GENERATE(false, true);
  const auto candidates = normals(evenly(6, centre + 5 * unit, centre), 2 * unit);
  const auto raced = play(candidates, {.top = 2, .confidence = 0.95, .seed = 1, .paired = paired});
  CHECK(raced.status == status::certified);
  CHECK(raced.pulls < 10'000);
  CHECK(sorted_answer(raced) == std::vector<std::size_t>{0, 1});
  const auto planned = play(candidates, {.top = 2, .budget = 3000, .seed = 1, .paired = paired});
  CHECK(sorted_answer(planned) == std::vector<std::size_t>{0, 1});
  CHECK(planned.arms[1].pulls > 3 * planned.arms.back().pulls);
}

TEST_CASE("constant normal arms are decided only after hundreds of equal values") {
  const bool paired = GENERATE(false, true);
  const auto found =
      play(normals({0.3, 0.2, 0.1}, 0), {.top = 1, .confidence = 0.95, .seed = 1, .paired = paired});
  CHECK(found.status == status::certified);
  CHECK(found.answer == std::vector<std::size_t>{0});
  CHECK(found.arms.back().pulls >= 512);
  CHECK(found.pulls < 5000);
  CHECK((paired || has_note(found, "Taken as constant")));
}

} // namespace topcut::testing
