#include "stats/intervals.hpp"

#include "stats/bet.hpp"

#include <functional>

namespace topcut {
namespace {

/// The best of 24 bets, with the stakes 2^-13 to 2^10. The bound has one peak, so a climb finds it.
double bounded_lower_end(double mean, double variance, double cost) {
  if (mean <= 0)
    return 0;
  const auto bound = [&](int power) {
    return lower_end_at_stake(mean, variance, std::ldexp(1.0, power), cost);
  };
  constexpr int lowest = -13;
  constexpr int highest = 10;
  int power = std::clamp(std::ilogb(std::sqrt(2 * cost / (variance + 1e-9))) + 1, lowest, highest);
  double best = bound(power);
  for (const int step : {1, -1}) {
    const int start = power;
    while (power + step >= lowest && power + step <= highest) {
      const double next = bound(power + step);
      if (next <= best)
        break;
      best = next;
      power += step;
    }
    if (power != start)
      break;
  }
  return std::max(0.0, best);
}

/// The largest mean that a bet on `value_at` rules out.
template <class Values>
double finite_lower_end(Values value_at, std::size_t count, pull_count items, double alpha) {
  const auto ruled_out = [&](double mean) {
    bet wager(mean, items, 2 / alpha);
    for (std::size_t i = 0; i < count; ++i)
      if (wager.play(value_at(i)))
        return true;
    return false;
  };
  return bisect(1.0, 0.0, ruled_out, 16);
}

double kth_largest(std::vector<double> values, std::size_t k) {
  if (k == 0)
    return infinity;
  if (k > values.size())
    return -infinity;
  const auto kth = values.begin() + static_cast<std::ptrdiff_t>(k - 1);
  std::ranges::nth_element(values, kth, std::greater{});
  return *kth;
}

} // namespace

double lower_end_at_stake(double mean, double variance, double stake, double cost) {
  const double reach = std::clamp(mean + variance / mean, mean, 1.0);
  return std::expm1(mean / reach * std::log1p(stake * reach) - cost) / stake;
}

interval bounded_interval(const tally& pulls, double alpha) {
  if (pulls.count == 0)
    return {0, 1};
  const double mean = std::clamp(pulls.mean, 0.0, 1.0);
  const double variance = pulls.m2 / real(pulls.count);
  const double cost = std::log(48 / alpha) / real(pulls.count);
  return {bounded_lower_end(mean, variance, cost), 1 - bounded_lower_end(1 - mean, variance, cost)};
}

interval normal_interval(const tally& pulls, double alpha) {
  if (pulls.count < 2 || pulls.constant())
    return {};
  const double count = real(pulls.count);
  const double weight = -std::expm1((2 * std::log(alpha) - std::log(count + 1)) / count);
  const double room = count - (count + 1) * weight;
  if (room <= 0)
    return {};
  const double radius = std::sqrt(pulls.m2 / count * (count + 1) * weight / room);
  return {pulls.mean - radius, pulls.mean + radius};
}

interval finite_interval(std::span<const double> values, pull_count items, double alpha) {
  return {finite_lower_end([&](std::size_t i) { return values[i]; }, values.size(), items, alpha),
          1 - finite_lower_end([&](std::size_t i) { return 1 - values[i]; }, values.size(), items, alpha)};
}

interval interval_at_rank(std::span<const interval> intervals, std::size_t rank) {
  const auto at_rank = [&](double interval::* end) {
    std::vector<double> ends(intervals.size());
    std::ranges::transform(intervals, ends.begin(), end);
    return kth_largest(std::move(ends), rank);
  };
  return {at_rank(&interval::low), at_rank(&interval::high)};
}

double top_tolerance(std::span<const interval> intervals, std::span<const arm_index> answer) {
  std::vector<bool> chosen(intervals.size());
  double worst_in = infinity;
  for (const arm_index arm : answer) {
    chosen[arm] = true;
    worst_in = std::min(worst_in, intervals[arm].low);
  }
  double tolerance = 0;
  for (std::size_t arm = 0; arm < intervals.size(); ++arm)
    if (!chosen[arm])
      tolerance = std::max(tolerance, intervals[arm].high - worst_in);
  return tolerance;
}

double selection_tolerance(std::span<const interval> intervals, arm_index answer, std::size_t rank) {
  std::vector<interval> others(intervals.begin(), intervals.end());
  others.erase(others.begin() + answer);
  return std::max({0.0, interval_at_rank(others, rank).high - intervals[answer].low,
                   intervals[answer].high - interval_at_rank(others, rank - 1).low});
}

} // namespace topcut
