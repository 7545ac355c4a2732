#include "protocols/fixed_confidence/race_grid.hpp"

#include "stats/numbers.hpp"

#include <topcut/error.hpp>

namespace topcut {

race_grid::race_grid(grid_config config) {
  double first = real(config.first_pulls);
  double last = real(config.most_pulls);
  if (config.closing_tolerance) {
    const double pairs = real(config.places) * real(config.arms - config.places);
    last = std::ceil(std::log(pairs / config.delta) / square(*config.closing_tolerance));
    if (last > real(most_pulls))
      throw error("tolerance",
                  "`tolerance` is so small that proving it could take more than 2^53 pulls. Raise it, "
                  "or set it to 0.");
  }
  last = std::max(last, 2 * first);
  const std::size_t count = std::min(std::max<std::size_t>(2, ceil_count(std::log2(last / first) - 1e-9) + 1),
                                     config.rounds.value_or(64));
  const double steps = std::max(1.0, real(count) - 1);
  round_delta = config.delta / steps;
  if (config.closing_tolerance && count >= 3)
    first = std::max(first, std::ceil(last / std::pow(5, steps)));
  const double growth = count > 1 ? std::pow(last / first, 1 / steps) : 2;
  for (std::size_t cell = 0; cell < count; ++cell)
    ends.push_back(std::max(ends.back() + 2, ceil_count(first * std::pow(growth, real(cell)) * (1 - 1e-12))));
  window = window_for(growth);
}

std::size_t race_grid::window_for(double growth) {
  return std::max<std::size_t>(1, floor_count(std::log(16) / std::log(growth) + 0.5 + 1e-9));
}

} // namespace topcut
