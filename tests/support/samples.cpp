#include "tests/support/samples.hpp"

#include <cmath>

namespace topcut::testing {

result sample_result(std::size_t arms, std::size_t places) {
  result result{.places = places,
                .protocol = "race",
                .status = status::certified,
                .guarantee = guarantee{0.95, 0.02, false, "independent pulls in [0, 1]"},
                .confidence_asked = 0.95,
                .interval_confidence = 0.95,
                .time = 750,
                .rounds = 2,
                .agents = 16,
                .seed = 1,
                .seconds = 0.04,
                .utilization = 0.5};
  roster names;
  for (std::size_t arm = 0; arm < arms; ++arm) {
    const double mean = 0.9 - 0.8 * static_cast<double>(arm) / static_cast<double>(arms);
    const bool close = arm < 2 * places;
    const double reach = close ? 0.01234 : 0.05678;
    names.names.push_back(std::string("a").append(std::to_string(arm)));
    result.arms.push_back({arm, mean, mean - reach, mean + reach, close ? 4000U : 200U, 0,
                           arm < places ? verdict::in : verdict::out});
    result.pulls += result.arms.back().pulls;
    if (arm < places)
      result.answer.push_back(arm);
  }
  result.history = {{1, 200 * arms, arms, 32},
                    {2, result.pulls - 200 * arms, std::min(arms, 2 * places), 32}};
  return renamed(std::move(result), std::move(names));
}

result renamed(result result, roster names) {
  result.roster = std::make_shared<const roster>(std::move(names));
  return result;
}

result sample_timing() {
  result result = renamed(sample_result(3, 1), {{"zstd", "gzip", "xz"}});
  result.goal = goal::minimize;
  result.timed = result.geometric = true;
  result.guarantee = guarantee{0.95, 0.02, true, "independent pulls with normal logarithms"};
  const std::vector seconds{0.0125, 0.05, 0.4};
  for (arm_result& arm : result.arms) {
    arm.mean = seconds[arm.arm];
    arm.low = *arm.mean / 1.03;
    arm.high = *arm.mean * 1.03;
  }
  return result;
}

result sample_correlated() {
  result result = sample_result(5, 3);
  result.task = task_kind::correlated;
  result.protocol = "correlated_race";
  result.guarantee = guarantee{0.95, 0, false, "independent, jointly normal observations"};
  result.correlation = {.mean = 0.8,
                        .pairs = {{0, 1, 0.9}, {0, 2, 0.7}, {1, 2, 0.8}},
                        .nearby_pairs = {{0, 3, 0.3}, {1, 3, -0.4}, {2, 3, 0.4}},
                        .runner_up = {0, 2, 3},
                        .runner_up_mean = 1.4 / 3};
  const std::vector with_answer{0.85, 0.8, 0.75, 0.1};
  for (std::size_t arm = 0; arm < with_answer.size(); ++arm)
    result.arms[arm].estimate = with_answer[arm];
  return result;
}

result sample_best_guess() {
  result result = sample_result(4, 1);
  result.status = status::uncertified;
  result.confidence_asked.reset();
  result.chance = 0.724;
  result.items = 8000;
  result.claim = claim::population;
  result.claim_reason = "a repeated cell differed";
  result.cost = 12.5;
  result.reused = 400;
  const std::vector chances{0.724, 0.27, 0.006, 0.0};
  for (arm_result& arm : result.arms) {
    arm.verdict = verdict::open;
    arm.estimate = arm.mean;
    arm.chance = chances[arm.arm];
    arm.cost = 0.002;
    arm.extras = {{"=tokens", 812}};
  }
  result.arms[0].mean = 0.65;
  result.history[0].leaders = {1};
  result.history[1].leaders = {0};
  return result;
}

study_result sample_budget_study() {
  study_result study{.seed = 1, .seconds = 2.5};
  const auto add = [&](const char* protocol, pull_count budget, std::size_t errors, double low, double high) {
    study.cells.push_back({.settings = {{"protocol", protocol}, {"budget", std::to_string(budget)}},
                           .protocol = protocol,
                           .agents = 16,
                           .budget = budget,
                           .trials = 1000,
                           .errors = errors,
                           .error_rate = static_cast<double>(errors) / 1000,
                           .error_interval = {low, high},
                           .mean_pulls = static_cast<double>(budget),
                           .mean_time = static_cast<double>(budget) / 16,
                           .mean_rounds = 4.5,
                           .max_rounds = 5});
  };
  add("focus", 1000, 300, 0.2717, 0.3295);
  add("focus", 10000, 20, 0.01226, 0.03072);
  add("focus", 100000, 0, 0, 0.003682);
  study.cells.push_back({.settings = {{"protocol", "simple"}, {"budget", "1000"}},
                         .refused = "`simple` needs a budget of at least 4,000."});
  add("simple", 10000, 300, 0.2717, 0.3295);
  add("simple", 100000, 20, 0.01226, 0.03072);
  return study;
}

study_result sample_speedup_study() {
  study_result study{.success = 0.95, .seed = 1};
  for (const std::size_t rounds : {2U, 3U})
    for (const std::size_t agents : {1U, 4U, 16U, 64U}) {
      const auto count = static_cast<double>(agents);
      const double paper = std::pow(count, 1 - 1 / static_cast<double>(rounds));
      const double speedup = std::sqrt(paper * count);
      study.cells.push_back(
          {.settings = {{"rounds", std::to_string(rounds)}, {"agents", std::to_string(agents)}},
           .protocol = "focus",
           .agents = agents,
           .budget = static_cast<pull_count>(8000 * count / speedup),
           .trials = 1000,
           .errors = 20,
           .error_rate = 0.02,
           .error_interval = {0.01226, 0.03072},
           .mean_pulls = 8000 * count / speedup,
           .mean_time = 8000 / speedup,
           .mean_rounds = static_cast<double>(rounds),
           .max_rounds = rounds,
           .speedup = speedup,
           .paper_speedup = paper});
    }
  return study;
}

} // namespace topcut::testing
