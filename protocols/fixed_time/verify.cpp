// Algorithm 2 of the paper.
//
// Departures: counts are rounded up before the cost is tested. The risk is 2n exp(-2 gamma), which is what
// Hoeffding's inequality gives for the event in the proof of Lemma 12. The lemma states 2n exp(-gamma).

#include "protocols/fixed_time/verify.hpp"

namespace topcut::paper {
namespace {

constexpr double pulls_per_gamma = 64;

/// The least `value` within the set, and the greatest outside it.
template <class Value>
std::pair<double, double> across_cut(const std::vector<bool>& in_set, Value value) {
  double worst_in = infinity;
  double best_out = -infinity;
  for (std::size_t i = 0; i < in_set.size(); ++i)
    if (in_set[i])
      worst_in = std::min(worst_in, value(i));
    else
      best_out = std::max(best_out, value(i));
  return {worst_in, best_out};
}

/// Lines 1 to 3: each arm's estimated distance to the other side. Empty if one is not positive.
std::vector<double> claimed_gaps(const guess& claimed, const std::vector<bool>& in_set) {
  const auto [worst_in, best_out] = across_cut(in_set, [&](std::size_t i) { return claimed.means[i]; });
  std::vector<double> gaps;
  for (std::size_t i = 0; i < in_set.size() && worst_in > best_out; ++i)
    gaps.push_back(in_set[i] ? claimed.means[i] - best_out : worst_in - claimed.means[i]);
  return gaps;
}

/// Line 6.
bool separated(std::span<const tally> fresh, std::span<const double> gaps, const std::vector<bool>& in_set) {
  const auto [lowest_in, highest_out] =
      across_cut(in_set, [&](std::size_t i) { return fresh[i].mean + (in_set[i] ? -gaps[i] : gaps[i]) / 4; });
  return lowest_in > highest_out;
}

} // namespace

task<bool> verify(guess claimed, std::size_t places, double gamma, pull_count budget) {
  ensure(places > 0 && places < claimed.arms.size(), "there is a cut to verify");
  std::vector<bool> in_set(claimed.arms.size());
  for (const arm_index position : claimed.top)
    in_set[position] = true;
  const auto gaps = claimed_gaps(claimed, in_set);
  if (claimed.top.size() != places || gaps.empty())
    co_return false;

  plan jobs;
  for (std::size_t i = 0; i < gaps.size(); ++i)
    jobs.pull(claimed.arms[i], ceil_count(pulls_per_gamma * gamma / square(gaps[i])));
  if (jobs.cost() > budget)
    co_return false;
  const auto fresh = co_await play_round(std::move(jobs));
  co_return separated(fresh.tallies, gaps, in_set);
}

double cheapest_verification(std::size_t arms, double gamma) {
  return pulls_per_gamma * gamma * real(arms);
}

double verification_risk(std::size_t arms, double gamma) {
  return 2 * real(arms) * std::exp(-2 * gamma);
}

double gamma_for_risk(std::size_t arms, double risk) {
  return std::log(2 * real(arms) / risk) / 2;
}

} // namespace topcut::paper
