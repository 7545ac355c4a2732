#include "protocols/fixed_confidence/adaptive_comparison.hpp"

#include "stats/numbers.hpp"

namespace topcut {
namespace {

/// Nearly the largest value, below `too_high`, with the `wanted` evidence. Minus infinity if there is none.
double value_with_evidence(const mean_evidence& evidence, double wanted, double too_high) {
  double safe = evidence.lowest_value();
  if (!(evidence.above(safe) >= wanted))
    return -infinity;
  for (int step = 0; step < 50; ++step) {
    const double middle = (safe + too_high) / 2;
    const double reached = evidence.above(middle);
    (reached >= wanted ? safe : too_high) = middle;
    if (reached >= wanted && reached < 1.02 * wanted)
      break;
  }
  return safe;
}

} // namespace

pair_rule pair_rule::of_stage(const bet_shape& leaders, const bet_shape& challengers, std::size_t members,
                              std::size_t places, std::size_t others, double delta) {
  const double own = 0.5 * real(std::min(others, members));
  const double rival = 0.15 * real(std::min(places, members));
  // The stage's wealth at its opening is a parabola in the number of members that belong to the true top.
  const auto wealth = [&](double in_top) {
    in_top = std::clamp(in_top, real(members - std::min(others, members)), real(std::min(places, members)));
    return (own + real(members) - in_top) * (rival + in_top);
  };
  const double peak = (own + real(members) - rival) / 2;
  const double most = std::max(wealth(std::floor(peak)), wealth(std::ceil(peak)));
  return {leaders, challengers, own, rival, std::log(most / delta)};
}

side_comparison::side_comparison(const pair_rule& rule, std::vector<staked_pulls> arms)
    : rule_(rule), arms_(std::move(arms)), lowest_level_(std::log(rule.own_constant)),
      level_step_((rule.threshold - std::log(rule.rival_constant) - lowest_level_) / levels) {
  // The lowest mean usually sets the points, and the other arms then need only be checked.
  std::iter_swap(arms_.begin(), std::ranges::min_element(arms_, {}, [](const staked_pulls& arm) {
                   return arm.pulls.count > 0 ? arm.pulls.mean : -infinity;
                 }));
}

double side_comparison::point_of(int level) {
  std::optional<double>& known = points_.at(static_cast<std::size_t>(level));
  if (known)
    return *known;
  const double wanted = std::exp(lowest_level_ + level * level_step_) - rule_.own_constant;
  double point = arms_.front().pulls.mean;
  for (std::size_t i = 0; i < arms_.size() && point > -infinity; ++i) {
    const mean_evidence evidence(rule_.own_bets, arms_[i]);
    if (!(evidence.above(point) >= wanted))
      point = value_with_evidence(evidence, wanted, point);
  }
  return known.emplace(point);
}

/// The arms' factor falls with y and the rival's rises. So if the product holds up to the point of one level,
/// the rival's factor there says to which lower level's point it holds as well.
bool side_comparison::beats(const staked_pulls& rival, double slack) {
  const auto rival_value = [&](int level) { return rule_.rival_bets.mirrored(point_of(level) + slack); };
  if (rival.pulls.count == 0 || rival_value(levels) >= rival.pulls.mean)
    return false;
  const mean_evidence evidence(rule_.rival_bets, rival);
  for (int level = levels;;) {
    const double factor = std::log(rule_.rival_constant + evidence.above(rival_value(level)));
    const double enough = std::ceil((rule_.threshold - factor - lowest_level_) / level_step_);
    if (enough <= 0)
      return true;
    if (!(enough < level))
      return false;
    level = static_cast<int>(enough);
  }
}

} // namespace topcut
