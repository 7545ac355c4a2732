#include "protocols/pilot_grid.hpp"

#include "stats/numbers.hpp"

namespace topcut {

double pulls_to_show(double margin, double variance, double alpha) {
  return square((std::sqrt(-2 * std::log(alpha)) + 2) / margin) * variance;
}

std::vector<pull_count> grid_after_pilot(pull_count pilot, double last, std::size_t rounds) {
  // The counts double: after a steeper step, the round before the last would be too small to find the right
  // leaders.
  std::vector<pull_count> grid{pilot};
  for (std::size_t left = rounds - 1; left-- > 0;)
    grid.push_back(std::max(2 * grid.back(), ceil_count(last / std::exp2(real(left)))));
  return grid;
}

} // namespace topcut
