// Tolerances that are a share of the mean, and races that must meet one in few rounds.

#include "tests/support/catch.hpp"
#include "tests/support/play.hpp"

#include <topcut/error.hpp>

namespace topcut::testing {

TEST_CASE("a relative tolerance compares ordinary means, unless geometric ones are asked for") {
  // Arm 1 costs 132 on average, but its geometric mean is 69.
  const auto costs = function_arms(2, [](pull each) {
    stream random(each.seed);
    return each.arm == 0 ? 100 + random.normal() : random.uniform() < 0.5 ? 20 : 244;
  });
  options asked{.top = 1,
                .goal = goal::minimize,
                .confidence = 0.95,
                .tolerance = 0.02,
                .relative_tolerance = true,
                .seed = 1};
  asked.rewards = GENERATE(rewards::normal(), rewards::range(1, 300));
  asked.paired = GENERATE(false, true);
  const result ordinary = play(costs, asked);
  CHECK(ordinary.status == status::certified);
  CHECK(ordinary.answer == std::vector<std::size_t>{0});
  CHECK(ordinary.guarantee.value().confidence == 0.95);
  CHECK(ordinary.guarantee.value().relative);
  asked.average = average::geometric;
  CHECK(play(costs, asked).answer == std::vector<std::size_t>{1});
  asked.relative_tolerance = false;
  CHECK_THROWS_WITH(play(costs, asked), mentions("as a share"));
}

TEST_CASE("a relative tolerance settles a tie, with zeros or means below zero") {
  const auto tied = GENERATE(coins({0.3, 0.3}), normals({-5, -5}, 1));
  options asked{.top = 1, .confidence = 0.95, .tolerance = 0.1, .relative_tolerance = true, .seed = 1};
  asked.goal = GENERATE(goal::maximize, goal::minimize);
  asked.protocol.name = GENERATE("auto", "race", "paired_race");
  const result found = play(tied, asked);
  CHECK(found.status == status::certified);
  CHECK(found.pulls < 60'000);
}

TEST_CASE("a relative tolerance keeps its confidence on near ties") {
  const std::vector means{0.601, 0.5};
  const auto candidates = GENERATE_REF(coins(means), normals(means, 0.5));
  options asked{.top = 1, .confidence = 0.7, .tolerance = 0.2, .relative_tolerance = true, .agents = 1};
  asked.goal = GENERATE(goal::maximize, goal::minimize);
  asked.protocol.name = GENERATE("adaptive_race", "race", "paired_race");
  std::size_t wrong = 0;
  for (asked.seed = 1; *asked.seed <= 300; ++*asked.seed)
    wrong += is_right(play(candidates, asked), means) ? 0 : 1;
  CAPTURE(asked.protocol.name);
  CHECK(wrong <= most_events(300, 0.3));
}

TEST_CASE("a run that falls short states its relative tolerance as a share") {
  const result found =
      play(normals({100, 100}, 10),
           {.top = 1, .tolerance = 0.001, .relative_tolerance = true, .budget = 2000, .seed = 1});
  CHECK(found.guarantee.value().tolerance > 0.01);
  CHECK(found.guarantee.value().tolerance < 0.04);
}

TEST_CASE("a normal race with few rounds sizes them from its pilot") {
  std::vector<double> means(10);
  means[0] = 0.101;
  const auto [rounds, enough] = GENERATE(std::pair(3U, 150'000U), std::pair(5U, 40'000U));
  options asked{.top = 1, .confidence = 0.95, .tolerance = 0.1, .rounds = rounds, .agents = 1};
  asked.paired = GENERATE(false, true);
  const std::size_t trials = *asked.paired ? 40 : 400;
  std::size_t missed = 0;
  for (asked.seed = 1; *asked.seed <= trials; ++*asked.seed) {
    const result found = play(normals(means, 1), asked);
    missed +=
        found.status == status::certified && found.pulls <= enough && is_right(found, means, 0.1) ? 0 : 1;
  }
  CAPTURE(rounds, *asked.paired);
  CHECK(missed <= most_events(trials, 0.05));
}

} // namespace topcut::testing
