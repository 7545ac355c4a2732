#include "stats/posteriors.hpp"

#include "stats/numbers.hpp"

#include <functional>
#include <numeric>

namespace topcut {
namespace {

constexpr std::size_t grid_cells = 128;
constexpr std::size_t most_ungrouped_arms = 256;
constexpr int weight_classes = 64;
constexpr int prior_fitting_steps = 20;

/// The prior starts even over the cells, and not over the values, which one far arm could stretch at will.
constexpr double even_mass = 1 / real(grid_cells);

/// The variance of a mean, times its weight.
double unit_variance(const reading& arm, bool binary) {
  if (!binary)
    return 1;
  const double rate = (arm.mean * arm.weight + 0.5) / (arm.weight + 1);
  return rate * (1 - rate);
}

double standard_error(const reading& arm, bool binary) {
  return std::sqrt(unit_variance(arm, binary) / arm.weight);
}

/// Cells that span all means. They widen in proportion to their distance from the cut.
class cut_grid {
public:
  cut_grid(std::span<const reading> arms, bool binary, const reading& at_cut) : binary_(binary) {
    double low = infinity;
    double high = -infinity;
    double least_error = infinity;
    for (const reading& arm : arms)
      if (arm.weight > 0) {
        const double error = standard_error(arm, binary);
        low = std::min(low, arm.mean - 3 * error);
        high = std::max(high, arm.mean + 3 * error);
        least_error = std::min(least_error, error);
      }
    const double step = std::max(least_error, standard_error(at_cut, binary) / 25) / 4;
    // The margin keeps the cells apart where all means are equal and exact.
    const double margin = 1e-9 * std::abs(at_cut.mean) + 1e-150;
    if (binary)
      spread(std::max(0.0, low), std::min(1.0, high), at_cut.mean, step);
    else
      spread(low - margin, high + margin, at_cut.mean, std::max(step, margin / 100));
  }

  double point(std::size_t cell) const { return (edges_[cell] + edges_[cell + 1]) / 2; }
  double width(std::size_t cell) const { return edges_[cell + 1] - edges_[cell]; }

  std::size_t cell_of(double mean) const {
    std::size_t cell = 0;
    for (std::size_t half = grid_cells / 2; half > 0; half /= 2)
      cell += edges_[cell + half] <= mean ? half : 0;
    return cell;
  }

  /// A likelihood that is sharper than this would fall between the points.
  double most_weight(const reading& arm, std::size_t cell) const {
    return unit_variance(arm, binary_) / square(0.6 * width(cell));
  }

private:
  /// Cells of about `step` at the cut, or even ones where those would be finer.
  void spread(double low, double high, double cut, double step) {
    const auto reach = [&](double end, double scale) { return std::asinh((end - cut) / scale); };
    const auto scale_at = [&](double power) { return (high - low) * std::pow(10.0, power); };
    const auto wide_enough = [&](double power) {
      const double scale = scale_at(power);
      return scale * (reach(high, scale) - reach(low, scale)) >= step * real(grid_cells);
    };
    const double scale = scale_at(bisect(-12, 1, wide_enough, 12));
    const double first = reach(low, scale);
    const double last = reach(high, scale);
    for (std::size_t edge = 0; edge <= grid_cells; ++edge)
      edges_.push_back(cut + scale * std::sinh(std::lerp(first, last, real(edge) / real(grid_cells))));
  }

