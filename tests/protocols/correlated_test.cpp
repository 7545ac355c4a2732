#include "stats/correlated_hardness.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/correlations.hpp"

#include <topcut/error.hpp>

namespace topcut::testing {
namespace {

arms instance_arms(const std::string& name) {
  return normal_vectors(correlated_instance_named(name).matrix);
}

/// Two pairs of arms, and nothing between them.
std::vector<double> two_pairs(double first, double second) {
  return matrix_of(4, [&](auto j, auto l) { return j / 2 != l / 2 ? 0 : j == 0 ? first : second; });
}

} // namespace

TEST_CASE("correlated_race certifies in few rounds with fewer pulls than se_c") {
  options asked{.correlated = 4, .confidence = 0.95, .agents = 4};
  const auto race = repeat_correlated(instance_arms("paper20"), asked, 30);
  asked.protocol.name = "se_c";
  const auto paper = repeat_correlated(instance_arms("paper20"), asked, 8);
  CHECK(race.certified == 30);
  CHECK(paper.certified == 8);
  CHECK(race.wrong + paper.wrong <= most_events(38, 0.05));
  CHECK(race.most_rounds <= 14);
  CHECK(race.mean_pulls < 1.1 * 8900);
  CHECK(race.mean_pulls < paper.mean_pulls / 2);
}

TEST_CASE("correlated_race keeps its error rate at a near tie") {
  const std::string kind = GENERATE("difference", "pearson");
  options asked{.correlated = 2, .confidence = 0.7, .agents = 1};
  asked.protocol = {"correlated_race", {{"estimator", kind}, {"max_vectors", "1000"}}};
  const auto summary = repeat_correlated(normal_vectors(two_pairs(0.6, 0.599)), asked, 200);
  CHECK(summary.wrong > 60);
  // A false certificate needs a bound to fail in one of only four checkpoints, which share 4/14 of delta.
  CHECK(summary.false_guarantees <= most_events(200, 0.3 * 4 / 14));
}

TEST_CASE("a tie of correlated sets ends at the cap, or at the tolerance") {
  const auto tied = normal_vectors(block_matrix(6, 3, 0.7, 0.1));
  options asked{.correlated = 2, .confidence = 0.95, .seed = 1};
  asked.protocol = {GENERATE("correlated_race", "se_c"), {{"max_vectors", "2000"}}};
  const auto capped = play(tied, asked);
  CHECK(capped.status == status::uncertified);
  CHECK(has_note(capped, "max_vectors"));
  CHECK(sorted_answer(capped).back() < 3);
  CHECK(capped.arms.front().pulls <= 2000);

  const auto settled = play(tied, {.correlated = 2, .confidence = 0.95, .tolerance = 0.05, .seed = 1});
  CHECK(settled.status == status::certified);
  CHECK(settled.correlation->mean == Approx(0.7).margin(0.05));
}

TEST_CASE("correlated_race states a true tolerance when its budget is too small") {
  const auto& instance = correlated_instance_named("rivals40");
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    const auto result = play(instance_arms("rivals40"),
                             {.correlated = 4, .confidence = 0.95, .budget = 12'000, .seed = seed});
    CHECK(result.status == status::uncertified);
    CHECK(result.pulls > 11'960);
    CHECK(result.pulls <= 12'000);
    double mean = 0;
    for (const pair_estimate& pair : result.correlation->pairs)
      mean += instance.matrix[pair.first * 40 + pair.second] / 6;
    CHECK(0.6 - mean <= result.guarantee.value().tolerance);
  }
}

TEST_CASE("correlated_race certifies within a round cap") {
  const auto result =
      play(instance_arms("paper20"), {.correlated = 4, .confidence = 0.95, .rounds = 4, .seed = 1});
  CHECK(result.status == status::certified);
  CHECK(result.rounds <= 4);
}

TEST_CASE("correlated_halving and sr_c beat uniform, and the difference estimator the classical one") {
  const auto errors = [](protocol_choice choice) {
    const options asked{.correlated = 4, .budget = 600, .agents = 1, .protocol = std::move(choice)};
    return repeat_correlated(instance_arms("paper20"), asked, 300).wrong;
  };
  CHECK(errors({"correlated_halving"}) <= most_events(300, 0.06));
  CHECK(errors({"sr_c"}) <= most_events(300, 0.085));
  CHECK(errors({"uniform"}) > most_events(300, 0.085));
  CHECK(errors({"uniform", {{"estimator", "classical"}}}) > most_events(300, 0.3));
}

TEST_CASE("correlated protocols keep to their budget, time and rounds by themselves") {
  const std::string name = GENERATE("correlated_halving", "correlated_race", "uniform", "sr_c");
  const auto places = GENERATE(as<std::size_t>(), 2, 4, 8);
  const auto agents = GENERATE(as<std::size_t>(), 1, 20);
  const auto rounds = GENERATE(as<std::size_t>(), 1, 3, 100);
  const auto pulls = GENERATE(as<pull_count>(), 11, 500);
  const bool timed = GENERATE(false, true);
  options asked{.correlated = places,
                .confidence = 0.9,
                .rounds = rounds,
                .agents = agents,
                .seed = 1,
                .protocol = {name}};
  (timed ? asked.time : asked.budget) = pulls;
  CAPTURE(name, places, agents, rounds, pulls, timed);
  try {
    const auto result = play(normal_vectors(block_matrix(9, 0, 0, 0.3)), asked);
    CHECK((timed ? result.time : result.pulls) <= pulls);
    CHECK(result.rounds <= rounds);
    CHECK(result.answer.size() == places);
    CHECK_FALSE(has_note(result, "The run stopped"));
  } catch (const error& refusal) {
    CHECK(name == "sr_c");
    CHECK(refusal.key() == "rounds");
  }
}

TEST_CASE("a correlated protocol names the least budget that it takes") {
  const auto [name, least] =
      GENERATE(table<std::string, pull_count>({{"correlated_halving", 80}, {"uniform", 80}, {"sr_c", 172}}));
  options asked{
      .correlated = 4, .budget = least - 1, .seed = 1, .protocol = {name, {{"estimator", "pearson"}}}};
  CHECK_THROWS_WITH(play(instance_arms("paper20"), asked), mentions("at least " + std::to_string(least)));
  asked.budget = least;
  CHECK(play(instance_arms("paper20"), asked).history.front().pulls == 80);
}

TEST_CASE("a raised budget adds correlated rounds, changes none before, and brings arms back") {
  options asked{.correlated = 4, .budget = 1500, .seed = 1};
  if (GENERATE(false, true))
    asked.confidence = 0.95;
  const auto first = play(instance_arms("rivals40"), asked);
  const auto more = play_raised(instance_arms("rivals40"), asked, {1600, 400'000});
  for (std::size_t round = 0; round < first.rounds; ++round)
    CHECK(more.history[round].pulls == first.history[round].pulls);
  CHECK(more.history[first.rounds].pulls == 100);
  CHECK(more.history[first.rounds + 1].open == 40);
  CHECK(sorted_answer(more) == std::vector<std::size_t>{0, 1, 2, 3});
  CHECK((more.status == status::certified) == asked.confidence.has_value());
}

TEST_CASE("only values that are declared normal are certified as correlated") {
  const auto sensors = joint_arms(6, [](auto arms, std::uint64_t seed, std::span<double> values) {
    const double shared = stream(seed).normal();
    for (std::size_t i = 0; i < arms.size(); ++i) {
      const double value = stream(seed).fork(arms[i]).normal() + (arms[i] < 2 ? 2 * shared : 0);
      values[i] = arms[i] == 5 ? 3 : 100 + real(arms[i] + 1) * value;
    }
  });
  options asked{.correlated = 2, .confidence = 0.95, .budget = 5000, .seed = 1};
  const auto undeclared = play(sensors, asked);
  CHECK(undeclared.status == status::uncertified);
  CHECK_FALSE(undeclared.guarantee);
  CHECK(sorted_answer(undeclared) == std::vector<std::size_t>{0, 1});
  asked.rewards = rewards::normal();
  const auto declared = play(sensors, asked);
  CHECK(declared.status == status::certified);
  CHECK(sorted_answer(declared) == std::vector<std::size_t>{0, 1});
  CHECK(has_note(declared, "no correlation: 5"));
}

TEST_CASE("correlated_race waits for a pair that seldom leaves zero") {
  const double share = GENERATE(0.1, 0.01);
  const options asked{.correlated = 2, .confidence = 0.95, .agents = 1, .rewards = rewards::normal()};
  const auto summary = repeat_correlated(sparse_pair(share), asked, 40);
  CHECK(summary.certified == 40);
  CHECK(summary.false_guarantees <= most_events(40, 0.01));
}

TEST_CASE("correlated_race answers, uncertified, when `max_vectors` ends it before its first look") {
  const auto result =
      play(normal_vectors(two_pairs(0.9, 0.1)),
           {.correlated = 2, .confidence = 0.95, .seed = 1, .protocol = {"auto", {{"max_vectors", "100"}}}});
  CHECK(result.status == status::uncertified);
  CHECK(result.pulls == 400);
  CHECK(sorted_answer(result) == std::vector<std::size_t>{0, 1});
}

TEST_CASE("a table is solved exactly by default, so that a shared outlier counts") {
  auto columns = normal_columns(two_pairs(0.1, 0.7), 5000);
  columns[0][1234] = columns[1][1234] = 1000;
  const auto result = play(table_of(columns), {.correlated = 2, .confidence = 0.95, .seed = 1});
  CHECK(result.status == status::exact);
  CHECK(sorted_answer(result) == std::vector<std::size_t>{0, 1});
  CHECK(result.correlation->mean == Approx(correlation_matrix(columns)[1]));
}

TEST_CASE("a sampled table is never read past its end, and never certified") {
  const std::string name = GENERATE("correlated_race", "correlated_halving", "se_c", "sr_c", "uniform");
  const auto rows = GENERATE(as<std::size_t>(), 40, 600);
  auto columns = normal_columns(block_matrix(8, 3, 0.9, 0), rows);
  for (std::size_t row = 0; row < rows; row += 7)
    columns[row % 8][row] = not_a_number;
  const auto result = play(table_of(columns), {.correlated = 3,
                                               .confidence = 0.95,
                                               .budget = 3000,
                                               .seed = 1,
                                               .protocol = {name},
                                               .rewards = rewards::normal()});
  CAPTURE(name, rows);
  CHECK(sorted_answer(result) == std::vector<std::size_t>{0, 1, 2});
  CHECK(result.status == (result.pulls == 8 * rows ? status::exact : status::uncertified));
}

TEST_CASE("constant columns are left out even where all correlations are negative") {
  auto columns = normal_columns(matrix_of(3, [](auto /*j*/, auto l) { return l == 1 ? -0.2 : -0.5; }), 500);
  columns.emplace_back(500, 0.1);
  columns.emplace_back(500, not_a_number);
  const auto result = play(table_of(columns), {.correlated = 2, .seed = 1});
  CHECK(sorted_answer(result) == std::vector<std::size_t>{0, 1});
  CHECK(result.arms[2].arm == 2);
  CHECK(has_note(result, "no correlation: 3, 4"));
  CHECK(best_mean_correlation(correlation_matrix(columns), 2).value() == Approx(result.correlation->mean));
  CHECK(has_note(play(table_of(columns), {.correlated = 4, .seed = 1}), "Too few arms vary"));
  columns[3] = columns[4];
  CHECK(play(table_of(columns), {.correlated = 4, .seed = 1}).answer.size() == 4);
}

TEST_CASE("a sampled table's constant columns cost no pulls") {
  const std::string name = GENERATE("correlated_race", "correlated_halving", "se_c", "sr_c");
  auto columns = normal_columns(two_pairs(0.9, 0.1), 5000);
  columns.emplace_back(5000, 7)[0] = not_a_number;
  columns.emplace_back(5000, not_a_number);
  options asked{.correlated = 2, .confidence = 0.95, .budget = 9000, .seed = 1, .protocol = {name}};
  const auto result = play(table_of(columns), asked);
  CAPTURE(name);
  CHECK(sorted_answer(result) == std::vector<std::size_t>{0, 1});
  CHECK(result.arms[4].pulls + result.arms[5].pulls == 0);
  CHECK(has_note(result, "no correlation: 4, 5"));

  asked.correlated = 4;
  CHECK(sorted_answer(play(table_of(columns), asked)) == std::vector<std::size_t>{0, 1, 2, 3});
}

TEST_CASE("duplicate columns win with a warning") {
  auto columns = normal_columns(two_pairs(0.9, 0.1), 100);
  columns.push_back(columns[2]);
  const auto result = play(table_of(columns), {.correlated = 2, .seed = 1});
  CHECK(sorted_answer(result) == std::vector<std::size_t>{2, 4});
  CHECK(has_note(result, "another: 2, 4"));
}

TEST_CASE("a table with too few rows for a correlation is refused") {
  CHECK_THROWS_WITH(play(table_of({{1, 2}, {2, 1}, {3, 5}}), {.correlated = 2}), mentions("at least 4"));
}

TEST_CASE("a search that ran out is never passed off as exact") {
  const auto noise = table_of(normal_columns(block_matrix(40, 0, 0, 0), 50));
  options asked{.correlated = 6, .seed = 1, .protocol = {"auto", {{"work_limit", "100"}}}};
  const auto result = play(noise, asked);
  CHECK(result.status == status::uncertified);
  CHECK_FALSE(result.correlation->search_exact);
  CHECK(has_note(result, "work_limit"));
  asked.protocol.name = "sr_c";
  asked.budget = 1000;
  CHECK_THROWS_WITH(play(noise, asked), mentions("work_limit"));
}

TEST_CASE("all arms but one are found quickly among many") {
  const auto result = play(normal_vectors(block_matrix(120, 119, 0.6, 0)),
                           {.correlated = 119, .confidence = 0.95, .seed = 1});
  CHECK(result.status == status::certified);
  CHECK(result.arms.back().arm == 119);
}

} // namespace topcut::testing
