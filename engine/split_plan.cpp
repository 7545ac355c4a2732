#include "engine/split_plan.hpp"

#include "stats/numbers.hpp"
#include "stats/stream.hpp"

#include <numeric>

namespace topcut {
namespace {

pull_count pulls_in(std::span<const batch> batches) {
  return std::transform_reduce(batches.begin(), batches.end(), pull_count{0}, std::plus{},
                               [](const batch& job) { return job.count; });
}

void split_end_to_end(std::span<const batch> batches, plan_shares& parts) {
  const pull_count total = pulls_in(batches);
  const std::size_t agents = parts.shares.size();
  parts.origins.reserve(batches.size() + agents);
  std::size_t origin = 0;
  pull_count given = 0;
  for (std::size_t agent = 0; agent < agents; ++agent)
    for (pull_count room = even_share(total, agents, agent); room > 0;) {
      const batch& job = batches[origin];
      const pull_count piece = std::min(room, job.count - given);
      parts.shares[agent].batches.push_back({job.arm, piece, job.first + given});
      parts.origins.push_back(origin);
      room -= piece;
      given += piece;
      if (given == job.count) {
        ++origin;
        given = 0;
      }
    }
}

void split_interleaved(std::span<const batch> batches, const split_rule& rule, plan_shares& parts) {
  struct cell {
    pull_count number;
    std::uint64_t place;
    std::size_t origin;
    auto operator<=>(const cell&) const = default;
  };
  const std::uint64_t key = stream(rule.seed, purpose::interleaving).seed();
  std::vector<cell> cells;
  for (std::size_t origin = 0; origin < batches.size(); ++origin) {
    const batch& job = batches[origin];
    for (pull_count number = job.first; number < job.first + job.count; ++number)
      cells.push_back({number, long_seed(long_seed(key, number), job.arm), origin});
  }
  std::ranges::sort(cells);

  std::size_t next = 0;
  std::size_t end = 0;
  const auto within_item = [&] {
    return rule.whole_items && next > 0 && next < cells.size() &&
           cells[next].number == cells[next - 1].number;
  };
  for (std::size_t agent = 0; agent < rule.agents; ++agent)
    for (end += even_share(cells.size(), rule.agents, agent); next < end || within_item(); ++next) {
      parts.shares[agent].batches.push_back({batches[cells[next].origin].arm, 1, cells[next].number});
      parts.origins.push_back(cells[next].origin);
    }
}

void split_joint(const joint_job& job, plan_shares& parts) {
  pull_count first = job.first;
  for (std::size_t agent = 0; agent < parts.shares.size() && agent < job.count; ++agent) {
    const pull_count count = even_share(job.count, parts.shares.size(), agent);
    parts.shares[agent].joint = joint_job{job.arms, count, first};
    first += count;
  }
}

void gather_batches(const plan& whole, std::span<const std::size_t> origins, std::span<const report> reports,
                    outcome& merged) {
  merged.tallies.resize(whole.batches.size());
  std::vector<pull_count> starts;
  if (whole.keep_values) {
    pull_count total = 0;
    for (const batch& job : whole.batches)
      starts.push_back(std::exchange(total, total + job.count));
    merged.values.resize(total);
  }
  std::size_t piece = 0;
  for (const report& each : reports) {
    const double* values = each.results.values.data();
    for (const tally& part : each.results.tallies) {
      const std::size_t origin = origins[piece++];
      if (whole.keep_values) {
        std::copy_n(values, part.count, &merged.values[starts[origin] + merged.tallies[origin].count]);
        values += part.count;
      }
      merged.tallies[origin].merge(part);
    }
  }
}

void gather_local(const plan& whole, std::span<report> reports, std::size_t agents, outcome& merged) {
  if (whole.local_jobs.empty())
    return;
  std::vector<std::size_t> taken(agents);
  for (const local_job& job : whole.local_jobs) {
    const std::size_t agent = job.agent % agents;
    merged.local_outcomes.push_back(agent < reports.size()
                                        ? std::move(reports[agent].results.local_outcomes[taken[agent]++])
                                        : local_outcome{});
  }
}

void gather_joint(const outcome& part, outcome& merged) {
  if (part.joint_arms.empty())
    return;
  merged.joint.merge(part.joint);
  merged.joint_arms.resize(part.joint_arms.size());
  for (std::size_t i = 0; i < part.joint_arms.size(); ++i)
    merged.joint_arms[i].merge(part.joint_arms[i]);
}

} // namespace

split_rule split_rule_for(const problem& problem, const source_traits& source) {
  return {.agents = problem.agents,
          .interleave = source.ignores_seed,
          .whole_items = problem.timed && !problem.budget_is_time,
          .seed = problem.seed};
}

std::vector<batch> sheet_order(const plan& whole, std::uint64_t seed) {
  return std::move(split_plan(whole, {.interleave = true, .seed = seed}).shares.front().batches);
}

plan_shares split_plan(const plan& whole, const split_rule& rule) {
  plan_shares parts{std::vector<plan>(rule.agents, plan{.keep_values = whole.keep_values}), {}};
  if (rule.interleave)
    split_interleaved(whole.batches, rule, parts);
  else
    split_end_to_end(whole.batches, parts);
  for (const local_job& job : whole.local_jobs)
    parts.shares[job.agent % rule.agents].local_jobs.push_back(job);
  if (whole.joint)
    split_joint(*whole.joint, parts);
  return parts;
}

pull_count busiest_share(const plan& whole, std::size_t agents) {
  pull_count busiest = ceil_divide(pulls_in(whole.batches), agents);
  if (whole.joint)
    busiest += ceil_divide(whole.joint->count, agents) * whole.joint->arms.size();
  std::vector<pull_count> local(whole.local_jobs.empty() ? 1 : agents);
  for (const local_job& job : whole.local_jobs)
    local[job.agent % agents] += job.budget;
  return busiest + std::ranges::max(local);
}

round_outcome gather(const plan& whole, std::span<const std::size_t> origins, std::span<report> reports,
                     std::size_t agents) {
  round_outcome round;
  outcome& merged = round.results;
  gather_batches(whole, origins, reports, merged);
  gather_local(whole, reports, agents, merged);
  for (const report& each : reports) {
    gather_joint(each.results, merged);
    merged.failed.insert(merged.failed.end(), each.results.failed.begin(), each.results.failed.end());
    merged.pulls += each.results.pulls;
    round.time = std::max(round.time, each.results.pulls);
  }
  return round;
}

} // namespace topcut
