// `correlated_halving`, the default for correlated arms under a budget.
//
// The rounds get equal shares of the budget, and the survivors fall geometrically from n to h + 1. An arm is
// ranked by the lightest subset that holds it. The budget and the round cap hold by construction.
// docs/correlated.md bounds the error.

#include "protocols/correlated/halving.hpp"

namespace topcut {
namespace {

constexpr double default_stages = 5;

std::size_t most_stages(const context& run) {
  const std::size_t stages = floor_count(run.setting("stages").value_or(default_stages));
  return std::min(stages, run.rounds_left(stages));
}

/// Fewer stages are better than a first cut on almost no data.
std::size_t stage_count(const context& run, const survivors& remaining) {
  const pull_count wanted = remaining.kind() == estimator::pearson ? 8 : 1;
  const pull_count first = wanted > remaining.vectors() ? wanted - remaining.vectors() : 1;
  std::size_t stages = std::min(most_stages(run), remaining.size() - run.problem.places);
  while (stages > 1 && remaining.vectors_for(run.pulls_left() / stages) < first)
    --stages;
  return stages;
}

/// A stage's share, or more where the later stages could not use theirs before the rows run out.
pull_count stage_vectors(const context& run, const survivors& remaining, std::size_t stages_left,
                         std::size_t next_size) {
  const pull_count left = run.pulls_left();
  pull_count pulls = left / stages_left;
  if (run.problem.items && next_size < remaining.size() && left > remaining.rows_left() * next_size) {
    const pull_count spare = left - remaining.rows_left() * next_size;
    pulls = std::max(pulls, std::min(remaining.rows_left(), spare / (remaining.size() - next_size)) *
                                remaining.size());
  }
  return remaining.vectors_for(std::min(pulls, left));
}

void keep_most_promising(const context& run, survivors& remaining, std::size_t count) {
  subset_search search(remaining.distances(), run.problem.places, remaining.work_limit());
  auto least = search.least_weights(count);
  for (const arm_index position : remaining.best())
    least[position] = -infinity;
  if (!search.exact())
    remaining.doubt_search();
  remaining.keep(run.order.best(all_arms(remaining.size()), count, [&](arm_index at) { return -least[at]; }));
}

/// Goes back to the widest past round whose vectors the next one can double. Arms with much less data than
/// that would win by luck.
void reopen_if_affordable(const context& run, survivors& remaining) {
  const pull_count share = run.pulls_left() / most_stages(run);
  pull_count vectors = 0;
  for (const auto& round : remaining.past()) {
    vectors += round.vectors;
    const std::size_t arms = round.arms.size();
    if (arms > remaining.size() && std::ranges::includes(round.arms, remaining.arms()) &&
        std::min(remaining.rows_left(), run.round_size(share, arms) / arms) >= vectors) {
      remaining.reopen(round.arms);
      return;
    }
  }
}

task<done> correlated_halving(context& run) {
  auto remaining = survivors::that_vary(run);
  remaining.require_first_round();
  do {
    co_await narrow_down(run, remaining);
  } while (run.raise_budget());
  co_return done{};
}

} // namespace

task<done> narrow_down(context& run, survivors& remaining) {
  if (most_stages(run) == 0)
    co_return done{};
  reopen_if_affordable(run, remaining);
  const std::size_t stages = stage_count(run, remaining);
  const double first_size = real(remaining.size());
  const double last_share = real(run.problem.places + 1) / first_size;
  for (std::size_t stage = 1; stage < stages && remaining.rows_left() > 0; ++stage) {
    const std::size_t next_size =
        floor_count(std::round(first_size * std::pow(last_share, real(stage) / real(stages - 1))));
    co_await remaining.observe(stage_vectors(run, remaining, stages - stage + 1, next_size));
    if (remaining.rows_left() > 0 && next_size < remaining.size())
      keep_most_promising(run, remaining, next_size);
  }
  co_return co_await remaining.observe(remaining.vectors_for(run.pulls_left()));
}

protocol_info correlated_halving_info() {
  return {.name = "correlated_halving",
          .summary = "Observes ever fewer arms together, in five rounds. The default for a budget.",
          .source = "topcut",
          .guarantee = "None is stated. For normal values the error falls exponentially with the budget.",
          .tasks = {task_kind::correlated},
          .pulls = pairing::paired,
          .takes_raised_budget = true,
          .options = {estimator_option(estimator::classical),
                      {.name = "stages",
                       .summary = "The rounds to use, where `rounds` and the budget allow as many",
                       .fallback = default_stages,
                       .min = 1,
                       .max = 1000,
                       .whole = true},
                      work_limit_option()},
          .make = from_coroutine(correlated_halving)};
}

} // namespace topcut
