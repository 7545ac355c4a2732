#include "protocols/paired/item_forecasts.hpp"

#include "stats/numbers.hpp"

#include <Eigen/Core>
#include <Eigen/LU>

namespace topcut {
namespace {

/// A number for each hidden level.
using by_level = Eigen::Array<double, 16, 1>;

by_level hidden_levels() {
  return by_level::LinSpaced(-2.5, 2.5);
}

by_level normal_level_shares() {
  const by_level density = (-hidden_levels().square() / 2).exp();
  return density / density.sum();
}

/// Keeps a Newton step from overshooting.
Eigen::Vector2d at_most_unit(const Eigen::Vector2d& step) {
  return step / std::max(1.0, step.norm());
}

struct arm_curve {
  Eigen::Vector2d line{0, 1.5}; ///< The intercept and slope of its log odds over the levels.
  double dispersion = 1;        ///< Its variance about the curve, as a share of a coin's.

  by_level log_odds() const { return (line[0] + line[1] * hidden_levels()).max(-12).min(12); }
  by_level means() const { return 1 / (1 + (-log_odds()).exp()); }
};

/// What an arm's seen cells say of its curve.
struct curve_step {
  Eigen::Vector2d gradient;
  Eigen::Matrix2d covariance;
  double squared_error;
  double coin_variance;
};

} // namespace

struct item_forecasts::model {
  std::vector<arm_curve> curves;
  std::vector<by_level> item_levels; ///< The chance of each level, for each item.
  by_level level_totals = by_level::Zero();
  by_level level_shares = normal_level_shares();
  Eigen::Vector2d typical_line{0, 1.5};
  double intercept_variance = 4;

  void infer_levels(const seen_rows& rows) {
    std::ranges::fill(item_levels, by_level(level_shares.log()));
    for (std::size_t arm = 0; arm < rows.size(); ++arm) {
      const arm_curve& curve = curves[arm];
      const by_level at_zero = (1 - curve.means()).log() / curve.dispersion;
      const by_level slope = curve.log_odds() / curve.dispersion;
      for (const seen_cell& cell : rows[arm])
        item_levels[cell.item] += at_zero + cell.value * slope;
    }
    level_totals.setZero();
    for (by_level& levels : item_levels) {
      // The floor keeps out denormal numbers, which are slow.
      levels = (levels - levels.maxCoeff()).max(-100).exp();
      levels *= 1 / levels.sum();
      level_totals += levels;
    }
  }

  curve_step step_of(const arm_curve& curve, std::span<const seen_cell> seen,
                     const Eigen::Matrix2d& precision) const {
    by_level count = by_level::Zero();
    by_level sum = by_level::Zero();
    double squares = 0;
    for (const seen_cell& cell : seen) {
      count += item_levels[cell.item];
      sum += cell.value * item_levels[cell.item];
      squares += square(cell.value);
    }
    const by_level levels = hidden_levels();
    const by_level means = curve.means();
    const by_level error = sum - count * means;
    const by_level variance = count * means * (1 - means);
    const double mixed = (variance * levels).sum();
    const Eigen::Vector2d score{error.sum(), (error * levels).sum()};
    const Eigen::Matrix2d information{{variance.sum(), mixed}, {mixed, (variance * levels.square()).sum()}};
    return {score / curve.dispersion - precision * (curve.line - typical_line),
            (information / curve.dispersion + precision).inverse(), squares - (means * (sum + error)).sum(),
            variance.sum()};
  }

  /// One Newton step for all curves and their common prior together, and then the spreads about them.
  void improve_curves(const seen_rows& rows) {
    const Eigen::Matrix2d precision{{1 / intercept_variance, 0}, {0, 16}};
    Eigen::Matrix2d information = Eigen::Matrix2d::Identity() / 4;
    Eigen::Vector2d score = Eigen::Vector2d::Zero();
    double squared_error = 0.1;
    double coin_variance = 0.1;
    std::vector<curve_step> steps;
    steps.reserve(rows.size());
    for (std::size_t arm = 0; arm < rows.size(); ++arm) {
      const curve_step& step = steps.emplace_back(step_of(curves[arm], rows[arm], precision));
      information += precision - precision * step.covariance * precision;
      score += precision * (curves[arm].line + step.covariance * step.gradient - typical_line);
      squared_error += step.squared_error;
      coin_variance += step.coin_variance;
    }
    const Eigen::Vector2d shift = at_most_unit(information.inverse() * score);
    typical_line += shift;

    double spread = 1;
    for (std::size_t arm = 0; arm < rows.size(); ++arm) {
      const curve_step& step = steps[arm];
      arm_curve& curve = curves[arm];
      curve.line += at_most_unit(step.covariance * (step.gradient + precision * shift));
      curve.dispersion = std::clamp(
          (step.squared_error + 4 * squared_error / coin_variance) / (step.coin_variance + 4), 0.01, 1.0);
      spread += square(curve.line[0] - typical_line[0]) + step.covariance(0, 0);
    }
    intercept_variance = spread / real(rows.size() + 1);
    level_shares = 150 * normal_level_shares() + level_totals;
    level_shares /= level_shares.sum();
  }
};

item_forecasts::item_forecasts(std::size_t arms, std::size_t items) : model_(std::make_unique<model>()) {
  model_->curves.resize(arms);
  model_->item_levels.assign(items, model_->level_shares);
}

item_forecasts::~item_forecasts() = default;

void item_forecasts::fit(const seen_rows& rows, int iterations) {
  model_->infer_levels(rows);
  for (int iteration = 0; iteration < iterations; ++iteration) {
    model_->improve_curves(rows);
    model_->infer_levels(rows);
  }
}

double item_forecasts::row_sum(arm_index arm, std::span<const seen_cell> seen) const {
  by_level unseen_levels = model_->level_totals;
  double sum = 0;
  for (const seen_cell& cell : seen) {
    unseen_levels -= model_->item_levels[cell.item];
    sum += cell.value;
  }
  return sum + (unseen_levels * model_->curves[arm].means()).sum();
}

std::vector<cell_forecast> item_forecasts::unseen(arm_index arm, std::span<const seen_cell> seen) const {
  const auto& item_levels = model_->item_levels;
  std::vector<bool> is_seen(item_levels.size());
  for (const seen_cell& cell : seen)
    is_seen[cell.item] = true;
  const arm_curve& curve = model_->curves[arm];
  const by_level means = curve.means();
  const by_level below_coin = (1 - curve.dispersion) * means * (1 - means);

  std::vector<cell_forecast> forecasts;
  forecasts.reserve(item_levels.size() - seen.size());
  for (arm_index item = 0; item < item_levels.size(); ++item) {
    if (is_seen[item])
      continue;
    const double mean = (item_levels[item] * means).sum();
    const double variance = mean * (1 - mean) - (item_levels[item] * below_coin).sum();
    const double unsure = std::clamp(mean, 0.01, 0.99);
    forecasts.push_back(
        {item, unsure, std::min(unsure * (1 - unsure), std::max(variance, 0.01 * curve.dispersion))});
  }
  return forecasts;
}

} // namespace topcut
