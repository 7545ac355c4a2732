#include "protocols/paired/paired_comparison.hpp"

#include "protocols/normal_guards.hpp"
#include "stats/bet.hpp"
#include "stats/quantiles.hpp"

namespace topcut {

paired_comparison::paired_comparison(const paired_design& design)
    : design_(design), level_(design.bets ? 1 / design.alpha : square(upper_normal_quantile(design.alpha))) {}

double paired_comparison::student_lower_bound(values x, values y) const {
  if (x.size() < constant_after && (is_flat(x) || is_flat(y)))
    return -infinity;
  differences_.resize(x.size());
  double largest = 0;
  for (std::size_t t = 0; t < x.size(); ++t) {
    differences_[t] = x[t] - y[t];
    largest = std::max({largest, std::abs(x[t]), std::abs(y[t])});
  }
  const auto read = std::span(differences_).subspan(design_.unread);
  const tally gap = tally::of(read);
  const double count = real(gap.count);
  tally all = tally::of(std::span(differences_).first(design_.unread));
  all.merge(gap);
  const double rounding = square(1e-14 * largest);
  if (all.m2 <= real(all.count) * rounding)
    return all.count >= constant_after ? all.mean : -infinity;
  if (gap.count < 2 || gap.m2 <= count * rounding || count < pulls_for_low_tail(all))
    return -infinity;
  const double unseen_share = design_.items ? 1 - count / real(*design_.items) : 1;
  return gap.mean - student_radius(count, gap.m2 * unseen_share, level_);
}

bool paired_comparison::beats(values x, values y, double slack) const {
  if (!design_.bets)
    return student_lower_bound(x, y) > -slack;
  bet wager((1 - slack) / 2, design_.items, level_);
  for (std::size_t t = 0; t < x.size(); ++t)
    if (t < design_.unread)
      wager.skip((1 + x[t] - y[t]) / 2);
    else if (wager.play((1 + x[t] - y[t]) / 2))
      return true;
  return slack >= 1;
}

double paired_comparison::least_slack(values x, values y, double floor) const {
  if (!design_.bets)
    return std::max(floor, -student_lower_bound(x, y));
  if (beats(x, y, floor))
    return floor;
  const double slack = bisect(floor, 1, [&](double trial) { return beats(x, y, trial); }, 16);
  return slack < 1 ? slack : infinity;
}

} // namespace topcut
