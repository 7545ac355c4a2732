// `collab`: Algorithm 1 of the paper. At each level the arms are dealt at random to the agents, each of which
// accepts the best and rejects the worst of its shard. Algorithm 11 settles the rest.
//
// For values in [0, 1], Theorem 6 makes it right 99 times in 100 once KT is above
// c H (ln HK + ln^2 n) ln ln n, for a constant c that the paper does not give.
//
// Departures:
// - R counts the levels, and comes from `planned_levels`, as the paper's formula is not positive for small n.
// - One agent, a level that settles nothing or that cannot pull each arm, and the end of the R levels all
//   lead to the base case. The listing would recurse for ever.
// - An arm that is both accepted and rejected stays open, and decisions that leave no valid m are discarded.
// - The local searches get the delta that the proof needs, 1 / (800 K R), not the listing's 1 / (200 K R).

#include "protocols/fixed_time/collab.hpp"

#include "protocols/fixed_time/simple.hpp"
#include "protocols/local/local_search.hpp"

#include <fmt/core.h>

namespace topcut {
namespace paper {
namespace {

constexpr double paper_q_scale = 4;

/// The constants of the recursion.
struct recursion {
  std::size_t agents = 1; ///< K
  double base_size = 0;
  double q_scale = 0;
  std::size_t levels = 1; ///< R

  bool applies_to(double arms) const { return agents > 1 && arms > base_size; }
  double q(double arms) const {
    return q_scale * real(agents) * std::sqrt(arms * std::log(arms * real(levels)));
  }

