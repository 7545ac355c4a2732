#include "stats/chance.hpp"
#include "stats/event_count.hpp"
#include "stats/numbers.hpp"
#include "stats/stream.hpp"
#include "tests/support/catch.hpp"

#include <functional>
#include <numeric>

namespace topcut::testing {
namespace {

tally coin_tally(pull_count count, pull_count ones) {
  const double mean = real(ones) / real(count);
  return {count, mean, real(count) * mean * (1 - mean)};
}

tally normal_tally(pull_count count, double mean, double sd) {
  return {count, mean, real(count - 1) * square(sd)};
}

std::vector<arm_index> best_by_mean(std::span<const tally> pulls, std::size_t places) {
  auto order = all_arms(pulls.size());
  std::ranges::sort(order, {}, [&](arm_index arm) { return std::pair(-pulls[arm].mean, arm); });
  order.resize(places);
  return order;
}

chances chances_of_best(const std::vector<tally>& pulls, bool binary, std::size_t places,
                        double tolerance = 0) {
  const auto answer = best_by_mean(pulls, places);
  return chances_from_tallies(pulls, binary, {.answer = answer, .places = places, .tolerance = tolerance})
      .value();
}

} // namespace

TEST_CASE("chance: the count of events agrees with a sum over all outcomes") {
  const std::vector<double> each{0.9, 0.9, 0.9, 0.5, 0.2, 0.2, 0.999, 1, 0, 0.01};
  const event_count count(
      std::vector<like_events>{{3, 0.9}, {1, 0.5}, {2, 0.2}, {1, 0.999}, {1, 1}, {1, 0}, {1, 0.01}});
  for (std::size_t left_out = 0; left_out < each.size(); ++left_out) {
    std::vector<double> masses(each.size() + 1);
    for (unsigned outcome = 0; outcome < 1U << each.size(); ++outcome) {
      double mass = 1;
      std::size_t events = 0;
      for (std::size_t i = 0; i < each.size(); ++i) {
        const bool occurs = (outcome >> i & 1U) != 0;
        mass *= occurs ? each[i] : 1 - each[i];
        events += occurs && i != left_out ? 1 : 0;
      }
      masses[events] += mass;
    }
    std::exclusive_scan(masses.begin(), masses.end(), masses.begin(), 0.0);
    for (std::size_t limit = 0; limit < masses.size(); ++limit)
      CHECK(count.below(limit, each[left_out]) == Approx(masses[limit]).margin(1e-9));
  }
  CHECK(event_count(std::vector<like_events>{{1002, 0.5}}).below(501, 0.5) == Approx(0.5));
}

TEST_CASE("chance: a tie is a toss-up, a clear lead is capped, and a tolerance helps") {
  const std::vector tied{coin_tally(400, 200), coin_tally(400, 200)};
  CHECK(chances_of_best(tied, true, 1).answer == Approx(0.5).margin(0.01));
  CHECK(chances_of_best(tied, true, 1, 0.1).answer > 0.98);
  const auto clear = chances_of_best({coin_tally(400, 400), coin_tally(400, 0)}, true, 1);
  CHECK(clear.answer == 0.99);
  CHECK(clear.arms[1] < 0.001);
}

TEST_CASE("chance: it does not depend on the unit, or on an arm that is far behind") {
  const auto with = [](double scale, double offset, double last) {
    std::vector pulls{normal_tally(100, 1.2, 1), normal_tally(100, 1, 1), normal_tally(100, last, 1)};
    for (tally& arm : pulls)
      arm = arm.mapped(scale, offset);
    return chances_of_best(pulls, false, 1);
  };
  const chances plain = with(1, 0, 0);
  CHECK(plain.answer == Approx(plain.arms[0]).margin(0.005));
  CHECK(with(1e-30, 0, 0).answer == Approx(plain.answer));
  CHECK(with(1e40, 1e44, 0).answer == Approx(plain.answer).margin(1e-3));
  CHECK(with(1, 0, -1e7).answer == Approx(plain.answer).margin(0.1));
}

TEST_CASE("chance: the arms' chances add up to the size of the answer, however many arms are grouped") {
  const auto [count, places] =
      GENERATE(table<std::size_t, std::size_t>({{8, 3}, {300, 1}, {20'000, 5}, {20'000, 9000}}));
  stream random(count);
  std::vector<tally> pulls;
  pulls.reserve(count);
  for (std::size_t arm = 0; arm < count; ++arm)
    pulls.push_back(normal_tally(10, 0.4 * random.normal(), 1));
  const auto estimate = chances_of_best(pulls, false, places);
  CHECK(std::reduce(estimate.arms.begin(), estimate.arms.end()) == Approx(real(places)).epsilon(0.03));
}

TEST_CASE("chance: on coins drawn at random, answers are right about as often as it says") {
  const bool select = GENERATE(false, true);
  constexpr std::size_t trials = 200;
  double said = 0;
  double right = 0;
  for (std::size_t trial = 0; trial < trials; ++trial) {
    stream random(trial);
    std::vector<double> means(8);
    std::vector<tally> pulls;
    for (double& mean : means) {
      mean = random.uniform();
      pulls.push_back(coin_tally(60, random.binomial(60, mean)));
    }
    const auto best = best_by_mean(pulls, 2);
    const auto answer = std::span(best).last(select ? 1 : 2);
    said += chances_from_tallies(pulls, true, {answer, 2, select, 0.02}).value().answer / real(trials);
    const double least = std::min(means[answer.front()], means[answer.back()]);
    std::vector<double> ranked = means;
    std::ranges::sort(ranked, std::greater{});
    means[best[0]] = means[best[1]] = 0;
    const double miss = select ? std::abs(least - ranked[1]) : std::ranges::max(means) - least;
    right += miss <= 0.02 ? 1 / real(trials) : 0;
  }
  CHECK(said == Approx(right).margin(0.1));
}

TEST_CASE("chance: there is none without a spread to judge by, or for an arm that was not measured") {
  const std::vector<arm_index> first{0};
  const chance_question question{.answer = first, .places = 1};
  CHECK_FALSE(chances_from_tallies(std::vector<tally>{{1, 5}, {1, 3}}, false, question));
  CHECK_FALSE(chances_from_tallies(std::vector<tally>{{9, 5}, {9, 3}}, false, question));
  CHECK_FALSE(chances_from_tallies(std::vector{tally{}, coin_tally(9, 3)}, true, question));
  CHECK(chances_from_tallies(std::vector{coin_tally(9, 6), tally{}}, true, question).value().answer < 0.7);
  CHECK_FALSE(chances_from_scores(std::vector{1.0, -infinity}, std::vector{0.1, 0.1}, question));
  CHECK(chances_from_scores(std::vector{1.0, 0.9}, std::vector{0.0, 0.0}, question).value().answer == 0.99);
  CHECK(chances_from_scores(std::vector{0.0, 0.0}, std::vector{0.0, 0.0}, question).value().answer ==
        Approx(0.5).margin(0.01));
}

} // namespace topcut::testing
