// Simulated normal vectors with a given correlation matrix.

#include "arms/simulated.hpp"
#include "arms/source_definition.hpp"
#include "stats/numbers.hpp"

#include <topcut/error.hpp>

#include <Eigen/Core>
#include <fmt/core.h>

namespace topcut {
namespace {

/// A matrix that is singular, or was rounded, has no Cholesky factor until its correlations are divided by
/// 1 + slack. That keeps the order of all subsets. The first slack that works is used.
constexpr std::array matrix_slacks{1e-10, 1e-6, 1e-4, 1e-3, 1e-2};

struct cholesky_factor {
  Eigen::MatrixXd lower;
  Eigen::Index columns = 0; ///< Those that could be worked out.

  bool complete() const { return columns == lower.cols(); }
};

std::size_t side_of(const correlation_source& law) {
  return floor_count(std::round(std::sqrt(real(law.matrix.size()))));
}

/// Works column by column, because Eigen's own factorisation does not say where it failed, and its rounding
/// may depend on the processor's caches. `arms` is in the order of the factor's rows.
cholesky_factor factorise(const correlation_source& law, std::span<const arm_index> arms, double slack) {
  const std::size_t side = side_of(law);
  const auto count = std::ssize(arms);
  cholesky_factor factor{Eigen::MatrixXd::Identity(count, count)};
  Eigen::MatrixXd& lower = factor.lower;
  for (Eigen::Index k = 0; k < count; ++k, ++factor.columns) {
    for (Eigen::Index row = k + 1; row < count; ++row) {
      const auto [low, high] = std::minmax(arms.begin()[k], arms.begin()[row]);
      lower(row, k) = law.matrix[low * side + high] / (1 + slack);
    }
    auto column = lower.col(k).tail(count - k);
    column.noalias() -= lower.bottomLeftCorner(count - k, k) * lower.row(k).head(k).transpose();
    if (column[0] < slack / 100)
      break;
    column /= std::sqrt(column[0]);
  }
  return factor;
}

class normal_vector_sampler final : public sampler {
public:
  explicit normal_vector_sampler(const correlation_source& law) : law_(law) {}

  void sample(std::span<const pull> pulls, std::span<double> values, std::size_t width) override {
    Eigen::VectorXd noise(width);
    for (std::size_t first = 0; first < pulls.size(); first += width) {
      prepare(pulls.subspan(first, width));
      stream random(pulls[first].seed);
      for (double& draw : noise)
        draw = random.normal();
      Eigen::Map<Eigen::VectorXd>(&values[first], noise.size()).noalias() =
          factor_.lower.triangularView<Eigen::Lower>() * noise;
    }
  }

private:
  /// The slack comes from the whole matrix, so that the law of some arms never depends on their company.
  void choose_slack() {
    arms_ = all_arms(side_of(law_));
    for (const double slack : matrix_slacks) {
      slack_ = slack;
      factor_ = factorise(law_, arms_, slack);
      if (factor_.complete())
        return;
    }
  }

  /// Factorises the matrix of the observed arms alone, so that an observation costs what they do.
  void prepare(std::span<const pull> observation) {
    if (arms_.empty())
      choose_slack();
    if (!std::ranges::equal(observation, arms_, {}, &pull::arm)) {
      arms_.clear();
      for (const pull& each : observation)
        arms_.push_back(static_cast<arm_index>(each.arm));
      factor_ = factorise(law_, arms_, slack_);
    }
    ensure(factor_.complete(), "the correlation matrix was checked");
  }

  const correlation_source& law_;
  double slack_ = 0;
  std::vector<arm_index> arms_;
  cholesky_factor factor_;
};

void check_correlation_entry(const correlation_source& law, const roster& arms, std::size_t j,
                             std::size_t l) {
  constexpr double rounding = 1e-6;
  const double value = law.matrix[j * arms.size() + l];
  const double mirrored = law.matrix[l * arms.size() + j];
  if (j == l && !(std::abs(value - 1) <= rounding))
    throw error("pull", fmt::format("The correlation of {} with itself is {}, but the diagonal must be 1. If "
                                    "these are covariances, divide each by its two standard deviations.",
                                    arms.names[j], value));
  if (!(std::abs(value) <= 1 + rounding))
    throw error("pull", fmt::format("The correlation of {} with {} is {}. Give a number from -1 to 1.",
                                    arms.names[j], arms.names[l], value));
  if (std::abs(value - mirrored) > rounding)
    throw error("pull",
                fmt::format("The correlation of {0} with {1} is {2}, but that of {1} with {0} is {3}. "
                            "Make the matrix symmetric.",
                            arms.names[j], arms.names[l], value, mirrored));
}

/// The arms that weigh most in a combination to which the matrix gives a negative variance.
std::string conflicting_arms(const cholesky_factor& factor, const roster& names) {
  const Eigen::Index last = factor.columns;
  Eigen::VectorXd combination = Eigen::VectorXd::Ones(last + 1);
  combination.head(last) = factor.lower.topLeftCorner(last, last)
                               .triangularView<Eigen::Lower>()
                               .transpose()
                               .solve(factor.lower.row(last).head(last).transpose());
  auto arms = all_arms(static_cast<std::size_t>(last + 1));
  std::ranges::sort(arms, {}, [&](arm_index arm) { return std::pair(-std::abs(combination[arm]), arm); });
  arms.resize(std::min<std::size_t>(arms.size(), 3));
  std::ranges::sort(arms);
  std::string list;
  for (const arm_index arm : arms)
    list += (list.empty() ? "" : ", ") + names.names[arm];
  return list;
}

} // namespace

std::unique_ptr<sampler> sampler_for(const correlation_source& values) {
  return std::make_unique<normal_vector_sampler>(values);
}

void check_correlation_matrix(const correlation_source& values, const roster& arms) {
  const std::size_t count = arms.size();
  if (values.matrix.size() != count * count)
    throw error("pull",
                fmt::format("The correlation matrix has {} entries, but {} arms need {}. Give each arm "
                            "a row and a column.",
                            values.matrix.size(), count, count * count));
  for (std::size_t j = 0; j < count; ++j)
    for (std::size_t l = 0; l < count; ++l)
      check_correlation_entry(values, arms, j, l);
  const cholesky_factor factor = factorise(values, all_arms(count), matrix_slacks.back());
  if (!factor.complete())
    throw error("pull", fmt::format("The correlation matrix is not positive semi-definite, so no values can "
                                    "have these correlations. The conflict lies mostly among {}. Correct "
                                    "their entries, or save the matrix with more decimals.",
                                    conflicting_arms(factor, arms)));
}

source_definition definition_of(const correlation_source& law) {
  return {.traits = {.unit_variance = true, .correlations = &law.matrix},
          .check = [&](const arms& candidates) { check_correlation_matrix(law, *candidates.roster); },
          .make_sampler = [&](const auto&... /*context*/) { return sampler_for(law); }};
}

} // namespace topcut
