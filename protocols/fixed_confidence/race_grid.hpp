#pragma once

#include <topcut/tally.hpp>

#include <optional>
#include <vector>

namespace topcut {

struct grid_config {
  std::size_t arms = 0;
  std::size_t places = 0;
  double delta = 0;
  std::optional<double>
      closing_tolerance{}; ///< Set for a closed race: a tolerance above 0 on bounded rewards.
  std::optional<std::size_t> rounds{};
  pull_count first_pulls = 8;
  pull_count most_pulls = pull_count{1} << 30U;
};

/// The rounds of a race, fixed before any pull. Cell t of an arm is its pulls `ends[t - 1]` to `ends[t]`.
struct race_grid {
  explicit race_grid(grid_config config);

  /// The cells that hold all but about a sixteenth of the pulls, if the counts grow by this factor.
  static std::size_t window_for(double growth);

  std::size_t rounds() const { return ends.size() - 1; }

  std::vector<pull_count> ends{0};
  double round_delta = 0; ///< The share of delta of each testing round.
  std::size_t window = 1; ///< A challenger is tested on this many of its latest cells.
};

} // namespace topcut
