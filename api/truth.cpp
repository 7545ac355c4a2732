#include "api/truth.hpp"

#include "arms/sampler.hpp"
#include "protocols/ranking.hpp"
#include "stats/complexity.hpp"
#include "stats/correlated_hardness.hpp"
#include "text/reading.hpp"

#include <topcut/error.hpp>

#include <fmt/core.h>

namespace topcut {
namespace {

/// Means that differ by no more than rounding are tied.
constexpr double rounding = 1e-12;

std::vector<double> means_in_field(const roster& arms, const std::string& truth) {
  const auto field = arms.field(truth);
  if (!field)
    throw error("pull",
                fmt::format("A study judges answers against the true means, and this source does not know "
                            "them. Give the arms a field `{}`, or name another with `truth`.",
                            truth));
  std::vector<double> means;
  for (std::size_t arm = 0; arm < arms.size(); ++arm) {
    const auto mean = parse_number(arms.cell(arm, *field));
    if (!mean)
      throw error("arms", fmt::format("The true mean of arm {} is {}, which is no number.", arms.names[arm],
                                      quoted_excerpt(arms.cell(arm, *field))));
    means.push_back(*mean);
  }
  return means;
}

judge judge_by_means(const run_setup& setup, std::vector<double> means) {
  for (double& mean : means)
    mean = setup.rules.map.to_protocol(mean);
  auto best_first = all_arms(means.size());
  ranking(0).sort(best_first, [&](arm_index arm) { return means[arm]; });
  const double cut = means[best_first[setup.problem.places - 1]];
  const auto is_near = [fixed = setup.problem.tolerance, relative = setup.problem.relative,
                        cut](double worse, double better) {
    const double slack = relative ? relative->share * std::min(std::abs(worse - relative->zero),
                                                               std::abs(better - relative->zero))
                                  : fixed;
    return better - worse <= slack + rounding * std::abs(cut);
  };
  if (setup.problem.task == task_kind::select)
    return [=](std::span<const arm_index> answer) {
      return is_near(std::min(cut, means[answer.front()]), std::max(cut, means[answer.front()]));
    };
  return [=](std::span<const arm_index> answer) {
    std::vector<arm_index> chosen(answer.begin(), answer.end());
    std::ranges::sort(chosen);
    const auto best_out = std::ranges::find_if(
        best_first, [&](arm_index arm) { return !std::ranges::binary_search(chosen, arm); });
    return best_out == best_first.end() ||
           std::ranges::all_of(chosen, [&](arm_index arm) { return is_near(means[arm], means[*best_out]); });
  };
}

judge judge_by_correlations(const run_setup& setup) {
  const auto* simulated = setup.source().correlations;
  const auto* table = setup.source().table;
  if (simulated == nullptr && table == nullptr)
    throw error("pull",
                "A study of `correlated` needs the true correlations: a `correlation` matrix or a table.");
  const auto matrix = simulated != nullptr ? *simulated : correlation_matrix(table->columns);
  const auto best = best_mean_correlation(matrix, setup.problem.places);
  if (!best)
    throw error(
        "correlated",
        "The search for the true answer ran out of work, so trials cannot be judged. Use fewer arms.");
  return [=, arms = setup.problem.arms,
          least = *best - setup.problem.tolerance - rounding](std::span<const arm_index> answer) {
    tally pairs;
    for (std::size_t i = 0; i < answer.size(); ++i)
      for (std::size_t j = 0; j < i; ++j)
        pairs.merge({1, matrix[answer[i] * arms + answer[j]]});
    return pairs.mean >= least;
  };
}

} // namespace

std::optional<complexity> complexity_of(const run_setup& setup) {
  const problem& problem = setup.problem;
  if (problem.places == problem.arms && problem.task != task_kind::select)
    return std::nullopt;
  if (problem.task == task_kind::correlated) {
    const auto* simulated = setup.source().correlations;
    return simulated != nullptr
               ? std::optional(complexity{.correlated = correlated_hardness(*simulated, problem.places)})
               : std::nullopt;
  }
  auto means = true_means(setup.arms.source);
  if (!means || setup.rules.map.logarithm)
    return std::nullopt;
  for (double& mean : *means)
    mean = setup.rules.map.to_protocol(mean);
  return measure_complexity(*means, problem.places, problem.tolerance);
}

judge make_judge(const run_setup& setup, const std::string& truth) {
  if (setup.problem.task == task_kind::correlated)
    return judge_by_correlations(setup);
  auto means = true_means(setup.arms.source);
  if (means && setup.rules.map.logarithm)
    throw error("average", "A study with `average: geometric` needs true geometric means, which this source "
                           "does not give. Remove `average`.");
  return judge_by_means(setup, means ? std::move(*means) : means_in_field(*setup.arms.roster, truth));
}

} // namespace topcut
