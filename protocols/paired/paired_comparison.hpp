#pragma once

// The test by which `paired_race` compares two arms on their shared items. Its proof is in
// docs/guarantees.md.

#include <topcut/tally.hpp>

#include <optional>
#include <span>
#include <vector>

namespace topcut {

struct paired_design {
  bool bets = false; ///< The values lie in [0, 1]. Otherwise their differences get a Student test.
  double alpha =
      0; ///< The chance that a given pair is decided wrongly: ever by bets, or by one Student test.
  std::optional<pull_count> items{}; ///< Set if the means are those of a finite set of this size.
  std::size_t unread = 0;            ///< The first values, which the test may not rest on.
};

class paired_comparison {
public:
  using values = std::span<const double>;

  explicit paired_comparison(const paired_design& design);

  /// Whether the values show that the mean of `x` is above that of `y` less `slack`.
  bool beats(values x, values y, double slack) const;

  /// The least slack, not below `floor`, with which `x` beats `y`. Infinity if there is none.
  double least_slack(values x, values y, double floor) const;

private:
  double student_lower_bound(values x, values y) const;

  paired_design design_;
  double level_; ///< The wealth that wins the bet, or the squared normal score.
  mutable std::vector<double> differences_;
};

} // namespace topcut