  bool binary_;
  std::vector<double> edges_;
};

/// The distance from the cut below which few enough arms lie that each can be a group of its own.
double ungrouped_reach(std::span<const reading> arms, double cut) {
  std::vector<double> nearest(most_ungrouped_arms + 1, infinity);
  for (const reading& arm : arms)
    if (const double distance = std::abs(arm.mean - cut); distance < nearest.front()) {
      std::ranges::pop_heap(nearest);
      nearest.back() = distance;
      std::ranges::push_heap(nearest);
    }
  return nearest.front();
}

/// Arms further from the cut share a group if they have the same cell, and weights within a factor of two.
void group_arms(std::span<const reading> arms, std::span<const arm_index> answer, const cut_grid& grid,
                double cut, posteriors& fit) {
  constexpr std::uint32_t none = ~std::uint32_t{0};
  std::vector<bool> chosen(arms.size());
  for (const arm_index arm : answer)
    chosen[arm] = true;
  const double reach = ungrouped_reach(arms, cut);
  std::vector<std::uint32_t> shared(std::isinf(reach) ? 0 : 2 * grid_cells * weight_classes, none);
  fit.group_of.reserve(arms.size());
  for (std::size_t i = 0; i < arms.size(); ++i) {
    const std::size_t cell = grid.cell_of(arms[i].mean);
    const double most = grid.most_weight(arms[i], cell);
    const double weight = std::min(arms[i].weight, most);
    const auto rank = static_cast<std::size_t>(std::min(std::ilogb(most / weight), weight_classes - 1));
    std::uint32_t own = none;
    std::uint32_t& number = std::abs(arms[i].mean - cut) < reach
                                ? own
                                : shared[(2 * cell + (chosen[i] ? 1 : 0)) * weight_classes + rank];
    if (number == none) {
      number = static_cast<std::uint32_t>(fit.groups.size());
      fit.groups.push_back({.chosen = chosen[i]});
    }
    arm_group& group = fit.groups[number];
    group.size += 1;
    group.typical.mean += (arms[i].mean - group.typical.mean) / group.size;
    group.typical.weight += (weight - group.typical.weight) / group.size;
    fit.group_of.push_back(number);
  }
}

/// Scaled so that its peak is 1.
std::vector<double> likelihood_of(const reading& arm, bool binary, std::span<const double> points) {
  std::vector<double> values(points.size());
  std::ranges::transform(points, values.begin(), [&](double point) {
    return binary ? arm.weight * (arm.mean * std::log(point) + (1 - arm.mean) * std::log1p(-point))
                  : -square(std::sqrt(arm.weight) * (point - arm.mean)) / 2;
  });
  const double peak = std::ranges::max(values);
  for (double& value : values)
    value = value > peak - 40 ? std::exp(value - peak) : 0;
  return values;
}

/// Sets `posterior` to the product of the other two, scaled to a sum of 1.
void apply_bayes(std::span<const double> likelihood, std::span<const double> prior,
                 std::vector<double>& posterior) {
  const double scale = 1 / std::transform_reduce(likelihood.begin(), likelihood.end(), prior.begin(), 0.0);
  posterior.resize(grid_cells);
  for (std::size_t cell = 0; cell < grid_cells; ++cell)
    posterior[cell] = likelihood[cell] * prior[cell] * scale;
}

/// Expectation-maximisation from an even prior, which also stays in as one more arm. It returns the prior as
/// a sum of the groups' masses.
std::vector<double> fit_prior(std::span<const std::vector<double>> likelihoods,
                              std::vector<arm_group>& groups) {
  std::vector<double> prior(grid_cells, even_mass);
  for (int step = 0; step < prior_fitting_steps; ++step) {
    std::vector<double> next(grid_cells, even_mass);
    for (std::size_t i = 0; i < groups.size(); ++i) {
      apply_bayes(likelihoods[i], prior, groups[i].mass);
      const double size = groups[i].size;
      std::ranges::transform(next, groups[i].mass, next.begin(),
                             [size](double sum, double mass) { return sum + size * mass; });
    }
    prior = std::move(next);
  }
  return prior;
}

std::vector<double> chances_above(std::span<const double> mass) {
  std::vector<double> above(mass.size());
  double beyond = 0;
  for (std::size_t cell = mass.size(); cell-- > 0;) {
    above[cell] = std::min(1.0, beyond + mass[cell] / 2);
    beyond += mass[cell];
  }
  return above;
}

} // namespace

posteriors fit_posteriors(std::span<const reading> arms, bool binary, std::span<const arm_index> answer) {
  const reading& at_cut = arms[std::ranges::min(answer, {}, [&](arm_index arm) { return arms[arm].mean; })];
  const cut_grid grid(arms, binary, at_cut);
  posteriors fit;
  for (std::size_t cell = 0; cell < grid_cells; ++cell)
    fit.points.push_back(grid.point(cell));
  group_arms(arms, answer, grid, at_cut.mean, fit);

  std::vector<std::vector<double>> likelihoods;
  likelihoods.reserve(fit.groups.size());
  for (const arm_group& group : fit.groups)
    likelihoods.push_back(likelihood_of(group.typical, binary, fit.points));
  const auto prior = fit_prior(likelihoods, fit.groups);

  // An arm that had a say in its own prior would count its luck twice.
  std::vector<double> others(grid_cells);
  for (std::size_t i = 0; i < fit.groups.size(); ++i) {
    arm_group& group = fit.groups[i];
    for (std::size_t cell = 0; cell < grid_cells; ++cell)
      others[cell] = std::max(even_mass, prior[cell] - group.mass[cell]);
    apply_bayes(likelihoods[i], others, group.mass);
    group.above = chances_above(group.mass);
  }
  return fit;
}

} // namespace topcut
