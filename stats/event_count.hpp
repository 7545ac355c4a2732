#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace topcut {

/// Independent events that have the same chance.
struct like_events {
  double count = 1;
  double chance = 0;
};

/// How many of some independent events occur: the Poisson binomial law. It is exact where the count's
/// variance is small, and normal elsewhere.
class event_count {
public:
  /// `added_variance` widens the normal law.
  explicit event_count(std::span<const like_events> events, double added_variance = 0);

  /// The chance that fewer than `limit` occur, leaving out one of the events, which has this `chance`.
  double below(std::size_t limit, double chance) const;

private:
  void add(const like_events& events);

  double mean_ = 0;
  double variance_ = 0;
  double least_ = 0;           ///< The count whose chance is first in `masses_`.
  std::vector<double> masses_; ///< Empty where the normal law stands in.
};

} // namespace topcut
