// The evidence, the pair test and the schedule of `adaptive_race`, each alone.

#include "protocols/fixed_confidence/adaptive_schedule.hpp"
#include "protocols/ranking.hpp"
#include "tests/support/catch.hpp"

namespace topcut::testing {
namespace {

tally stage_draws(reward_model model, double mean, pull_count count, stream& random) {
  std::vector<double> values(count);
  for (double& value : values)
    value = model == reward_model::normal   ? mean + random.normal() / 2
            : model == reward_model::binary ? real(random.binomial(1, mean))
                                            : real(random.binomial(4, mean)) / 4;
  return tally::of(values);
}

/// The least of the pair test's product, over a fine grid of values.
double least_product(const pair_rule& rule, const staked_pulls& leader, const staked_pulls& rival,
                     double slack) {
  const mean_evidence own(rule.own_bets, leader);
  const mean_evidence other(rule.rival_bets, rival);
  double least = infinity;
  for (int step = 0; step <= 400; ++step) {
    const double value = real(step) / 400;
    least = std::min(least, (rule.own_constant + own.above(value)) *
                                (rule.rival_constant + other.above(rule.rival_bets.mirrored(value + slack))));
  }
  return least;
}

/// Normal arms of variance 1 with the means 0, -gap, -2 gap and so on.
std::vector<tally> stepped_tallies(std::size_t arms, pull_count count, double gap) {
  std::vector<tally> pulls(arms);
  for (std::size_t arm = 0; arm < arms; ++arm)
    pulls[arm] = {count, -gap * real(arm), real(count - 1)};
  return pulls;
}

cut_sides one_leader(std::size_t arms) {
  return {{0}, complement(arms, std::vector<arm_index>{0})};
}

} // namespace

TEST_CASE("a stage's evidence has the values that were worked out by other means") {
  const auto evidence = [](reward_model model, const tally& pulls, double value) {
    return mean_evidence({.model = model}, {pulls, 0.05}).above(value);
  };
  CHECK(evidence(reward_model::binary, {400, 0.6, 96}, 0.5) == Approx(905.924).epsilon(1e-6));
  CHECK(evidence(reward_model::bounded, {400, 0.6, 20}, 0.55) == Approx(203.242).epsilon(1e-5));
  CHECK(evidence(reward_model::normal, {400, 7.2, 399}, 7) == Approx(740.7).epsilon(1e-4));
  CHECK(evidence(reward_model::normal, {400, 7.2, 399}, 7.2) == 0);
  CHECK(evidence(reward_model::binary, {8, 0, 0}, -1e-9) == infinity);
  CHECK(evidence(reward_model::binary, {}, -1e-9) == 0);
}

TEST_CASE("a stage's evidence stays below the wealth of its bets") {
  const auto model = GENERATE(reward_model::bounded, reward_model::normal);
  stream random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<double> values(2 + random.below(40));
    for (double& value : values)
      value = square(random.uniform());
    const tally pulls = tally::of(values);
    const double tried = pulls.mean * random.uniform();
    const double scale = std::exp(2 * random.normal());
    const bet_shape shape{.model = model};
    double wealth = 0;
    for (std::size_t bet = 0; bet < shape.weights.size(); ++bet) {
      const double stake = scale * std::pow(2, real(bet));
      double part = shape.weights.at(bet);
      for (const double value : values)
        part *= model == reward_model::normal ? 2 / (1 + std::exp(-2 * stake * (value - tried)))
                                              : (1 + stake * value) / (1 + stake * tried);
      wealth += part;
    }
    const double evidence = mean_evidence(shape, {pulls, scale}).above(tried);
    CHECK(evidence <= wealth * (1 + 1e-9) + 1e-200);
  }
}

TEST_CASE("a stage's threshold covers the worst number of top arms among its members") {
  CHECK(pair_rule::of_stage({}, {}, 10, 1, 9, 0.015).threshold == Approx(6.94216).epsilon(1e-6));
  for (const std::size_t members : {2U, 7U, 20U, 33U, 40U}) {
    const auto rule = pair_rule::of_stage({}, {}, members, 15, 25, 1);
    double most = 0;
    for (std::size_t top = 0; top <= std::min<std::size_t>(15, members); ++top)
      if (members - top <= 25)
        most = std::max(most, (rule.own_constant + real(members - top)) * (rule.rival_constant + real(top)));
    CHECK(rule.threshold == Approx(std::log(most)));
  }
}

