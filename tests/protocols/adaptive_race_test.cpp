#include "protocols/fixed_confidence/adaptive_phase.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/play.hpp"

namespace topcut::testing {
namespace {

options adaptive_options(double tolerance, double confidence = 0.95) {
  return {.top = 1,
          .confidence = confidence,
          .tolerance = tolerance,
          .agents = 1,
          .seed = 1,
          .protocol = {"adaptive_race"}};
}

/// The first arms lead by a hair more than a tolerance of 0.1, so any other answer is wrong.
std::vector<double> barely_leading(std::size_t leaders, std::size_t count) {
  std::vector means(count, 0.5);
  for (std::size_t arm = 0; arm < leaders; ++arm)
    means[arm] += 0.101 * real(leaders - arm);
  return means;
}

/// The race's own evidence, but with the pair test only at the leader's sample mean, and not at every value.
task<done> trusts_the_leader(context& run) {
  auto arms = all_arms(run.problem.arms);
  const bet_shape shape{.model = *run.problem.model};
  while (!run.standing.certified) {
    auto jobs = spread_evenly(arms, 8 * arms.size());
    co_await play_round(std::move(jobs));
    run.order.sort(arms, by_mean(run.ledger.totals));
    tally second = run.ledger.totals[arms[1]];
    second.mean = shape.mirrored(second.mean);
    const double tried = shape.mirrored(run.ledger.totals[arms[0]].mean + run.problem.tolerance);
    run.standing.certified = mean_evidence(shape, {second, 0.25}).above(tried) >= 1 / *run.problem.delta;
  }
  co_return done{};
}

/// Sorted, over 40 seeds. Every run must be certified.
std::vector<pull_count> pulls_to_certify(const arms& candidates, options asked) {
  std::vector<pull_count> pulls;
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    asked.seed = seed;
    const result ended = play(candidates, asked);
    CHECK(ended.status == status::certified);
    pulls.push_back(ended.pulls);
  }
  std::ranges::sort(pulls);
  return pulls;
}

arms spiky_twins() {
  return function_arms(2, [](const pull& one) {
    stream random(one.seed);
    return random.normal() + (random.uniform() < 0.01 ? std::copysign(1000, random.normal()) : 0);
  });
}

} // namespace

TEST_CASE("the adaptive race keeps its confidence on near ties") {
  const auto model = GENERATE(rewards::binary(), rewards::range(0, 1), rewards::normal());
  const std::size_t count = GENERATE(2U, 10U);
  options asked = adaptive_options(0.1, 0.7);
  asked.rewards = model;
  asked.budget = GENERATE(std::optional<pull_count>(), std::optional<pull_count>(1500));
  const bool selects = GENERATE(false, true) && count > 2;
  if (selects) {
    asked.top.reset();
    asked.select = 2;
  }
  CAPTURE(model.model, count, asked.budget.has_value(), selects);
  const auto means = barely_leading(selects ? 2 : 1, count);
  const auto summary = repeat(model.has_range() ? coins(means) : normals(means, 0.5), asked, 100);
  CHECK(summary.false_guarantees <= 30);
  CHECK((asked.budget || summary.certified == 100));
}

TEST_CASE("the near ties expose an adaptive race that takes the leader's mean for known") {
  const options asked = with_protocol(adaptive_options(0.1, 0.7), "adaptive_race", trusts_the_leader);
  const auto candidates = GENERATE(coins(barely_leading(1, 10)), normals(barely_leading(1, 10), 0.5));
  CHECK(repeat(candidates, asked, 300).false_guarantees > most_events(300, 0.3));
}

TEST_CASE("the adaptive race needs far fewer pulls than the race when there is a tolerance") {
  const auto candidates = GENERATE(normals(evenly(60, 1, 0), 1), coins(evenly(60, 0.8, 0.3)));
  options asked = adaptive_options(0.05);
  asked.top = GENERATE(5U, 55U);
  const auto adaptive = repeat(candidates, asked, 10);
  asked.protocol.name = "race";
  CHECK(adaptive.certified == 10);
  CHECK(adaptive.wrong == 0);
  CHECK(1.4 * adaptive.mean_pulls < repeat(candidates, asked, 10).mean_pulls);
}

