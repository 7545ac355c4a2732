#include "stats/fixed_sample.hpp"

#include "stats/quantiles.hpp"

namespace topcut {
namespace {

double student_margin(const tally& values, double alpha) {
  if (values.count < 2 || values.constant())
    return values.count >= constant_after ? 0 : infinity;
  const double count = real(values.count);
  return upper_student_quantile(count - 1, alpha) * std::sqrt(values.m2 / (count * (count - 1)));
}

/// The best of a few bets, whose stakes suit this count and a falling series of variances.
double least_bounded_mean(const tally& values, double alpha) {
  constexpr std::array variances{1.0 / 4, 1.0 / 20, 1.0 / 100, 1.0 / 1000};
  const double mean = std::min(values.mean, 1.0);
  const double cost = std::log(real(variances.size()) / alpha) / real(values.count);
  double best = 0;
  for (const double variance : variances) {
    const double share = std::sqrt(2 * cost / variance);
    const double stake = share / std::max(0.05, 1 - share / 2);
    best =
        mean > 0 ? std::max(best, lower_end_at_stake(mean, values.m2 / real(values.count), stake, cost)) : 0;
  }
  return best;
}

double least_mean(const tally& values, reward_model model, double alpha) {
  if (model == reward_model::normal)
    return values.mean - student_margin(values, alpha);
  if (values.count == 0)
    return 0;
  const double count = real(values.count);
  return model == reward_model::binary ? least_rate(std::round(values.mean * count), count, alpha)
                                       : least_bounded_mean(values, alpha);
}

double most_mean(const tally& values, reward_model model, double alpha) {
  const double top = model == reward_model::normal ? 0 : 1;
  return top - least_mean(values.mapped(-1, top), model, alpha);
}

/// McNemar's exact test bounds the rival's share of the items on which the two differ.
double most_lead_in_wins(const tally& differences, double alpha) {
  const double count = real(differences.count);
  const double differing = std::round(differences.m2 + count * square(differences.mean));
  const double losses = std::round((differing - count * differences.mean) / 2);
  const double most_share = 1 - least_rate(losses, differing, 0.9 * alpha);
  return std::max(0.0, 2 * most_share - 1) * (1 - least_rate(count - differing, count, 0.1 * alpha));
}

} // namespace

interval fixed_sample_interval(const tally& values, reward_model model, double alpha) {
  return {least_mean(values, model, alpha / 2), most_mean(values, model, alpha / 2)};
}

double most_lead(const tally& rival, const tally& chosen, reward_model model, double alpha) {
  if (model == reward_model::normal)
    return rival.mean - chosen.mean + std::hypot(student_margin(rival, alpha), student_margin(chosen, alpha));
  return most_mean(rival, model, alpha / 2) - least_mean(chosen, model, alpha / 2);
}

double most_paired_lead(const tally& differences, reward_model model, double alpha) {
  if (model == reward_model::bounded)
    return 2 * most_mean(differences.mapped(0.5, 0.5), model, alpha) - 1;
  return model == reward_model::binary ? most_lead_in_wins(differences, alpha)
                                       : most_mean(differences, model, alpha);
}

} // namespace topcut
