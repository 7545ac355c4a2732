// Algorithms 4 to 7 of the paper. Many copies each find the best of a random sample of about n / m arms, and
// the arms that win often are kept.
//
// The constants in the proof of Lemma 21 do not add up at the paper's delta, so no error bound is claimed.
//
// Departures:
// - Algorithm 11 with m = 1 stands in for the best-arm algorithm of Tao, Zhang and Zhou, which gives no
//   estimates to verify. It is held to 10 log2 K rounds.
// - Verification has gamma = ln(2|V| / delta), as the listing's ln(|V| / delta) gives twice delta.
// - The paper never gives the constants in beta. The default takes their ratio as 1.
// - The levels end where a copy could not verify even two arms.
// - A failure keeps all arms, where the paper keeps m arbitrary ones.

#include "protocols/fixed_time/reduction.hpp"

#include "protocols/fixed_time/simple.hpp"
#include "protocols/fixed_time/verify.hpp"

#include <numbers>

namespace topcut::paper {
namespace {

constexpr double reduction_delta = 1.0 / 25;

using winner = std::optional<arm_index>;

double sample_gamma(std::size_t arms) {
  return std::log(2 * real(arms) / reduction_delta);
}

/// What Algorithm 4 needs at the least, as it verifies with half of its budget.
double cheapest_best_arm(std::size_t arms) {
  return 2 * cheapest_verification(arms, sample_gamma(arms));
}

/// Algorithm 4: the best of `arms`, or nothing if that cannot be verified.
task<winner> verified_best(std::vector<arm_index> arms, step_budget limit, std::uint64_t seed) {
  if (arms.size() == 1)
    co_return arms.front();
  if (arms.empty() || real(limit.pulls) < cheapest_best_arm(arms.size()))
    co_return std::nullopt;
  const double gamma = sample_gamma(arms.size());
  const step_budget search{limit.pulls / 2, limit.rounds - 1};
  decisions open_arms(std::move(arms), 1, seed);
  co_await simple(open_arms, search);
  auto claimed = open_arms.best_guess();
  const arm_index best = claimed.top_arms().front();
  const bool verified = co_await verify(std::move(claimed), 1, gamma, limit.pulls / 2);
  co_return verified ? winner(best) : std::nullopt;
}

/// Takes each arm with this chance. Geometric skips make the work proportional to the sample.
std::vector<arm_index> sample_arms(std::size_t arms, double chance, stream& random) {
  const auto skip = [&] { return floor_count(std::log1p(-random.uniform()) / std::log1p(-chance)); };
  std::vector<arm_index> sample;
  for (pull_count arm = skip(); arm < arms; arm += 1 + skip())
    sample.push_back(static_cast<arm_index>(arm));
  return sample;
}

/// Algorithm 5.
task<winner> best_of_sample(const problem& problem, step_budget limit, double beta, stream random) {
  auto sample = sample_arms(problem.arms, 1 / real(problem.places), random);
  if (random.below(2) == 1)
    limit.pulls = floor_count(real(limit.pulls) / beta);
  return verified_best(std::move(sample), limit, random());
}

/// Algorithm 6. Gives no arms if it fails.
task<std::vector<arm_index>> frequent_winners(context& run, std::size_t copies, step_budget limit,
                                              stream random) {
  const step_budget each{limit.pulls / copies, limit.rounds};
  const double beta = run.setting("beta").value_or(std::pow(std::log(real(each.pulls)), 3));
  std::vector<task<winner>> runs;
  runs.reserve(copies);
  for (std::size_t copy = 0; copy < copies; ++copy)
    runs.push_back(best_of_sample(run.problem, each, beta, random.fork(copy)));
  const auto winners = co_await when_all(std::move(runs));

  std::vector<std::size_t> wins(run.problem.arms);
  for (const winner& arm : winners)
    if (arm)
      ++wins[*arm];
  const double top_arm_wins = real(copies) / (std::numbers::e * real(run.problem.places));
  std::vector<arm_index> kept;
  std::size_t frequent = 0;
  for (arm_index arm = 0; arm < wins.size(); ++arm) {
    frequent += real(wins[arm]) >= top_arm_wins * 3 / 4 ? 1 : 0;
    if (real(wins[arm]) >= top_arm_wins / 16)
      kept.push_back(arm);
  }
  if (frequent < run.problem.places)
    kept.clear();
  co_return kept;
}

/// z
double level_copies(const context& run, std::size_t s) {
  const double copies = 25 * real(run.problem.places) * std::pow(4, real(s)) / square(reduction_delta);
  return std::max(1.0, std::round(copies * run.setting("copies_scale").value_or(1)));
}

} // namespace

std::vector<protocol_option> reduction_options() {
  return {
      {.name = "beta",
       .summary =
           "Half of the reduction's copies get this many times fewer pulls. Default: ln^3 of a copy's pulls",
       .min = 1},
      {.name = "copies_scale",
       .summary = "Multiplies the reduction's 62,500 m copies",
       .fallback = 1,
       .min = 1e-6,
       .max = 1e6}};
}

task<std::vector<arm_index>> reduce_arms(context& run, step_budget limit, stream random) {
  const problem& problem = run.problem;
  const step_budget shared =
      limit.for_copies(std::min(halvings(problem.arms), 10 * halvings(problem.agents)) + 1);
  const auto level_pulls = [&](std::size_t s) { return level_weight(s) * real(shared.pulls); };
  std::size_t levels = 0;
  while (level_pulls(levels + 1) / level_copies(run, levels + 1) >= cheapest_best_arm(2))
    ++levels;

  std::vector<task<std::vector<arm_index>>> runs;
  for (std::size_t s = 1; s <= levels; ++s) {
    const std::size_t copies =
        copies_that_fit(run, level_copies(run, s), problem.arms / problem.places, levels);
    runs.push_back(
        frequent_winners(run, copies, {floor_count(level_pulls(s)), shared.rounds}, random.fork(s)));
  }
  auto kept = co_await when_all(std::move(runs));
  std::erase_if(kept, [](const auto& arms) { return arms.empty(); });
  if (!kept.empty())
    co_return std::move(kept.back());
  run.note(
      "The reduction failed, so all arms went on. With the paper's constants its proof needs a budget of "
      "about 1e12 H. `copies_scale` and `beta` lower what it takes to succeed.");
  co_return all_arms(problem.arms);
}

} // namespace topcut::paper