  /// A level leaves about 2q arms. This counts the levels that would settle at least a quarter of theirs.
  std::size_t useful_levels(double arms) const {
    std::size_t count = 0;
    while (applies_to(arms) && 2 * q(arms) <= 0.75 * arms) {
      arms = 2 * q(arms);
      ++count;
    }
    return count;
  }
};

/// The recursion with the least R that is enough for the q which that R gives.
recursion planned_levels(const context& run, std::size_t arms) {
  const std::size_t agents = run.problem.agents;
  recursion rule{agents, run.setting("base_size").value_or(std::pow(real(agents), 10)),
                 run.setting("q_scale").value_or(paper_q_scale)};
  while (rule.useful_levels(real(arms)) > rule.levels)
    ++rule.levels;
  return rule;
}

/// The local searches of one level, and for each the positions that it covers.
struct level_jobs {
  plan jobs;
  std::vector<std::vector<arm_index>> shards;
};

/// Lines 7 to 18.
level_jobs deal_searches(const decisions& open_arms, const recursion& rule, pull_count pulls_each,
                         stream random) {
  std::vector<std::vector<arm_index>> shards(rule.agents);
  for (const arm_index position : open_arms.open())
    shards[random.below(rule.agents)].push_back(position);

  const double n = real(open_arms.open().size());
  const double m = real(open_arms.places_left());
  const double delta = 1 / (800 * real(rule.agents * rule.levels));
  level_jobs level;
  for (const auto& [end, size] : {std::pair(side::top, m), std::pair(side::bottom, n - m)})
    for (std::size_t agent = 0; agent < rule.agents; ++agent) {
      auto& shard = shards[agent];
      const std::size_t wanted = floor_count((size - rule.q(n)) / real(rule.agents));
      if (wanted == 0 || shard.size() < 2)
        continue;
      random.shuffle(shard);
      level.jobs.local_jobs.push_back(local_search_job(
          open_arms.arms_at(shard), end, std::min(wanted, shard.size() - 1), pulls_each, delta));
      level.jobs.local_jobs.back().agent = agent;
      level.shards.push_back(shard);
    }
  return level;
}

/// Lines 13 to 22: enters the agents' pulls and picks.
void settle_picks(decisions& open_arms, const level_jobs& level, std::vector<local_outcome> outcomes) {
  std::map<arm_index, int> votes;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const local_job& job = level.jobs.local_jobs[i];
    std::ranges::sort(outcomes[i].chosen);
    for (std::size_t j = 0; j < job.arms.size(); ++j) {
      open_arms.add(level.shards[i][j], outcomes[i].tallies[j]);
      if (std::ranges::binary_search(outcomes[i].chosen, job.arms[j]))
        votes[level.shards[i][j]] += side_of(job) == side::top ? 1 : -1;
    }
  }
  std::vector<arm_index> accepted;
  std::vector<arm_index> rejected;
  for (const auto& [position, vote] : votes)
    if (vote != 0)
      (vote > 0 ? accepted : rejected).push_back(position);
  if (accepted.size() <= open_arms.places_left() &&
      rejected.size() <= open_arms.open().size() - open_arms.places_left())
    open_arms.decide(accepted, rejected);
  else
    open_arms.decide({}, {});
}

bool can_pull_each_arm(const local_job& job) {
  return job.budget >= job.arms.size();
}

task<done> run_collab(context& run) {
  const auto limit = step_budget::left_in(run);
  co_await collab(run, decisions::of(run), limit, run.random);
  const double needed = 2 * lemma_28_budget(run.problem.arms, limit.rounds, apparent_complexity(run), 0.01);
  if (!planned_levels(run, run.problem.arms).applies_to(real(run.problem.arms)))
    run.note("Algorithm 1 recurses only with two or more agents and more than `base_size` arms, so this run "
             "was its base case: `simple` on half the budget.");
  if (real(limit.pulls) < needed)
    run.note(
        fmt::format("The budget is too small for the paper's proof: going by the observed means, its bound "
                    "on the base case reaches 99% at about {:.1e} pulls.",
                    needed));
  co_return done{};
}

} // namespace

std::vector<protocol_option> collab_options() {
  return {{.name = "base_size",
           .summary = "Algorithm 1 recurses above this many arms. Default: agents to the power 10",
           .min = 2},
          {.name = "q_scale",
           .summary = "The factor in q, the arms on each side of the cut that a level leaves open",
           .fallback = paper_q_scale,
           .min = 0.001,
           .max = 1000}};
}

std::size_t collab_rounds(const context& run, std::size_t arms) {
  return planned_levels(run, arms).levels + halvings(arms);
}

task<guess> collab(context& run, decisions open_arms, step_budget limit, stream random) {
  const recursion rule = planned_levels(run, open_arms.open().size());
  const pull_count pulls_each = limit.pulls / (4 * rule.levels * rule.agents); // T / 4R
  // Under a round cap, the base case keeps at least half of the rounds.
  const std::size_t levels = std::min(rule.levels, limit.rounds / 2);
  for (std::size_t r = 0;
       r < levels && !open_arms.decided() && rule.applies_to(real(open_arms.open().size())); ++r) {
    const std::size_t before = open_arms.open().size();
    const auto level = deal_searches(open_arms, rule, pulls_each, random.fork(r));
    if (level.shards.empty()) {
      run.note("A level of Algorithm 1 had too few arms beyond its margin q to settle any, so the base case "
               "took over. A lower `q_scale` narrows the margin.");
      break;
    }
    if (!std::ranges::all_of(level.jobs.local_jobs, can_pull_each_arm)) {
      run.note(
          "The budget is too small for a level of Algorithm 1 to pull each arm, so the base case took over.");
      break;
    }
    if (rule.q_scale != paper_q_scale)
      run.note("The paper's proof of Algorithm 1 needs `q_scale: 4`.");
    auto results = co_await play_round(level.jobs);
    --limit.rounds;
    settle_picks(open_arms, level, std::move(results.local_outcomes));
    if (open_arms.open().size() == before)
      break;
  }
  if (!open_arms.decided()) {
    open_arms.forget_open();
    co_await simple(open_arms, limit.halved());
  }
  co_return open_arms.best_guess();
}

} // namespace paper

protocol_info collab_info() {
  return {.name = "collab",
          .summary = "Agents accept and reject within random shards, and `simple` settles the rest.",
          .source = paper::citation("Algorithm 1"),
          .guarantee = "The tolerance that the arms' intervals establish. Theorem 6 bounds the error.",
          .needs_range = true,
          .needs_local_steps = true,
          .options = paper::collab_options(),
          .make = from_coroutine(paper::run_collab)};
}

} // namespace topcut
