#include "protocols/planner.hpp"

#include "stats/numbers.hpp"

#include <functional>

namespace topcut {
namespace {

/// An arm is misplaced about as often as its posterior is dense at the cut. Minimising the sum of those
/// chances asks for counts in proportion to that density to the power 2/3, hence exp(-z^2 / 3).
std::vector<double> claim_weights(std::span<const arm_demand> demands) {
  const double nearest = std::ranges::min(demands, {}, &arm_demand::score2).score2;
  std::vector<double> weights;
  weights.reserve(demands.size());
  for (const arm_demand& each : demands)
    weights.push_back(std::sqrt(each.variance) *
                      std::exp(0.2 * std::log(each.count) - std::min(60.0, (each.score2 - nearest) / 3)));
  return weights;
}

/// The level L at which the top-ups L * weight - count of the `arms` below it add up to `budget`.
/// Arms above the level are dropped from `arms`, which only lowers it, until none is left to drop.
double water_level(std::span<const arm_demand> demands, std::span<const double> weights,
                   std::vector<arm_index>& arms, double budget) {
  for (;;) {
    double counts = budget;
    double weight = 0;
    for (const arm_index i : arms) {
      counts += demands[i].count;
      weight += weights[i];
    }
    const double level = counts / weight;
    const auto above = [&](arm_index i) { return level * weights[i] * (1 + 1e-12) < demands[i].count; };
    if (std::erase_if(arms, above) == 0)
      return level;
  }
}

/// Rounds the shares of `arms` by one random offset, which keeps both their sum and their expectations.
void round_shares(std::span<const double> shares, std::span<const arm_index> arms, pull_count budget,
                  double offset, std::vector<pull_count>& counts) {
  pull_count given = 0;
  for (const arm_index i : arms) {
    offset += shares[i];
    const pull_count reached = i == arms.back() ? budget : std::clamp(floor_count(offset), given, budget);
    counts[i] = reached - given;
    given = reached;
  }
}

} // namespace

double cut_value(std::vector<double>& scores, std::size_t cut) {
  if (cut == 0)
    return infinity;
  if (cut >= scores.size())
    return -infinity;
  const auto below = scores.begin() + static_cast<std::ptrdiff_t>(cut);
  std::ranges::nth_element(scores, below, std::greater{});
  return (*std::min_element(scores.begin(), below) + *below) / 2;
}

std::vector<double> shrunk_variances(std::span<const tally> tallies) {
  tally typical;
  for (const tally& each : tallies)
    if (each.count > 1)
      typical.merge({1, each.m2 / real(each.count - 1)});
  const double prior = typical.mean > 0 ? typical.mean : 1;
  std::vector<double> variances;
  variances.reserve(tallies.size());
  for (const tally& each : tallies)
    variances.push_back((each.m2 + 4 * prior) / real(each.count + 3));
  return variances;
}

std::vector<arm_demand> assess(const std::vector<tally>& totals, std::span<const arm_index> arms,
                               const cut_target& target) {
  std::vector<tally> own;
  std::vector<double> means;
  own.reserve(arms.size());
  means.reserve(arms.size());
  for (const arm_index arm : arms) {
    own.push_back(totals[arm]);
    means.push_back(totals[arm].mean);
  }
  const double upper = cut_value(means, target.low_cut);
  const double lower = target.high_cut == target.low_cut ? upper : cut_value(means, target.high_cut);
  const double boundary = std::isfinite(lower) || arms.size() < 2 ? lower : cut_value(means, arms.size() - 1);
  const auto variances = target.binary ? std::vector<double>() : shrunk_variances(own);

  std::vector<arm_demand> demands;
  demands.reserve(arms.size());
  for (std::size_t i = 0; i < own.size(); ++i) {
    const double count = real(own[i].count);
    const double mean = own[i].mean;
    // For coins, the variance halfway to the cut stands in for the Kullback-Leibler divergence.
    const double halfway = (count * (mean + std::clamp(boundary, 0.0, 1.0)) / 2 + 0.5) / (count + 1);
    const double variance = target.binary ? halfway * (1 - halfway) : variances[i];
    const double distance = target.band ? std::max({0.0, mean - upper, lower - mean})
                                        : std::min(std::abs(mean - upper), std::abs(mean - lower));
    demands.push_back({count, variance, std::min(1e300, count * square(distance) / variance)});
  }
  return demands;
}

std::vector<pull_count> share_out(std::span<const arm_demand> demands, pull_count budget, stream& random,
                                  std::span<const pull_count> room) {
  std::vector<pull_count> counts(demands.size());
  if (demands.empty())
    return counts;
  const auto weights = claim_weights(demands);
  const double offset = random.uniform();
  std::vector<double> shares(demands.size());
  auto unfilled = all_arms(demands.size());
  while (budget > 0 && !unfilled.empty()) {
    auto served = unfilled;
    const double level = water_level(demands, weights, served, real(budget));
    for (const arm_index i : served)
      shares[i] = std::max(0.0, level * weights[i] - demands[i].count);
    const auto overflows = [&](arm_index i) { return !room.empty() && shares[i] > real(room[i]); };
    if (std::ranges::none_of(served, overflows)) {
      round_shares(shares, served, budget, offset, counts);
      break;
    }
    for (const arm_index i : served)
      if (overflows(i)) {
        counts[i] = std::min(room[i], budget);
        budget -= counts[i];
      }
    std::erase_if(unfilled, overflows);
  }
  for (std::size_t i = 0; i < room.size(); ++i)
    counts[i] = std::min(counts[i], room[i]);
  return counts;
}

plan plan_pulls(const std::vector<tally>& totals, std::span<const arm_index> arms, const cut_target& target,
                pull_count budget, stream& random) {
  plan jobs;
  if (budget == 0)
    return jobs;
  const auto counts = share_out(assess(totals, arms, target), budget, random);
  for (std::size_t i = 0; i < arms.size(); ++i)
    jobs.pull(arms[i], counts[i]);
  return jobs;
}

} // namespace topcut
