#include "stats/numbers.hpp"

#include <topcut/joint.hpp>

#include <Eigen/Core>

namespace topcut {
namespace {

/// Eigen cuts a product's sums to fit the processor's cache, which would change their rounding. It never cuts
/// sums this short.
constexpr Eigen::Index rows_per_product = 128;

/// Observations of some arms: a row for each arm and a column for each observation.
using observations = Eigen::MatrixXd;

void add_column(const Eigen::Ref<const Eigen::RowVectorXd, 0, Eigen::InnerStride<>>& cells,
                joint_tally& sums) {
  std::vector<double> values;
  std::ranges::copy_if(cells, std::back_inserter(values), [](double x) { return !std::isnan(x); });
  const tally column = tally::of(values);
  double m4 = 0;
  for (const double value : values)
    m4 += square(square(value - column.mean));
  sums.columns.push_back(column);
  sums.m4.push_back(m4);
}

/// The lower triangle of `values` times its transpose.
Eigen::MatrixXd gram_of(const observations& values) {
  Eigen::MatrixXd gram = Eigen::MatrixXd::Zero(values.rows(), values.rows());
  for (Eigen::Index first = 0; first < values.cols(); first += rows_per_product)
    gram.selfadjointView<Eigen::Lower>().rankUpdate(
        values.middleCols(first, std::min(rows_per_product, values.cols() - first)));
  return gram;
}

/// Entry (j, l) is the sum of arm j's `values` over the observations in which arm l is present.
Eigen::MatrixXd sums_where(const observations& values, const observations& present) {
  Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(values.rows(), values.rows());
  for (Eigen::Index first = 0; first < values.cols(); first += rows_per_product) {
    const Eigen::Index count = std::min(rows_per_product, values.cols() - first);
    sums.noalias() += values.middleCols(first, count) * present.middleCols(first, count).transpose();
  }
  return sums;
}

/// Fills in the overlaps, and centres each product on its own pair's means.
void allow_for_gaps(const observations& centred, const observations& present, Eigen::MatrixXd& gram,
                    joint_tally& sums) {
  const Eigen::MatrixXd counts = gram_of(present);
  const Eigen::MatrixXd totals = sums_where(centred, present);
  const Eigen::MatrixXd squares = sums_where(centred.cwiseAbs2(), present);
  sums.overlaps.reserve(sums.arms * sums.arms);
  for (Eigen::Index j = 0; j < gram.rows(); ++j)
    for (Eigen::Index l = 0; l < gram.rows(); ++l) {
      const double count = counts(std::max(j, l), std::min(j, l));
      const double shift = totals(j, l) / std::max(1.0, count);
      const double m2 = squares(j, l) - shift * totals(j, l);
      const bool only_rounding = m2 < 1e-12 * squares(j, l);
      sums.overlaps.push_back({floor_count(count), sums.columns[static_cast<std::size_t>(j)].mean + shift,
                               only_rounding ? 0 : m2});
      if (l < j)
        gram(j, l) -= shift * totals(l, j);
    }
}

joint_tally sums_of_rows(std::span<const double> rows, std::size_t arms) {
  const auto width = static_cast<Eigen::Index>(arms);
  const Eigen::Map<const observations> values(rows.data(), width, std::ssize(rows) / width);
  joint_tally sums{.arms = arms};
  Eigen::VectorXd means(width);
  for (Eigen::Index arm = 0; arm < width; ++arm) {
    add_column(values.row(arm), sums);
    means[arm] = sums.columns.back().mean;
  }
  const observations centred = values.array().isNaN().select(0.0, values.colwise() - means);
  Eigen::MatrixXd gram = gram_of(centred);
  if (values.hasNaN())
    allow_for_gaps(centred, (!values.array().isNaN()).cast<double>(), gram, sums);
  sums.products.reserve(arms * (arms - 1) / 2);
  for (Eigen::Index j = 0; j < width; ++j)
    for (Eigen::Index l = 0; l < j; ++l)
      sums.products.push_back(gram(j, l));
  return sums;
}

/// What the distance between two parts' means adds to their fourth moments (Pébay 2008).
double m4_between(const tally& a, const tally& b) {
  if (a.count == 0 || b.count == 0)
    return 0;
  const double count = real(a.count + b.count);
  const double p = real(a.count) / count;
  const double q = real(b.count) / count;
  const double step = b.mean - a.mean;
  return square(square(step)) * count * p * q * (p * p - p * q + q * q) +
         6 * square(step) * (p * p * b.m2 + q * q * a.m2) + 4 * step * (p * b.m3 - q * a.m3);
}

void merge_products(joint_tally& into, const joint_tally& part) {
  std::size_t pair = 0;
  for (std::size_t j = 0; j < into.arms; ++j)
    for (std::size_t l = 0; l < j; ++l, ++pair) {
      const tally& old = into.overlap(j, l);
      const tally& added = part.overlap(j, l);
      const double weight =
          real(old.count) * real(added.count) / std::max(1.0, real(old.count + added.count));
      into.products[pair] += part.products[pair] + weight * (added.mean - old.mean) *
                                                       (part.overlap(l, j).mean - into.overlap(l, j).mean);
    }
}

void merge_sums(joint_tally& into, const joint_tally& part) {
  if (into.columns.empty()) {
    into.columns.resize(into.arms);
    into.m4.resize(into.arms);
    into.products.resize(part.products.size());
  }
  merge_products(into, part);
  if (into.overlaps.empty() && !part.overlaps.empty())
    for (const tally& column : into.columns)
      into.overlaps.insert(into.overlaps.end(), into.arms, column);
  for (std::size_t j = 0; j < into.arms; ++j) {
    for (std::size_t l = 0; l < into.arms && !into.overlaps.empty(); ++l)
      into.overlaps[j * into.arms + l].merge(part.overlap(j, l));
    into.m4[j] += part.m4[j] + m4_between(into.columns[j], part.columns[j]);
    into.columns[j].merge(part.columns[j]);
  }
}

} // namespace

void joint_tally::add_rows(std::span<const double> values) {
  rows.append_range(values);
  constexpr std::size_t fewest_worth_folding = 64;
  if (rows.size() >= arms * std::max(fewest_worth_folding, arms / 2))
    fold();
}

void joint_tally::merge(const joint_tally& other) {
  if (other.arms == 0)
    return;
  ensure(arms == 0 || arms == other.arms, "joint tallies that merge are of the same arms");
  arms = other.arms;
  if (!other.columns.empty())
    merge_sums(*this, other);
  add_rows(other.rows);
}

void joint_tally::fold() {
  if (!rows.empty())
    merge_sums(*this, sums_of_rows(rows, arms));
  rows.clear();
}

double joint_tally::product(std::size_t first, std::size_t second) const {
  const auto [low, high] = std::minmax(first, second);
  return products[high * (high - 1) / 2 + low];
}

joint_tally joint_tally::rearranged(std::span<const arm_index> positions) const {
  ensure(rows.empty() && !columns.empty(), "a joint tally is folded before it is rearranged");
  const bool has_gaps = !overlaps.empty() || std::ranges::contains(positions, absent);
  joint_tally chosen{.arms = positions.size()};
  for (std::size_t j = 0; j < chosen.arms; ++j) {
    const arm_index arm = positions[j];
    chosen.columns.push_back(arm == absent ? tally{} : columns[arm]);
    chosen.m4.push_back(arm == absent ? 0 : m4[arm]);
    for (std::size_t l = 0; l < chosen.arms; ++l) {
      const bool seen = arm != absent && positions[l] != absent;
      if (l < j)
        chosen.products.push_back(seen ? product(arm, positions[l]) : 0);
      if (has_gaps)
        chosen.overlaps.push_back(seen ? overlap(arm, positions[l]) : tally{});
    }
  }
  return chosen;
}

} // namespace topcut
