// `max_cost` and `deadline`.

#include "tests/support/catch.hpp"
#include "tests/support/play.hpp"

#include <topcut/topcut.hpp>

namespace topcut::testing {
namespace {

/// Close coins, of which the best costs ten times as much as the worst. `spent` adds up what was paid.
arms priced_coins(double& spent) {
  return function_arms(4, [&spent](pull each) {
    stream random(long_seed(each.seed, each.arm));
    const double cost = (0.01 + 0.03 * real(each.arm)) * (0.5 + random.uniform());
    spent += cost;
    return record{.value = random.uniform() < 0.5 + 0.01 * real(each.arm) ? 1.0 : 0.0, .cost = cost};
  });
}

} // namespace

TEST_CASE("a run with only a max_cost uses most of it, and no more") {
  double spent = 0;
  options asked{.top = 1, .rewards = rewards::binary()};
  asked.seed = GENERATE(1U, 2U, 3U);
  asked.paired = GENERATE(false, true);
  asked.confidence = GENERATE(std::optional<double>(), std::optional(0.9999));
  asked.max_cost = GENERATE(10.0, 100.0);
  const result found = run(priced_coins(spent), asked);
  CAPTURE(*asked.paired, asked.confidence.has_value(), found.rounds);
  CHECK(spent >= 0.9 * *asked.max_cost);
  CHECK(spent <= *asked.max_cost + 0.15);
  CHECK(found.cost.value() == Approx(spent));
  CHECK(found.status == status::uncertified);
}

TEST_CASE("a max_cost cuts a round short that it cannot pay for") {
  double spent = 0;
  options asked{.top = 1, .budget = 10'000, .seed = 1, .protocol = {"uniform"}, .rewards = rewards::binary()};
  asked.max_cost = 5;
  const result found = run(priced_coins(spent), asked);
  CHECK(spent <= 5.15);
  CHECK(found.rounds == 0);
  CHECK(has_note(found, "stopped at its `max_cost`"));
}

TEST_CASE("a max_cost needs pulls that give their cost") {
  options asked{.top = 1};
  asked.max_cost = 5;
  CHECK_THROWS_WITH(run(function_arms(2, [](pull) { return 1.0; }), asked), mentions("no pull gave one"));
  CHECK_THROWS_WITH(run(coins({0.1, 0.2}), asked), mentions("have no cost"));
}

} // namespace topcut::testing
