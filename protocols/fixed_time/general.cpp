// `general`: Algorithm 3 of the paper. Level s runs 4^s copies of Algorithm 1, and Algorithm 2 verifies their
// vote with gamma = 4^s. All levels and copies share their rounds.
//
// For values in [0, 1], a verified answer is certified. The stated risk is the sum over all levels that could
// have certified, whichever did, so it holds for the run as a whole.
//
// Departures:
// - The levels end where verification cannot be paid for. With no level, Algorithm 1 runs once instead.
// - Where the paper returns an arbitrary set, the means of all pulls decide, and nothing is certified.
// - A `confidence` raises gamma where 4^s would not reach it.

#include "protocols/fixed_time/general.hpp"

#include "protocols/fixed_time/collab.hpp"
#include "protocols/fixed_time/verify.hpp"

#include <fmt/core.h>

namespace topcut {
namespace paper {
namespace {

/// No scenario may ask for a confidence below 70%, and no less is called certified.
constexpr double most_certified_risk = 0.3 + 1e-12;

struct general_level {
  double copies = 0;
  double gamma = 0;
  pull_count pulls = 0; ///< For all copies, and as many again for verification.
};

double level_gamma(const problem& problem, std::size_t s) {
  const double gamma = std::pow(4, real(s));
  if (!problem.delta)
    return gamma;
  return std::max(gamma, gamma_for_risk(problem.arms, *problem.delta / std::pow(2, real(s))));
}

std::vector<general_level> affordable_levels(const problem& problem, step_budget shared) {
  std::vector<general_level> levels;
  for (std::size_t s = 1; shared.rounds >= 2; ++s) {
    const general_level level{std::pow(4, real(s)), level_gamma(problem, s),
                              floor_count(level_weight(s) * real(shared.pulls) / 2)};
    if (real(level.pulls) < cheapest_verification(problem.arms, level.gamma))
      break;
    levels.push_back(level);
  }
  return levels;
}

/// With many arms the bound of the first level says nothing. Its answer is then used, but not certified.
bool can_certify(const problem& problem, const general_level& level) {
  return verification_risk(problem.arms, level.gamma) < 1;
}

double total_risk(const problem& problem, std::span<const general_level> levels) {
  double risk = 0;
  for (const general_level& level : levels)
    risk += can_certify(problem, level) ? verification_risk(problem.arms, level.gamma) : 0;
  return risk;
}

/// The vote, widened to all arms. Those that no copy pulled are estimated by the run's earlier pulls.
guess over_all_arms(const context& run, guess voted, bool copies_pulled) {
  const std::size_t estimated = copies_pulled ? voted.arms.size() : 0;
  voted.arms = joined(voted.arms, complement(run.problem.arms, voted.arms));
  voted.means.resize(voted.arms.size());
  for (std::size_t i = estimated; i < voted.arms.size(); ++i)
    voted.means[i] = run.ledger.totals[voted.arms[i]].mean;
  return voted;
}

/// Lines 2 to 4. Gives the verified arms, or none.
task<std::vector<arm_index>> guess_and_verify(context& run, std::vector<arm_index> candidates,
                                              general_level level, std::size_t copies, std::size_t rounds,
                                              stream random) {
  const std::size_t places = run.problem.places;
  const step_budget each{level.pulls / copies, rounds - 1};
  std::vector<task<guess>> runs;
  runs.reserve(copies);
  for (std::size_t copy = 0; copy < copies; ++copy)
    runs.push_back(collab(run, decisions(candidates, places, random.fork(copy).seed()), each,
                          random.fork(copy).fork(0)));
  const auto guesses = co_await when_all(std::move(runs));
  auto claimed = over_all_arms(run, vote(guesses), candidates.size() > places);
  auto answer = claimed.top_arms();
  const bool verified = co_await verify(std::move(claimed), places, level.gamma, level.pulls);
  if (!verified)
    answer.clear();
  co_return answer;
}

void note_unverified(context& run, step_budget limit) {
  if (limit.rounds < 2) {
    run.note("The answer is not verified, as that takes a round of its own. Allow at least 2 `rounds`.");
    return;
  }
  const double cost = cheapest_verification(1, level_gamma(run.problem, 1)) * apparent_complexity(run);
  const double needed = cost * real(run.budget()) / (level_weight(1) * real(limit.pulls) / 2);
  run.note(fmt::format(
      "No answer passed verification, so the paper's proof does not apply. Going by the observed "
      "means that takes a budget of {:.1e} pulls or more, and no budget verifies a tie at the cut.",
      needed));
}

void certify(context& run, const general_level& passed, double risk) {
  if (!can_certify(run.problem, passed) || risk > most_certified_risk) {
    run.note(
        "The answer passed verification, but with so many arms the paper's gamma gives under 70% confidence. "
        "Ask for a `confidence`, which raises gamma.");
    return;
  }
  run.standing.certified = true;
  run.standing.confidence = 1 - risk;
  run.standing.interval_share = 0;
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

task<done> run_general(context& run) {
  return general(run, all_arms(run.problem.arms), step_budget::left_in(run));
}

} // namespace

guess vote(std::span<const guess> guesses) {
  std::map<std::vector<arm_index>, std::size_t> counts;
  for (const guess& each : guesses)
    ++counts[each.top];
  guess winner = *std::ranges::max_element(guesses, {}, [&](const guess& each) { return counts[each.top]; });
  std::vector<double> estimates(guesses.size());
  for (std::size_t i = 0; i < winner.means.size(); ++i) {
    std::ranges::transform(guesses, estimates.begin(), [&](const guess& each) { return each.means[i]; });
    winner.means[i] = median_of(estimates);
  }
  return winner;
}

task<done> general(context& run, std::vector<arm_index> candidates, step_budget limit) {
  const problem& problem = run.problem;
  const step_budget shared = limit.for_copies(collab_rounds(run, candidates.size()) + 1);
  const auto levels = affordable_levels(problem, shared);
  const double risk = total_risk(problem, levels);
  // Only verification may certify. Where nothing is asked for, the intervals get the risk that it leaves.
  run.standing.interval_share = problem.delta ? 0 : std::max(0.0, 1 - risk / default_delta);

  if (levels.empty()) {
    const auto found =
        co_await collab(run, decisions(candidates, problem.places, problem.seed), limit, run.random.fork(0));
    run.standing.answer = found.top_arms();
    note_unverified(run, limit);
    co_return done{};
  }

  std::vector<task<std::vector<arm_index>>> runs;
  for (const general_level& level : levels) {
    const std::size_t copies = copies_that_fit(run, level.copies, candidates.size(), levels.size());
    runs.push_back(guess_and_verify(run, candidates, level, copies, shared.rounds,
                                    run.random.fork(1).fork(runs.size())));
  }
  auto answers = co_await when_all(std::move(runs));
  while (!answers.empty() && answers.back().empty())
    answers.pop_back();

  if (answers.empty()) {
    run.standing.answer = run.order.best(candidates, problem.places, by_mean(run.ledger.totals));
    note_unverified(run, limit);
  } else {
    run.standing.answer = answers.back();
    certify(run, levels[answers.size() - 1], risk);
  }
  co_return done{};
}

} // namespace paper

protocol_info general_info() {
  return {.name = "general",
          .summary =
              "Votes among copies of `collab` at several budgets, and verifies the vote on fresh pulls.",
          .source = paper::citation("Algorithms 2 and 3"),
          .guarantee = "The exact top m, if it passes verification. That takes a budget of about 1,000 H.",
          .needs_range = true,
          .needs_local_steps = true,
          .options = paper::collab_options(),
          .make = from_coroutine(paper::run_general)};
}

} // namespace topcut
