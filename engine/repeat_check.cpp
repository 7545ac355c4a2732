#include "engine/repeat_check.hpp"

#include "stats/numbers.hpp"
#include "stats/stream.hpp"

#include <set>

namespace topcut {
namespace {

/// A small budget gives only about a tenth of itself.
pull_count repeats_wanted(const problem& problem) {
  constexpr pull_count most = repeat_check::most;
  const pull_count budget = problem.budget.value_or(most_pulls);
  return budget >= problem.arms * problem.items.value() ? most : std::clamp<pull_count>(budget / 10, 8, most);
}

/// The repeats that pay for no old cell again: new cells in proportion, and those that an earlier run
/// repeated.
std::set<pull_count> repeats_beside_reused(const plan& jobs, pull_count items, const pull_index& reused,
                                           pull_count wanted, stream random) {
  std::vector<arm_index> fresh;
  std::vector<arm_index> repeated;
  arm_index position = 0;
  for (const batch& job : jobs.batches)
    for (pull_count number = job.first; number < job.first + job.count; ++number, ++position)
      if (!reused.find(job.arm, number))
        fresh.push_back(position);
      else if (reused.find(job.arm, items + number))
        repeated.push_back(position);
  random.shuffle(fresh);
  fresh.resize(ceil_divide(wanted * fresh.size(), position));
  random.shuffle(repeated);
  repeated.resize(std::min<pull_count>(repeated.size(), wanted - fresh.size()));
  std::set<pull_count> chosen(fresh.begin(), fresh.end());
  chosen.insert(repeated.begin(), repeated.end());
  return chosen;
}

} // namespace

void repeat_check::add_to(plan& jobs, const problem& problem, const pull_index& reused) {
  std::vector<pull_count> ends;
  ends.reserve(jobs.batches.size());
  for (pull_count end = 0; const batch& job : jobs.batches)
    ends.push_back(end += job.count);
  const pull_count cells = ends.empty() ? 0 : ends.back();
  auto random = stream(problem.seed, purpose::items).fork(1);
  std::set<pull_count> chosen;
  pull_count wanted = std::min(cells, repeats_wanted(problem));
  if (!reused.empty() && wanted > 0) {
    chosen = repeats_beside_reused(jobs, problem.items.value(), reused, wanted, random.fork(1));
    // Old cells are paid for again only if the check would have too few without them.
    wanted = 2 * chosen.size() >= wanted ? chosen.size() : wanted;
  }
  while (chosen.size() < wanted)
    chosen.insert(random.below(cells));
  originals_.assign(chosen.begin(), chosen.end());
  for (const pull_count place : originals_) {
    const auto end = std::ranges::upper_bound(ends, place);
    const batch job = jobs.batches[static_cast<std::size_t>(end - ends.begin())];
    jobs.pull(job.arm, 1, *problem.items + job.first + job.count - (*end - place));
  }
}

void repeat_check::remove_from(plan& jobs) {
  jobs.batches.resize(jobs.batches.size() - originals_.size());
  originals_.clear();
}

void repeat_check::judge(plan& jobs, outcome& results) {
  const std::size_t count = originals_.size();
  for (std::size_t i = 0; i < count; ++i) {
    arms_.push_back(std::span(jobs.batches).last(count)[i].arm);
    differences_ += std::span(results.values).last(count)[i] != results.values[originals_[i]] ? 1 : 0;
  }
  results.values.resize(results.values.size() - count);
  results.tallies.resize(results.tallies.size() - count);
  remove_from(jobs);
}

} // namespace topcut
