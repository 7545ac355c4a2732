#include "protocols/fixed_time/step_budget.hpp"

#include "stats/complexity.hpp"

#include <numbers>

namespace topcut::paper {

step_budget step_budget::left_in(const context& run, std::size_t uncapped) {
  return {run.pulls_left(), run.rounds_left(uncapped), run.problem.budget_is_time ? run.problem.agents : 1};
}

step_budget step_budget::for_copies(std::size_t most_rounds) const {
  const std::size_t shared = std::min(rounds, most_rounds);
  return {pulls - std::min(pulls, shared * (grain - 1)), shared, 1};
}

double level_weight(std::size_t s) {
  return 6 / square(std::numbers::pi * real(s));
}

std::size_t copies_that_fit(context& run, double wanted, std::size_t arms, std::size_t levels) {
  constexpr std::size_t arms_alive = std::size_t{1} << 20U;
  constexpr std::size_t frame_in_arms = 16;
  constexpr std::size_t first_level = 4;
  const std::size_t most = std::max(first_level, arms_alive / levels / (arms + frame_in_arms));
  if (wanted > real(most))
    run.note("To bound memory, some levels ran fewer copies than the paper asks for, each with more pulls. "
             "A certificate still holds, but the paper's bound on the error does not.");
  return std::clamp<std::size_t>(ceil_count(wanted), 1, most);
}

double apparent_complexity(const context& run) {
  std::vector<double> means(run.problem.arms);
  std::ranges::transform(run.ledger.totals, means.begin(), &tally::mean);
  const double resolution = 1 / std::sqrt(real(run.budget()));
  return measure_complexity(means, run.problem.places, resolution).truncated.value_or(0);
}

} // namespace topcut::paper