TEST_CASE("a side beats a rival only if each of its arms does, and nearly always then") {
  const auto model = GENERATE(reward_model::binary, reward_model::bounded, reward_model::normal);
  const bet_shape shape{.model = model};
  const auto rule = pair_rule::of_stage(shape, shape, 10, 3, 7, 0.05);
  stream random(2);
  std::size_t wins = 0;
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<staked_pulls> leaders(3);
    for (staked_pulls& leader : leaders)
      leader = {stage_draws(model, 0.7, 100 + random.below(200), random), 0.1};
    staked_pulls rival{stage_draws(model, 0.35 + 0.3 * random.uniform(), 200, random), 0.1};
    rival.pulls.mean = shape.mirrored(rival.pulls.mean);
    double least = infinity;
    for (const staked_pulls& leader : leaders)
      least = std::min(least, least_product(rule, leader, rival, 0.05));
    const bool beaten = side_comparison(rule, leaders).beats(rival, 0.05);
    wins += beaten ? 1 : 0;
    CHECK((beaten ? std::log(least) >= rule.threshold : std::log(least) < rule.threshold + 0.5));

    leaders.back() = {};
    CHECK_FALSE(side_comparison(rule, leaders).beats(rival, 0.05));
  }
  CHECK((wins > 10 && wins < 90));
}

TEST_CASE("the pulls since an earlier tally are those that were added to it") {
  stream random(3);
  const tally before = stage_draws(reward_model::normal, 1e6, 500, random);
  const tally added = stage_draws(reward_model::normal, 1e6 + 1, 20, random);
  tally all = before;
  all.merge(added);
  const tally since = pulls_since(all, before);
  CHECK(since.count == 20);
  CHECK(since.mean == Approx(added.mean).epsilon(1e-13));
  CHECK(since.m2 == Approx(added.m2).epsilon(1e-6));
  CHECK(pulls_since(all, all).count == 0);
}

TEST_CASE("stages open as the errors shrink, and the one at the tolerance takes most of delta") {
  const cut_sides all = one_leader(10);
  const cut_sides awake = one_leader(3);
  adaptive_schedule schedule(reward_model::normal, 0.05);
  schedule.open_first(stepped_tallies(10, 4, 0), all, 0.005, 60);
  const auto stages_at = [&](const std::vector<tally>& pulls) {
    schedule.open_if_due(pulls, all, awake, 0.005);
    return schedule.stages().size();
  };
  const auto delta_of_latest = [&] {
    const adaptive_stage& stage = schedule.stages().back();
    return std::exp(pair_rule::of_stage({}, {}, stage.members.size(), 1, 9, 1).threshold -
                    stage.rule.threshold);
  };
  CHECK(delta_of_latest() == Approx(0.3 * 0.05));

  CHECK(stages_at(stepped_tallies(10, 400, 0)) == 2);
  CHECK(schedule.stages().back().find(5) == nullptr);
  CHECK(delta_of_latest() == Approx(0.7 * 0.05 / 4));
  CHECK(stages_at(stepped_tallies(10, 3000, 0)) == 2);

  CHECK(stages_at(stepped_tallies(10, 4000, 0)) == 3);
  CHECK(schedule.stages().back().find(5)->count == 4000);
  CHECK(delta_of_latest() == Approx(0.7 * 0.05 * 0.75 * 0.85));

  auto later = stepped_tallies(10, 1'000'000, 0);
  CHECK(stages_at(later) == 3);
  later[1].m2 *= 3;
  CHECK(stages_at(later) == 4);
}

TEST_CASE("the first stage is the main one if its pilot shows close arms and a tolerance within reach") {
  const auto opens_main = [](double gap, double tolerance) {
    adaptive_schedule schedule(reward_model::normal, 0.05);
    schedule.open_first(stepped_tallies(10, 7, gap), one_leader(10), tolerance, 60);
    return schedule.stages().front().at_tolerance;
  };
  CHECK(opens_main(0.1, 0.1));
  CHECK_FALSE(opens_main(1, 0.1));
  CHECK_FALSE(opens_main(0.1, 0.01));
}

TEST_CASE("the schedule gives most pulls to a lone leader, and fewest to distant challengers") {
  const cut_sides all = one_leader(30);
  const auto pulls = stepped_tallies(30, 100, 0.03);
  adaptive_schedule schedule(reward_model::normal, 0.05);
  schedule.open_first(pulls, all, 0.1, 100);
  const auto counts = schedule.next_counts(pulls, all, 0.1).counts;
  CHECK(std::ranges::is_sorted(counts, std::greater{}));
  CHECK((counts.front() > 200 && counts.front() <= 800));
  CHECK(counts[1] <= 200);
  CHECK((counts.back() >= 110 && counts.back() <= 111));
}

} // namespace topcut::testing
