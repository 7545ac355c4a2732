#include "engine/run_state.hpp"
#include "protocols/fixed_time/simple.hpp"
#include "stats/complexity.hpp"
#include "tests/support/play.hpp"
#include "tests/support/property.hpp"

namespace topcut::testing {
namespace {

std::vector<std::size_t> open_by_round(const result& found) {
  std::vector<std::size_t> open(found.history.size());
  std::ranges::transform(found.history, open.begin(), &round_summary::open);
  return open;
}

task<done> simple_into(context& run, paper::guess& found) {
  auto field = paper::decisions::of(run);
  const auto limit = paper::step_budget::left_in(run);
  co_await paper::simple(field, limit);
  found = field.best_guess();
  co_return done{};
}

} // namespace

TEST_CASE("the paper's fixed-time protocols keep to any budget, time and round cap") {
  const std::string name = GENERATE("simple", "halving", "sar", "collab", "general", "improved", "two_step");
  INFO(name);
  holds(150, [&] {
    const auto between = [](std::size_t least, std::size_t most) {
      return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
    };
    const std::size_t arms = between(2, between(0, 3) == 0 ? 120 : 12);
    const std::size_t places = std::min(between(1, arms - 1), between(0, 1) == 0 ? 2 : arms);
    const pull_count budget = arms + between(0, std::size_t{1} << between(0, 16)) / 2;
    options asked{
        .agents = between(1, between(0, 1) == 0 ? 3 : 200), .seed = between(1, 1000), .protocol = {name}};
    (name == "two_step" ? asked.select : asked.top) = places;
    if (between(0, 1) == 0)
      asked.budget = budget;
    else
      asked.time = ceil_divide(budget, *asked.agents);
    if (between(0, 1) == 0)
      asked.rounds = between(1, 9);
    if (name == "collab" || name == "general" || name == "improved")
      asked.protocol.settings = {{"base_size", "4"}, {"q_scale", "0.05"}};
    if (name == "improved")
      asked.protocol.settings["copies_scale"] = "1e-5";

    const auto found = play(coins(evenly(arms, 1, 0.5 * real(between(0, 2)))), asked);
    RC_ASSERT(!has_note(found, "The run stopped"));
    RC_ASSERT(found.answer.size() == (asked.top ? places : 1));
    RC_ASSERT(std::ranges::all_of(found.arms, [](const arm_result& row) { return row.pulls > 0; }));
  });
}

TEST_CASE("Algorithm 11 follows the paper's n_r and T_r") {
  const auto found =
      play(coins(evenly(1000, 0.9, 0.1)),
           {.top = 5, .time = 40'000, .rounds = 3, .agents = 2, .seed = 1, .protocol = {"simple"}});
  REQUIRE(open_by_round(found) == std::vector<std::size_t>{1000, 100, 10});
  CHECK(found.history[0].pulls == 1000 * 20);
  CHECK(found.history[1].pulls == 100 * (200 - 20));
  CHECK(found.history[2].pulls == 10 * (2000 - 200));
  CHECK(has_note(found, "too small for the paper's proof"));
}

TEST_CASE("Algorithm 11 pulls each arm where the listing's T_1 is zero") {
  const auto agents = GENERATE(as<std::size_t>(), 1, 8);
  const auto found =
      play(coins(evenly(100, 0.9, 0.1)),
           {.top = 5, .time = 399, .rounds = 3, .agents = agents, .seed = 1, .protocol = {"simple"}});
  CHECK(found.history.at(0).pulls == (agents == 1 ? 100U : 700U));
  CHECK(found.rounds == 3);
}

TEST_CASE("Lemma 28: Algorithm 11 gives a top-m certificate within its time and rounds") {
  const auto means = evenly(16, 0.9, 0.15);
  const auto rounds = GENERATE(as<std::size_t>(), 1, 2, 4);
  const double complexity = measure_complexity(means, 4, 0).top.value();
  const pull_count time = ceil_count(paper::lemma_28_budget(16, rounds, complexity, 0.01) / 4);
  std::size_t failures = 0;
  for (std::uint64_t seed = 1; seed <= 100; ++seed) {
    paper::guess guess;
    const options asked{.top = 4, .time = time, .agents = 4, .seed = seed};
    auto capped = with_protocol(asked, "simple", [&](context& run) { return simple_into(run, guess); });
    capped.rounds = rounds;
    const auto found = play(coins(means), capped);
    REQUIRE(found.rounds == rounds);
    REQUIRE(found.time <= time);
    bool certificate = guess.top == all_arms(4);
    for (std::size_t arm = 0; arm < means.size(); ++arm) {
      const double gap = std::abs(means[arm] - means[arm < 4 ? 4 : 3]);
      certificate = certificate && std::abs(guess.means[arm] - means[arm]) < gap / 4;
    }
    failures += certificate ? 0 : 1;
  }
  CHECK(failures <= most_events(100, 0.01));
  CHECK(play(coins(means),
             {.top = 4, .time = time, .rounds = rounds, .agents = 4, .seed = 1, .protocol = {"simple"}})
            .notes.empty());
}

TEST_CASE("halving spends the budget in step, and is right where simple is not") {
  const auto candidates = coins(evenly(60, 0.8, 0.2));
  options asked{.top = 6, .budget = 100'000, .agents = 4, .seed = 1, .protocol = {"halving"}};
  const auto found = play(candidates, asked, [](const plan& jobs) {
    CHECK(std::ranges::count(jobs.batches, jobs.batches[0].count, &batch::count) == std::ssize(jobs.batches));
  });
  CHECK(found.rounds == 5);
  CHECK(found.pulls > 99'900);

  const std::size_t wrong = repeat(candidates, asked, 1000).wrong;
  asked.protocol.name = "simple";
  CHECK(wrong <= most_events(1000, 0.05));
  CHECK(repeat(candidates, asked, 1000).wrong > most_events(1000, 0.05));
}

TEST_CASE("halving ranks all arms rightly through drift and changed counts") {
  const auto means = evenly(16, 1.6, 0.1);
  const problem question{.arms = 16, .places = 3, .budget = 5000, .seed = 1};
  const run_setup setup{.protocol = *catalogue().find("halving"), .problem = question};
  run_state run(setup);
  for (double drift = 0; const plan* jobs = run.next(); drift -= 50) {
    round_outcome round;
    for (const batch& job : jobs->batches)
      round.results.tallies.push_back(
          {.count = job.count + 40 * pull_count{job.arm}, .mean = means[job.arm] + drift});
    run.take(std::move(round));
  }
  const standing end = run.current();
  CHECK(run.so_far().rounds == 4);
  CHECK(end.answer == all_arms(3));
  CHECK(std::ranges::is_sorted(end.scores, std::greater{}));
  CHECK(run.so_far().totals[15].mean > run.so_far().totals[2].mean);
}

TEST_CASE("sar settles one arm a round, and merges phases among many arms or under a cap") {
  options asked{.top = 2, .budget = 100'000, .seed = 1, .protocol = {"sar"}};
  const auto means = evenly(6, 3, -2);
  const auto found = play(normals(means, 5), asked);
  CHECK(open_by_round(found) == std::vector<std::size_t>{6, 5, 4, 3, 2});
  CHECK(is_right(found, means));
  CHECK(real(found.arms[1].pulls) / real(found.arms[5].pulls) == Approx(3).epsilon(0.001));
  CHECK(play(coins(evenly(100, 0.9, 0.1)), asked).history.at(1).open == 85);
  asked.rounds = 2;
  CHECK(open_by_round(play(normals(means, 5), asked)) == std::vector<std::size_t>{6, 4});
}

TEST_CASE("two_step finds the arm of every rank") {
  const auto rank = GENERATE(as<std::size_t>(), 1, 2, 5, 9, 10);
  const auto candidates = normals(evenly(10, 10, 1), 4);
  const options asked{.select = rank, .budget = 20'000, .rounds = 4, .seed = 1, .protocol = {"two_step"}};
  CHECK(repeat(candidates, asked, 50).wrong <= most_events(50, 0.001));
  CHECK(play(candidates, asked).pulls > 19'900);
}

TEST_CASE("two_step gives its second half to the top m alone") {
  options asked{.select = 4, .budget = 8000, .rounds = 2, .seed = 1, .protocol = {"two_step"}};
  const auto candidates = normals(evenly(10, 10, 1), 1);
  const auto found = play(candidates, asked);
  for (const arm_result& row : found.arms)
    CHECK(row.pulls == (row.arm < 4 ? 1400U : 400U));
  asked.rounds = 1;
  const auto hurried = play(candidates, asked);
  CHECK(hurried.answer == std::vector<std::size_t>{3});
  CHECK(has_note(hurried, "the first one decided"));
}

} // namespace topcut::testing
