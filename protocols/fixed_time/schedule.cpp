#include "protocols/fixed_time/schedule.hpp"

#include <bit>

namespace topcut::paper {
namespace {

/// Rounds down a product of powers, which can fall just short of a whole number: 1000^(1/3) does.
pull_count floor_power(double x) {
  return floor_count(x + 1e-9);
}

pull_count pulls_each(const phase& step, double scale) {
  return std::max<pull_count>(1, floor_power(scale * step.weight));
}

bool affordable(std::span<const phase> phases, double scale, step_budget limit) {
  pull_count left = limit.pulls / limit.grain * limit.grain;
  pull_count so_far = 0;
  for (const phase& step : phases) {
    const pull_count more = pulls_each(step, scale) - so_far;
    if (more > left / step.open)
      return false;
    left -= ceil_divide(more * step.open, limit.grain) * limit.grain;
    so_far += more;
  }
  return true;
}

double largest_scale(std::span<const phase> phases, step_budget limit, double most) {
  const auto fits = [&](double scale) { return affordable(phases, scale, limit); };
  most = std::min(most, real(limit.pulls) / phases.front().weight);
  return fits(most) ? most : bisect(most, 0, fits);
}

} // namespace

std::size_t halvings(std::size_t arms) {
  return std::bit_width(std::max<std::size_t>(arms, 2) - 1);
}

std::vector<phase> geometric_phases(std::size_t arms, std::size_t rounds) {
  std::vector<phase> phases;
  for (std::size_t r = 0; r < rounds; ++r) {
    const double weight = std::pow(real(arms), real(r) / real(rounds));
    const std::size_t open = std::max<std::size_t>(2, floor_power(real(arms) / weight));
    // Two phases with no decision between them are one round.
    if (!phases.empty() && phases.back().open == open)
      phases.pop_back();
    phases.push_back({open, weight});
  }
  return phases;
}

task<done> play_phases(decisions& open_arms, std::vector<phase> phases, step_budget limit,
                       double most_scale) {
  if (open_arms.decided())
    co_return done{};
  ensure(!phases.empty() && phases.size() <= limit.rounds, "a schedule keeps to its rounds");
  const double scale = largest_scale(phases, limit, most_scale);
  pull_count so_far = 0;
  for (std::size_t r = 0; r < phases.size(); ++r) {
    const pull_count more = pulls_each(phases[r], scale) - so_far;
    co_await open_arms.pull_open(more);
    so_far += more;
    open_arms.keep_nearest(phases[std::min(r + 1, phases.size() - 1)].open);
  }
  co_return done{};
}

} // namespace topcut::paper
