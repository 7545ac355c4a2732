#include "protocols/fixed_time/general.hpp"
#include "protocols/fixed_time/verify.hpp"
#include "stats/complexity.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/play.hpp"

namespace topcut::testing {
namespace {

std::vector<double> two_pairs() {
  return {0.9, 0.8, 0.2, 0.1};
}

task<done> verify_only(context& run, paper::guess claim, double gamma) {
  const bool passed = co_await paper::verify(std::move(claim), run.problem.places, gamma, run.budget());
  run.standing.certified = passed;
  co_return done{};
}

/// Runs Algorithm 2 alone for the top two, 200 times.
trial_summary verify_claim(std::vector<double> means, std::vector<arm_index> top,
                           std::vector<double> estimates, double gamma, double budget) {
  const paper::guess claim{all_arms(means.size()), std::move(estimates), std::move(top)};
  const auto body = [&](context& run) { return verify_only(run, claim, gamma); };
  const options asked{.top = 2, .budget = floor_count(budget), .agents = 2};
  return repeat(coins(std::move(means)), with_protocol(asked, "general", body), 200);
}

options general_for(pull_count time) {
  return {.top = 2, .time = time, .agents = 2, .seed = 1, .protocol = {"general"}};
}

std::vector<double> two_among_hundred() {
  std::vector<double> means(100, 0.1);
  means[17] = means[60] = 0.9;
  return means;
}

} // namespace

TEST_CASE("Algorithm 2 pulls nothing for swapped estimates, a set of the wrong size or a small budget") {
  const double cost = 64 * 4 * measure_complexity(two_pairs(), 2, 0).top.value();
  for (const auto& refused : {verify_claim(two_pairs(), {0, 1}, {0.9, 0.2, 0.8, 0.1}, 4, 1e6),
                              verify_claim(two_pairs(), {0}, two_pairs(), 4, 1e6),
                              verify_claim(two_pairs(), {0, 1}, two_pairs(), 4, cost)}) {
    CHECK(refused.certified == 0);
    CHECK(refused.most_rounds == 0);
  }
  CHECK(verify_claim(two_pairs(), {0, 1}, two_pairs(), 4, cost + 4).certified == 200);
}

TEST_CASE("Lemma 12: a wrong set does not pass, even with estimates that agree with it") {
  const auto means = GENERATE(two_pairs(), std::vector{0.9, 0.501, 0.499, 0.1});
  const auto trials = verify_claim(means, {0, 2}, {0.9, 0.2, 0.8, 0.1}, 4, 1e6);
  CHECK(trials.most_rounds == 1);
  CHECK(trials.certified <= most_events(200, paper::verification_risk(4, 4)));
}

TEST_CASE("Lemma 12: estimates within a sixth of their gaps pass in one round of 256 gamma H + n pulls") {
  const double budget = 256 * 4 * measure_complexity(two_pairs(), 2, 0).top.value() + 4;
  const double error = GENERATE(-0.099, 0.099);
  const auto trials =
      verify_claim(two_pairs(), {0, 1}, {0.9 + error, 0.8 + error, 0.2 - error, 0.1 - error}, 4, budget);
  CHECK(200 - trials.certified <= most_events(200, 8 * std::exp(-4)));
  CHECK(trials.most_rounds == 1);
}

TEST_CASE("Lemma 13: below gamma H / 16 pulls, not even the right set passes") {
  const std::vector means{0.9, 0.505, 0.495, 0.1};
  const double budget = 8 * measure_complexity(means, 2, 0).top.value() / 16;
  // Estimates that overstate the gaps make the test affordable.
  const auto trials = verify_claim(means, {0, 1}, two_pairs(), 8, budget);
  CHECK(trials.most_rounds == 1);
  CHECK(trials.certified <= most_events(200, 8 * std::exp(-8)));
}

TEST_CASE("Algorithm 3 votes for the first of the most frequent sets, with median estimates") {
  const auto arms = all_arms(3);
  const std::vector<paper::guess> guesses{{arms, {0, 0, 9}, {2}}, {arms, {0, 1, 0}, {1}},
                                          {arms, {3, 2, 0}, {0}}, {arms, {0, 4, 0}, {1}},
                                          {arms, {9, 8, 0}, {0}}, {arms, {1, 9, 0}, {}}};
  const auto voted = paper::vote(guesses);
  CHECK(voted.top == std::vector<arm_index>{1});
  CHECK(voted.means == std::vector<double>{0.5, 3, 0});
}

TEST_CASE("Algorithm 3 is uncertified at time 1900 and certified at time 7200") {
  const auto confidence = GENERATE(as<std::optional<double>>(), std::nullopt, 0.95);
  auto asked = general_for(1900);
  asked.confidence = confidence;
  const auto early = repeat(coins(two_pairs()), asked, 200);
  CHECK(early.certified == 0);
  CHECK(early.wrong == 0);
  CHECK(has_note(play(coins(two_pairs()), asked), "No answer passed verification"));

  asked.time = 7200;
  CHECK(repeat(coins(two_pairs()), asked, 200).certified == 200);
  const auto found = play(coins(two_pairs()), asked);
  CHECK(found.guarantee.value().confidence == Approx(1 - 8 * std::exp(-8)).epsilon(1e-9));
  CHECK(found.rounds == 3);
}

TEST_CASE("Algorithm 3 runs its second level in the same rounds, and counts the risk of both") {
  std::vector<std::size_t> batches;
  const auto found = play(coins(two_pairs()), general_for(100'000),
                          [&](const plan& jobs) { batches.push_back(jobs.batches.size()); });
  CHECK(batches == std::vector<std::size_t>{(4 + 16) * 4, (4 + 16) * 2, 2 * 4});
  CHECK(found.status == status::certified);
  CHECK(1 - found.guarantee.value().confidence > 8 * std::exp(-8));
}

TEST_CASE("Algorithm 3 certifies only at a confidence of 70% or more, and at least the one asked for") {
  std::vector<double> means(1500, 0.0);
  means[0] = means[1] = 1;
  auto asked = general_for(2'000'000);
  const auto vacuous = play(coins(means), asked);
  CHECK(vacuous.status == status::uncertified);
  CHECK(has_note(vacuous, "under 70% confidence"));
  asked.confidence = 0.999;
  const auto raised = play(coins(means), asked);
  CHECK(raised.status == status::certified);
  CHECK(raised.guarantee.value().confidence >= 0.999);
}

TEST_CASE("Algorithms 3 and 8 state no false certificate on near ties") {
  const std::string name = GENERATE("general", "improved");
  auto asked = general_for(20'000);
  asked.confidence = 0.95;
  asked.protocol.name = name;
  const auto trials = repeat(coins({0.9, 0.502, 0.498, 0.1}), asked, 300);
  CHECK(trials.wrong > 0);
  CHECK(trials.false_guarantees == 0);
}

TEST_CASE("Algorithm 3 caps its copies, and says so") {
  const auto asked = general_for(10'000'000'000);
  std::size_t most_batches = 0;
  const auto found = play(coins(two_pairs()), asked, [&](const plan& jobs) {
    most_batches = std::max(most_batches, jobs.batches.size());
  });
  CHECK(has_note(found, "To bound memory"));
  CHECK(most_batches < std::size_t{1} << 18U); // The last of its nine levels alone would have 2^20.
  CHECK(found.status == status::certified);
}

TEST_CASE("Algorithms 6 to 8 keep all arms when the reduction fails") {
  const auto means = two_among_hundred();
  options asked{.top = 2, .budget = 156'000'000, .agents = 2, .seed = 1, .protocol = {"improved"}};
  std::size_t first_batches = 0;
  SECTION("as the paper's copies are too many to pay for") {}
  SECTION("as too few copies verify a winner") {
    asked.protocol.settings = {{"copies_scale", "0.002"}};
    first_batches = 100 * 50;
  }
  std::vector<std::size_t> batches;
  const auto found =
      play(coins(means), asked, [&](const plan& jobs) { batches.push_back(jobs.batches.size()); });
  CHECK(batches.at(0) >= first_batches);
  CHECK(has_note(found, "The reduction failed"));
  CHECK(found.status == status::certified);
  CHECK(is_right(found, means));
}

TEST_CASE("Algorithms 6 to 8 reduce the arms, and verify the dropped ones too") {
  const auto means = two_among_hundred();
  // Level 1 has 2,000 copies of 400,000 pulls.
  const options asked{.top = 2,
                      .budget = 2'632'000'000,
                      .agents = 2,
                      .seed = 1,
                      .protocol = {"improved", {{"beta", "1"}, {"copies_scale", "0.016"}}}};
  std::vector<bool> pulled_last;
  const auto found = play(coins(means), asked, [&](const plan& jobs) {
    pulled_last.assign(means.size(), false);
    for (const batch& job : jobs.batches)
      pulled_last[job.arm] = true;
  });
  CHECK(has_note(found, "The reduction kept 2 of the 100 arms"));
  CHECK(std::ranges::count(pulled_last, true) == 100);
  CHECK(found.status == status::certified);
  CHECK(is_right(found, means));
}

TEST_CASE("Algorithm 8 never certifies after a reduction that dropped a top arm") {
  auto means = two_among_hundred();
  means[3] = 0.5;
  // With 8 copies the reduction often misses a top arm.
  options asked{.top = 2,
                .confidence = 0.95,
                .budget = 12'000'000,
                .agents = 2,
                .protocol = {"improved", {{"beta", "1"}, {"copies_scale", "6.4e-5"}}}};
  const auto trials = repeat(coins(means), asked, 60);
  CHECK(trials.wrong > 0);
  CHECK(trials.certified > 0);
  CHECK(trials.false_guarantees == 0);
}

} // namespace topcut::testing