TEST_CASE("the adaptive race ends on spikes, on one noisy arm, on constants and on zeros") {
  std::vector deviations(10, 0.001);
  deviations[3] = 1;
  const arms one_noisy{.roster = numbered(10), .source = normal_source{std::vector(10, 0.0), deviations}};
  const std::vector<std::tuple<arms, rewards, double>> cases{
      {spiky_twins(), rewards::normal(), 10},
      {one_noisy, rewards::normal(), 0.1},
      {normals({3, 3, 3, 2}, 0), rewards::normal(), 0.1},
      {coins({0, 0, 0}), rewards::binary(), 0.01},
      {coins({0, 0, 0}), rewards::range(0, 1), 0.01}};
  for (const auto& [candidates, model, tolerance] : cases) {
    CAPTURE(candidates.roster->size(), model.model);
    options asked = adaptive_options(tolerance);
    asked.rewards = model;
    const auto pulls = pulls_to_certify(candidates, asked);
    CHECK(pulls.back() <= 25 * pulls[pulls.size() / 2]);
  }
}

TEST_CASE("the adaptive race waits for the floors of normal values, and names constant arms") {
  options asked = adaptive_options(0.1);
  asked.top = GENERATE(1U, 3U);
  const result distant = play(normals({30, 20, 10, 0}, 1), asked);
  for (const arm_result& row : distant.arms)
    CHECK(row.pulls >= (row.verdict == verdict::in ? 100U : 60U));
  CHECK(distant.pulls <= 400);

  const result constant = play(normals({3, 2, 1, 0}, 0), asked);
  for (const arm_result& row : constant.arms)
    CHECK((row.pulls >= 512 && row.pulls < 600));
  CHECK(has_note(constant, "Taken as constant"));
}

TEST_CASE("an adaptive race that is interrupted states a tolerance that holds and shrinks") {
  const auto means = evenly(8, 0.6, 0.5);
  options asked = adaptive_options(0.001, 0.999);
  asked.top = 3;
  const auto candidates = GENERATE_COPY(coins(means), normals(means, 0.5));
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    asked.seed = seed;
    const result early = play_interrupted(candidates, asked, 6);
    const result late = play_interrupted(candidates, asked, 11);
    CHECK(is_right(early, means, early.guarantee.value().tolerance));
    CHECK(is_right(late, means, late.guarantee.value().tolerance));
    CHECK(late.guarantee->tolerance < early.guarantee->tolerance);
  }
}

TEST_CASE("the planner's pulls count towards an adaptive race's certificate") {
  const arms candidates = normals(evenly(10, 0.9, 0), 1);
  options asked = adaptive_options(0.1);
  asked.budget = ceil_count(1.5 * repeat(candidates, asked, 40).mean_pulls);
  CHECK(repeat(candidates, asked, 40).certified >= 28);
  asked.budget = 700;
  CHECK(play_raised(candidates, asked, {900, 100'000}).status == status::certified);
}

TEST_CASE("a closing round ends an adaptive race whose bets make no headway") {
  const auto inflate_spread = [](outcome& results) {
    for (tally& pulls : results.tallies)
      pulls.m2 = std::pow(real(pulls.count), 4);
  };
  options asked = adaptive_options(0.1);
  asked.rewards = rewards::range(0, 1);
  const result ended = play_tampered(coins({0.4, 0.6, 0.4}), asked, inflate_spread);
  const closing_round last({.tolerance = 0.1}, 3, 1, 0.05);
  CHECK(ended.status == status::certified);
  CHECK(ended.answer == std::vector<std::size_t>{1});
  CHECK(ended.history.back().pulls == 3 * last.pulls_each);
  CHECK(real(ended.pulls) <= last.due_after + 3 * real(last.pulls_each));
}

} // namespace topcut::testing
