#include "protocols/paired/paired_screen.hpp"

#include "protocols/normal_guards.hpp"
#include "stats/bet.hpp"
#include "stats/quantiles.hpp"

namespace topcut {

paired_screen::paired_screen(const paired_design& design, std::span<const paired_comparison::values> rows,
                             bool lowest)
    : design_(design), count_(real(rows.front().size() - design.unread)),
      level_(design.bets ? -std::log(design.alpha)
                         : student_radius(count_, 1, square(upper_normal_quantile(design.alpha)))) {
  std::vector<double> averages(rows.front().size());
  for (std::size_t t = design.unread; t < averages.size(); ++t) {
    const double weight = design.items ? 1 / (1 - real(t) / real(*design.items)) : 1;
    weights_ = {t == design.unread ? weight : weights_.first, weight, weights_.sum + weight,
                weights_.squares + square(weight)};
  }
  for (const auto row : rows)
    for (std::size_t t = 0; t < averages.size(); ++t)
      averages[t] += row[t] / real(rows.size());
  std::vector<double> residuals(averages.size());
  for (const auto row : rows) {
    for (std::size_t t = 0; t < averages.size(); ++t)
      residuals[t] = lowest ? averages[t] - row[t] : row[t] - averages[t];
    const auto read = std::span(residuals).subspan(design.unread);
    const tally own = tally::of(read);
    // An unread value can set the running sum back by 1 for each arm of a pair.
    outline shape{own.mean, std::sqrt(own.m2), real(design.unread)};
    for (double sum = 0; const double residual : read)
      shape.stray = std::max(shape.stray, real(design.unread) + std::abs(sum += residual - own.mean));
    // The guards of a normal rule look at each arm here, as they do in an unpaired race.
    const auto guarded = [&](const tally& all) {
      const bool waits = !design.bets && (is_flat(row) || own.constant() || count_ < pulls_for_low_tail(all));
      return waits ? outline{shape.mean, infinity} : shape;
    };
    as_winner_.push_back(guarded(tally::of(residuals)));
    as_loser_.push_back(guarded(tally::of(residuals).mapped(-1, 0)));
  }
}

bool paired_screen::beats(const outline& x, const outline& y, double slack) const {
  const double gap = x.mean - y.mean;
  const double spread = x.spread + y.spread;
  if (!design_.bets)
    return gap + slack > level_ * spread;
  // The bet expects of an item at most `mean` less `lead` times the item's weight.
  const double mean = (1 + gap) / 2;
  const double stray = x.stray + y.stray;
  const double behind = design_.items ? stray / real(*design_.items) : 0;
  const double lead = std::min((gap + slack - behind) / 2, mean / (3 * weights_.last));
  if (lead <= 0)
    return false;
  const double least = mean - lead * weights_.last;
  const double most = mean - lead * weights_.first;
  // The terms with `stray` bound what the order of the values can do, by summation by parts.
  const double gains = lead / mean * weights_.sum + square(lead / mean) * weights_.squares -
                       stray / 2 * (1 / least - 1 / most);
  const double squares = square(spread / 2) + square(lead) * weights_.squares + stray * (most - least);
  return bet::least_log_wealth(gains, squares / square(least)) >= level_;
}

double paired_screen::slack_for_all(std::size_t leaders) const {
  outline weakest{infinity};
  outline strongest{-infinity};
  for (std::size_t rank = 0; rank < as_winner_.size(); ++rank) {
    const bool leads = rank < leaders;
    const outline& own = leads ? as_winner_[rank] : as_loser_[rank];
    outline& all = leads ? weakest : strongest;
    all = {leads ? std::min(all.mean, own.mean) : std::max(all.mean, own.mean),
           std::max(all.spread, own.spread), std::max(all.stray, own.stray)};
  }
  if (!design_.bets)
    return std::max(0.0, strongest.mean - weakest.mean + level_ * (weakest.spread + strongest.spread));
  const double slack = bisect(0, 1, [&](double trial) { return beats(weakest, strongest, trial); }, 16);
  return slack < 1 ? slack : infinity;
}

} // namespace topcut
