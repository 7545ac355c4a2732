#include "protocols/paired/paired_screen.hpp"

#include "protocols/normal_guards.hpp"
#include "stats/bet.hpp"
#include "stats/quantiles.hpp"

#include <bit>
#include <numeric>

namespace topcut {

paired_screen::paired_screen(const paired_design& design, std::span<const paired_comparison::values> rows,
                             bool lowest)
    : design_(design), count_(real(rows.front().size() - design.unread)),
      level_(design.bets ? -std::log(design.alpha)
                         : student_radius(count_, 1, square(upper_normal_quantile(design.alpha)))) {
  std::vector<double> averages(rows.front().size());
  for (std::size_t t = design.unread; t < averages.size(); ++t) {
    const double weight = design.items ? 1 / (1 - real(t) / real(*design.items)) : 1;
    weights_ = {t == design.unread ? weight : weights_.first, weight, weights_.mean + weight / count_};
  }
  for (const auto row : rows)
    for (std::size_t t = 0; t < averages.size(); ++t)
      averages[t] += row[t] / real(rows.size());
  std::vector<double> residuals(averages.size());
  for (const auto row : rows) {
    for (std::size_t t = 0; t < averages.size(); ++t)
      residuals[t] = lowest ? averages[t] - row[t] : row[t] - averages[t];
    read_.push_back(row.subspan(design.unread));
    const auto read = std::span(residuals).subspan(design.unread);
    const tally own = tally::of(read);
    // An unread value can set the running sum back by 1 for each arm of a pair.
    outline shape{own.mean, std::sqrt(own.m2)};
    for (double sum = 0; const double residual : read) {
      shape.widest = std::max(shape.widest, std::abs(residual - own.mean));
      shape.stray = std::max(shape.stray, real(design.unread) + std::abs(sum += residual - own.mean));
    }
    // The guards of a normal rule look at each arm here, as they do in an unpaired race.
    const auto guarded = [&](const tally& all) {
      const bool waits = !design.bets && (is_flat(row) || own.constant() || count_ < pulls_for_low_tail(all));
      return waits ? outline{shape.mean, infinity} : shape;
    };
    as_winner_.push_back(guarded(tally::of(residuals)));
    as_loser_.push_back(guarded(tally::of(residuals).mapped(-1, 0)));
  }
  std::partial_sum(as_winner_.begin(), as_winner_.end(), std::back_inserter(weakest_up_to_),
                   [](const outline& all, const outline& next) {
                     return all.joined(next, std::min(all.mean, next.mean));
                   });
  strongest_from_.resize(rows.size());
  std::partial_sum(as_loser_.rbegin(), as_loser_.rend(), strongest_from_.rbegin(),
                   [](const outline& all, const outline& next) {
                     return all.joined(next, std::max(all.mean, next.mean));
                   });
}

paired_screen::outline paired_screen::outline::joined(const outline& other, double worse_mean) const {
  return {worse_mean, std::max(spread, other.spread), std::max(widest, other.widest),
          std::max(stray, other.stray)};
}

bool paired_screen::beats(std::size_t better, std::size_t worse, double slack) const {
  const outline& x = as_winner_[better];
  const outline& y = as_loser_[worse];
  if (const bool clear = beats(x, y, slack); clear || !design_.bets)
    return clear;
  // The spread of the differences themselves is far less than the two spreads, and far quicker than the bet.
  const double squares =
      std::transform_reduce(read_[better].begin(), read_[better].end(), read_[worse].begin(), 0.0,
                            std::plus{}, [](double own, double other) { return square(own - other); });
  const double lead = x.mean - y.mean;
  const double spread = std::sqrt(std::max(0.0, squares - count_ * square(lead)));
  return wins_bet({lead, spread, x.widest + y.widest, x.stray + y.stray}, slack);
}

bool paired_screen::beats(const outline& x, const outline& y, double slack) const {
  const outline differences{x.mean - y.mean, x.spread + y.spread, x.widest + y.widest, x.stray + y.stray};
  return design_.bets ? wins_bet(differences, slack) : differences.mean + slack > level_ * differences.spread;
}

/// A lower bound on the wealth of one stake. The bet is on half of 1 plus a difference.
bool paired_screen::wins_bet(const outline& differences, double slack) const {
  // It expects of an item at most `mean` less `lead` times the item's weight.
  const double mean = (1 + differences.mean) / 2;
  const double behind = design_.items ? differences.stray / real(*design_.items) : 0;
  const double lead = std::min((differences.mean + slack - behind) / 2, 0.9 * mean / weights_.last);
  if (lead <= 0)
    return false;
  const double m2 = square(differences.spread / 2);
  const double usual = lead * weights_.mean;
  const auto [stake, share] = bet::stake_near(1.2 * mean * usual * count_ / m2);
  const auto base = [&, kept = 1 - stake](double weight) { return mean - kept * lead * weight; };
  const double without_noise = count_ * std::log(base(weights_.mean) / (mean - usual));
  const double from_order =
      stake * differences.stray / 2 * (1 / base(weights_.last) - 1 / base(weights_.first));
  const double scale = stake / base(weights_.last);
  const double fall = scale * std::clamp(differences.widest / 2, 1e-4 * mean, mean);
  const double from_noise = (-std::log1p(-fall) - fall) / square(fall) * square(scale) * m2;
  return std::log(share) + without_noise - from_order - from_noise >= level_;
}

// The stand-ins need not be in order for these searches, since each ends on a rank that has passed.

std::size_t paired_screen::beaten_from(std::size_t better, double slack) const {
  std::size_t passed = as_loser_.size();
  for (std::size_t step = std::bit_floor(passed); step > 0; step /= 2)
    if (step <= passed && beats(as_winner_[better], strongest_from_[passed - step], slack))
      passed -= step;
  return passed;
}

std::size_t paired_screen::first_to_beat(std::size_t worse) const {
  std::size_t passed = 0;
  for (std::size_t step = std::bit_floor(as_winner_.size()); step > 0; step /= 2)
    if (passed + step <= worse && beats(weakest_up_to_[passed + step - 1], as_loser_[worse], 0))
      passed += step;
  return passed;
}

double paired_screen::slack_for_all(std::size_t leaders) const {
  const outline& weakest = weakest_up_to_[leaders - 1];
  const outline& strongest = strongest_from_[leaders];
  if (!design_.bets)
    return std::max(0.0, strongest.mean - weakest.mean + level_ * (weakest.spread + strongest.spread));
  const double slack = bisect(0, 1, [&](double trial) { return beats(weakest, strongest, trial); }, 16);
  return slack < 1 ? slack : infinity;
}

} // namespace topcut
