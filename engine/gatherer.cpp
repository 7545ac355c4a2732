#include "engine/gatherer.hpp"

#include "arms/pull_log.hpp"
#include "stats/numbers.hpp"

#include <algorithm>

namespace topcut {

gatherer::gatherer(const plan& whole, const split_rule& rule, bool itemize)
    : whole_(whole), rule_(rule), itemize_(itemize) {
  results_.tallies.resize(whole.batches.size());
  results_.local_outcomes.resize(whole.local_jobs.size());
  if (!whole.keep_values)
    return;
  pull_count total = 0;
  starts_.reserve(whole.batches.size());
  for (const batch& job : whole.batches)
    starts_.push_back(std::exchange(total, total + job.count));
  results_.values.resize(total);
}

void gatherer::add(plan_part part, outcome results) {
  if (part.index != merged_) {
    const std::size_t index = part.index;
    early_.emplace(index, std::pair(std::move(part), std::move(results)));
    return;
  }
  merge(part, results);
  for (++merged_; !early_.empty() && early_.begin()->first == merged_; ++merged_) {
    auto next = early_.extract(early_.begin());
    merge(next.mapped().first, next.mapped().second);
  }
}

round_outcome gatherer::finish() {
  has_gap_ = true;
  for (auto& [index, each] : early_)
    merge(each.first, each.second);
  if (!itemize_ && !results_.details.empty())
    merge_by_arm(results_.details);
  return {.results = std::move(results_), .time = busiest_agent()};
}

void gatherer::merge(const plan_part& part, outcome& results) {
  const plan& jobs = part.work.jobs;
  if (jobs.joint) {
    merge_joint(results);
  } else if (!jobs.local_jobs.empty()) {
    results_.local_outcomes[part.origins.front()] = std::move(results.local_outcomes.front());
    local_pulls_[part.work.agent] += results.pulls;
  } else if (!has_gap_) {
    merge_batches(part, results);
  } else {
    return;
  }
  results_.pulls += results.pulls;
  results_.failed.append_range(results.failed);
  for (arm_details& each : results.details)
    if (itemize_)
      results_.details.push_back(std::move(each));
    else
      add_details(results_.details, std::move(each));
}

void gatherer::merge_batches(const plan_part& part, const outcome& results) {
  pull_count planned = 0;
  for (std::size_t i = 0; i < part.origins.size(); ++i) {
    tally& sum = results_.tallies[part.origins[i]];
    if (whole_.keep_values)
      std::copy_n(&results.values[planned], results.tallies[i].count,
                  &results_.values[starts_[part.origins[i]] + sum.count]);
    sum.merge(results.tallies[i]);
    planned += part.work.jobs.batches[i].count;
  }
  has_gap_ = results.pulls < planned;
  batch_pulls_ += results.pulls;
  widest_row_ = std::max(widest_row_, part.widest_row);
}

void gatherer::merge_joint(const outcome& results) {
  const std::size_t width = whole_.joint->arms.size();
  observations_ += results.pulls / width;
  results_.joint.merge(results.joint);
  results_.joint_arms.resize(width);
  for (std::size_t i = 0; i < results.joint_arms.size(); ++i)
    results_.joint_arms[i].merge(results.joint_arms[i]);
  if (itemize_)
    results_.values.append_range(results.values);
}

/// The agents share batches and observations evenly, however the slots do.
pull_count gatherer::busiest_agent() const {
  const pull_count row = rule_.whole_rows ? widest_row_ : 1;
  const auto shared = [&](std::size_t agent) {
    return even_share(ceil_divide(batch_pulls_, row), rule_.agents, agent) * row +
           even_share(observations_, rule_.agents, agent) * (whole_.joint ? whole_.joint->arms.size() : 0);
  };
  pull_count busiest = shared(0);
  for (const auto& [agent, pulls] : local_pulls_)
    busiest = std::max(busiest, shared(agent) + pulls);
  return std::min(busiest, results_.pulls);
}

} // namespace topcut
