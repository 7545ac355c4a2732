#include "stats/event_count.hpp"

#include "stats/numbers.hpp"
#include "stats/quantiles.hpp"

namespace topcut {
namespace {

constexpr double most_exact_variance = 25;
constexpr double negligible_mass = 1e-12;

/// The chances of 0, 1, 2 and so on successes, as far as they matter.
std::vector<double> binomial_masses(double trials, double chance) {
  std::vector<double> masses{std::exp(trials * std::log1p(-chance))};
  for (std::size_t successes = 1; real(successes) <= trials; ++successes) {
    const double ratio = (trials - real(successes - 1)) / real(successes) * chance / (1 - chance);
    if (ratio < 1 && masses.back() * ratio < negligible_mass)
      break;
    masses.push_back(masses.back() * ratio);
  }
  return masses;
}

/// The first `terms` masses of a count, summed, once an event of a `chance` up to 1/2 is taken out of it.
template <class Masses>
double head_without(Masses mass, double terms, double chance) {
  double sum = 0;
  double last = 0;
  for (std::size_t term = 0; real(term) < terms; ++term, ++mass) {
    last = (*mass - chance * last) / (1 - chance);
    sum += last;
  }
  return std::clamp(sum, 0.0, 1.0);
}

} // namespace

event_count::event_count(std::span<const like_events> events, double added_variance) {
  for (const auto& [count, chance] : events) {
    mean_ += count * chance;
    variance_ += count * chance * (1 - chance);
  }
  if (variance_ > most_exact_variance) {
    variance_ += added_variance;
    return;
  }
  masses_ = {1};
  for (const like_events& each : events)
    add(each);
}

/// Likely events are counted by those that fail, so that the work is always on few.
void event_count::add(const like_events& events) {
  const bool likely = events.chance > 0.5;
  const double rare = likely ? 1 - events.chance : events.chance;
  least_ += likely ? events.count : 0;
  if (events.count * rare < negligible_mass)
    return;
  auto more = binomial_masses(events.count, rare);
  if (likely) {
    std::ranges::reverse(more);
    least_ -= real(more.size() - 1);
  }
  std::vector<double> sums(masses_.size() + more.size() - 1);
  for (std::size_t j = 0; j < more.size(); ++j)
    for (std::size_t i = 0; i < masses_.size(); ++i)
      sums[i + j] += masses_[i] * more[j];
  const auto matters = [](double mass) { return mass >= negligible_mass; };
  const auto first = std::ranges::find_if(sums, matters);
  least_ += real(first - sums.begin());
  masses_.assign(first, std::ranges::find_if(sums.rbegin(), sums.rend(), matters).base());
}

double event_count::below(std::size_t limit, double chance) const {
  if (masses_.empty())
    return normal_tail((mean_ - chance - (real(limit) - 0.5)) / std::sqrt(variance_ - chance * (1 - chance)));
  // Taking an event out is stable only from the end at which it is unlikely to have added to the count.
  const double size = real(masses_.size());
  const double terms = real(limit) - least_;
  if (chance <= 0.5)
    return terms >= size ? 1 : head_without(masses_.begin(), terms, chance);
  return terms < 0 ? 0 : 1 - head_without(masses_.rbegin(), size - 1 - terms, 1 - chance);
}

} // namespace topcut
