// Values that are not normal, under `rewards: normal`. With `-s`, these print the rates in
// docs/guarantees.md.

#include "tests/support/catch.hpp"
#include "tests/support/play.hpp"

namespace topcut::testing {
namespace {

constexpr std::size_t spike_trials = 1000;

/// Draws one value of an arm. The stream is the same for all arms in a paired run, and `own` never is.
using arm_law = std::function<double(std::size_t arm, stream& shared, stream& own)>;

/// The trials that state a false claim, under each rule that certifies.
void check_false_claims(const arm_law& law, const std::vector<double>& means, options asked) {
  const auto candidates = function_arms(means.size(), [&](pull each) {
    stream shared(each.seed);
    stream own(long_seed(each.seed, each.arm + 1));
    return law(each.arm, shared, own);
  });
  asked.protocol.name = asked.paired ? "paired_race" : GENERATE("race", "adaptive_race", "paired_race");
  asked.top = 1;
  asked.confidence = 0.95;
  asked.agents = 1;
  asked.rewards = rewards::normal();
  std::size_t false_claims = 0;
  std::size_t certified = 0;
  for (asked.seed = 1; *asked.seed <= spike_trials; ++*asked.seed) {
    const result found = play(candidates, asked);
    certified += found.status == status::certified ? 1 : 0;
    false_claims += found.guarantee && !is_right(found, means, found.guarantee->tolerance) ? 1 : 0;
  }
  CAPTURE(asked.protocol.name, means);
  CHECK(false_claims <= spike_trials / 20);
  CHECK(certified == spike_trials);
}

} // namespace

TEST_CASE("spikes: an arm that stalls now and then is not certified as the fastest") {
  const double share = GENERATE(0.05, 0.1);
  const auto seconds = [=](std::size_t arm, stream& /*shared*/, stream& own) {
    return 0.01 * own.normal() + (arm == 0 ? 1.1 : own.uniform() < share ? 7 : 1);
  };
  check_false_claims(seconds, {1.1, 1 + 6 * share}, {.goal = goal::minimize, .tolerance = 0.02});
}

TEST_CASE("spikes: a long tail does not hide an arm's mean") {
  const auto log_normal = [](std::size_t arm, stream& /*shared*/, stream& own) {
    const double sigma = arm == 0 ? 1.5 : 0.25;
    return (arm == 0 ? 1 : 0.7) * std::exp(sigma * own.normal() - sigma * sigma / 2);
  };
  check_false_claims(log_normal, {1, 0.7}, {.tolerance = 0.05});
}

TEST_CASE("spikes: rare sales count towards revenue") {
  const auto revenue = [](std::size_t arm, stream& /*shared*/, stream& own) {
    return arm == 0 ? (own.uniform() < 0.02 ? 100.0 : 0.0) : (own.uniform() < 0.2 ? 5.0 : 0.0);
  };
  check_false_claims(revenue, {2, 1}, {.tolerance = 0.1});
}

TEST_CASE("spikes: the rare days that sell out count towards a stock's profit") {
  constexpr double cost = 0.1;
  std::vector<double> stocks;
  std::vector<double> means;
  for (const double stock : evenly(6, 100, 150)) {
    stocks.push_back(stock);
    // The expected sales from a normal demand of mean 100 and sd 30.
    const double z = (stock - 100) / 30;
    const double unmet = 30 * (std::exp(-z * z / 2) * 0.3989423 - z * std::erfc(z * 0.7071068) / 2);
    means.push_back(100 - unmet - cost * stock);
  }
  const auto profit = [&](std::size_t arm, stream& shared, stream& /*own*/) {
    return std::min(stocks[arm], 100 + 30 * shared.normal()) - cost * stocks[arm];
  };
  check_false_claims(profit, means, {.tolerance = 0.1, .paired = true});
}

TEST_CASE("a normal guarantee says what it assumes, and how rare a spike could have gone unseen") {
  const auto found = play(normals({5, 0}, 1), {.top = 1, .confidence = 0.95, .seed = 1, .paired = true});
  CHECK(found.pulls == 2 * 64);
  CHECK_THAT(found.guarantee.value().assumes, mentions("normal differences"));
  CHECK(found.guarantee.value().unseen_spike_share.value() == Approx(1 - std::pow(0.05, 1.0 / 64)));
}

TEST_CASE("a few normal pulls on a budget guarantee nothing") {
  CHECK_FALSE(play(normals({5, 0}, 1), {.top = 1, .budget = 40, .seed = 1}).guarantee);
  CHECK(play(normals({5, 0}, 1), {.top = 1, .budget = 400, .seed = 1, .protocol = {"uniform"}}).guarantee);
}

} // namespace topcut::testing
