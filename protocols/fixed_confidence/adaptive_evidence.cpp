#include "protocols/fixed_confidence/adaptive_evidence.hpp"

#include "stats/numbers.hpp"

namespace topcut {
namespace {

/// As exact as `std::log1p`, which takes most of a round on many arms, and several times as fast.
double log_one_plus(double x) {
  const double rounded = 1 + x;
  return std::log(rounded) - (rounded - 1 - x) / rounded;
}

double log_wealth_offset(reward_model model, const tally& pulls, double stake) {
  if (model == reward_model::normal)
    return -square(stake) * pulls.m2 / 2;
  if (pulls.mean <= 0)
    return 0;
  if (model == reward_model::binary)
    return real(pulls.count) * pulls.mean * log_one_plus(stake);
  // The parabola that touches ln(1 + stake X) at the mean and meets it at 0 lies below it.
  const double gain = stake * pulls.mean;
  const double log_gain = log_one_plus(gain);
  return real(pulls.count) * log_gain - pulls.m2 / pulls.mean * (log_gain - gain / (1 + gain)) / pulls.mean;
}

} // namespace

mean_evidence::mean_evidence(const bet_shape& shape, const staked_pulls& arm)
    : shape_(shape), count_(real(arm.pulls.count)), mean_(arm.pulls.mean) {
  double size = arm.scale;
  for (std::size_t bet = 0; bet < stakes_.size(); ++bet) {
    stakes_[bet] = size / std::max(0.1, 1 - size * shape.centre);
    offsets_[bet] = log_wealth_offset(shape.model, arm.pulls, stakes_[bet]);
    size *= shape.growth;
  }
}

double mean_evidence::log_wealth(std::size_t bet, double value) const {
  if (shape_.model != reward_model::normal)
    return offsets_[bet] - count_ * log_one_plus(stakes_[bet] * value);
  // The bound falls past 1, while the wealth that it bounds goes on rising.
  const double gain = std::min(1.0, stakes_[bet] * (mean_ - value));
  return offsets_[bet] + count_ * gain * (1 - gain / 2);
}

double mean_evidence::above(double value) const {
  if (count_ == 0 || value >= mean_)
    return 0;
  if (shape_.model != reward_model::normal && value < 0)
    return infinity;
  double sum = 0;
  for (std::size_t bet = 0; bet < stakes_.size(); ++bet)
    // Leaving out a bet that has lost nearly all is safe, and saves time.
    if (const double exponent = log_wealth(bet, value); exponent > -15)
      sum += shape_.weights[bet] * std::exp(std::min(exponent, 700.0));
  return sum;
}

double mean_evidence::lowest_value() const {
  return shape_.model == reward_model::normal ? mean_ - 1 / stakes_.front() : -1e-15;
}

} // namespace topcut
