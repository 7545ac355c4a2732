#include "protocols/fixed_confidence/adaptive_schedule.hpp"

#include "protocols/ranking.hpp"

#include <numbers>

namespace topcut {
namespace {

/// Of the delta that is left: for the first stage, and for the first whose bets are sized for the tolerance.
constexpr double first_share = 0.3;
constexpr double main_share = 0.85;

double shrunk_variance(const tally& pulls, double typical) {
  return (pulls.m2 + 8 * typical) / real(pulls.count + 7);
}

/// What one arm needs to be told from the other side's worst arm.
struct pull_demand {
  double count;
  double noise;     ///< Its variance, times the squared normal score that wins.
  double distance2; ///< Its squared distance from that arm, in units of the gap at the cut.
  bool leader;

  /// The count at which it wins, if the leaders' error takes this share of the squared gap.
  double need(double gap, double leaders_share) const {
    return noise / (square(gap) * (distance2 - (leader ? 1 - leaders_share : leaders_share)));
  }
};

/// The leaders' share of the gap with which the fewest pulls are missing, and those pulls.
std::pair<double, double> cheapest_split(std::span<const pull_demand> demands, double gap) {
  std::pair best(0.5, infinity);
  for (const double share : {0.003, 0.01, 0.03, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.97, 0.99}) {
    double missing = 0;
    for (const pull_demand& arm : demands)
      missing += std::max(0.0, arm.need(gap, share) - arm.count);
    if (missing < best.second)
      best = {share, missing};
  }
  return best;
}

} // namespace

/// The awake arms nearest to the cut, which set the scale of the bets and of the next round.
struct adaptive_schedule::cut_view {
  cut_view(reward_model model, std::span<const tally> pulls, const cut_sides& awake) : model(model) {
    for (const arm_index arm : awake.leaders)
      lowest_leader = std::min(lowest_leader, pulls[arm].mean);
    for (const arm_index arm : awake.challengers)
      highest_challenger = std::max(highest_challenger, pulls[arm].mean);
    centre = (lowest_leader + highest_challenger) / 2;

    const std::size_t smaller_side = std::min(awake.leaders.size(), awake.challengers.size());
    const auto nearest = ranking(0).best(joined(awake.leaders, awake.challengers), 4 * smaller_side + 4,
                                         [&](arm_index arm) { return -std::abs(pulls[arm].mean - centre); });
    std::vector<double> errors;
    errors.reserve(nearest.size());
    for (const arm_index arm : nearest) {
      typical_variance += variance(pulls[arm]) / real(nearest.size());
      errors.push_back(std::sqrt(variance(pulls[arm]) / real(pulls[arm].count)));
    }
    const auto median = errors.begin() + std::ssize(errors) / 2;
    std::ranges::nth_element(errors, median);
    resolution = *median;
  }

  /// Of one pull. It errs on the high side while the pulls are few.
  double variance(const tally& pulls) const {
    const double count = real(pulls.count);
    if (model == reward_model::binary) {
      const double chance = (count * (pulls.mean + 2 * centre) / 3 + 0.5) / (count + 1);
      return chance * (1 - chance);
    }
    return (model == reward_model::normal ? pulls.m2 / (count - 1) : (pulls.m2 + 0.25) / (count + 1)) *
           (1 + 4 / count);
  }

  /// Whether the errors are small enough for bets that are sized for the tolerance.
  bool reaches(double tolerance) const {
    return tolerance > 0 && resolution / 2.5 <= std::numbers::sqrt3 * tolerance;
  }

  reward_model model;
  double lowest_leader = infinity;
  double highest_challenger = -infinity;
  double centre = 0;
  double resolution = 0; ///< Their median standard error.
  double typical_variance = 0;
};

tally pulls_since(const tally& all, const tally& before) {
  if (before.count == 0)
    return {all.count, all.mean, all.m2};
  if (all.count == before.count)
    return {};
  const double ratio = real(before.count) / real(all.count - before.count);
  const double shift = all.mean - before.mean;
  return {all.count - before.count, all.mean + ratio * shift,
          std::max(0.0, all.m2 - before.m2 - square(shift) * ratio * real(all.count))};
}

adaptive_stage& adaptive_schedule::add_stage(std::span<const tally> pulls, const cut_sides& members,
                                             const cut_sides& open, const bet_shape& leaders,
                                             const bet_shape& challengers, double share) {
  adaptive_stage& stage = stages_.emplace_back();
  stage.rule = pair_rule::of_stage(leaders, challengers, members.size(), open.leaders.size(),
                                   open.challengers.size(), share * delta_left_);
  delta_left_ *= 1 - share;
  stage.positions.assign(pulls.size(), static_cast<arm_index>(members.size()));
  stage.members.reserve(members.size());
  for (const arm_index arm : joined(members.leaders, members.challengers)) {
    stage.positions[arm] = static_cast<arm_index>(stage.members.size());
    stage.members.push_back({pulls[arm].count, pulls[arm].mean, pulls[arm].m2});
  }
  return stage;
}

void adaptive_schedule::open_first(std::span<const tally> pilot, const cut_sides& all, double tolerance,
                                   pull_count first_round) {
  const bool normal = model_ == reward_model::normal;
  const bet_shape bets{.model = model_, .growth = normal ? 1.8 : 2.5, .weights = {0.2, 0.2, 0.2, 0.2, 0.2}};
  if (!normal) {
    add_stage(pilot, all, all, bets, bets, first_share).scale_of = [](const tally& /*before*/) {
      return 0.25;
    };
    return;
  }
  cut_view cut(model_, pilot, all);
  cut.typical_variance = 0;
  tally means;
  for (const tally& each : pilot) {
    cut.typical_variance += each.m2 / real(each.count - 1) / real(pilot.size());
    means.merge({1, each.mean});
  }
  cut.resolution = std::sqrt(cut.typical_variance / real(first_round));
  // If round 1 will drop few arms, and the main stage would follow it, that stage may as well read round 1
  // too.
  const double count = real(pilot.front().count);
  const bool alike = count >= 6 && means.m2 / real(means.count - 1) < 2 * cut.typical_variance / count;
  if (alike && cut.reaches(tolerance))
    return open_sized(pilot, cut, all, all, tolerance, first_share + (1 - first_share) * main_share);

  adaptive_stage& stage = add_stage(pilot, all, all, bets, bets, first_share);
  stage.typical_variance = cut.typical_variance;
  stage.scale_of = [cut, tolerance](const tally& before) {
    const double spread =
        std::sqrt(shrunk_variance(before, cut.typical_variance) + square(before.mean - cut.centre));
    return 0.12 / (spread > 0 ? spread : tolerance > 0 ? tolerance : 1);
  };
}

void adaptive_schedule::open_if_due(std::span<const tally> pulls, const cut_sides& open,
                                    const cut_sides& awake, double tolerance) {
  const cut_view cut(model_, pulls, awake);
  const adaptive_stage& latest = stages_.back();
  const auto grew_noisier = [&](arm_index arm) {
    const auto* member = latest.find(arm);
    return member != nullptr && shrunk_variance(pulls[arm], cut.typical_variance) >
                                    2.5 * shrunk_variance(member->pulls(), latest.typical_variance);
  };
  const bool finer = stages_.size() == 1 || 3 * cut.resolution <= latest.resolution;
  const bool due = (finer && !latest.at_tolerance) || std::ranges::any_of(awake.leaders, grew_noisier) ||
                   std::ranges::any_of(awake.challengers, grew_noisier);
  if (!due || (cut.resolution == 0 && tolerance == 0))
    return;
  const bool after_main = std::ranges::any_of(stages_, &adaptive_stage::at_tolerance);
  const bool main = cut.reaches(tolerance) && !after_main;
  open_sized(pulls, cut, main || after_main ? open : awake, open, tolerance,
             main ? main_share : 1 / real(3 + stages_.size()));
}

void adaptive_schedule::open_sized(std::span<const tally> pulls, const cut_view& cut,
                                   const cut_sides& members, const cut_sides& open, double tolerance,
                                   double share) {
  const bool normal = model_ == reward_model::normal;
  const bet_shape leaders{.model = model_, .growth = 1.8, .centre = normal ? 0 : cut.centre};
  const bet_shape challengers{.model = model_, .growth = 1.8, .centre = normal ? 0 : 1 - cut.centre};
  adaptive_stage& stage = add_stage(pulls, members, open, leaders, challengers, share);
  stage.resolution = cut.resolution;
  stage.at_tolerance = cut.reaches(tolerance);
  const double target = stage.at_tolerance ? tolerance : cut.resolution / 2.5;
  stage.typical_variance = cut.typical_variance;
  // The middle bet is 0.8 of the one that grows fastest when the mean is off by `target`.
  stage.scale_of = [=, typical = cut.typical_variance](const tally& before) {
    return 0.8 / square(1.8) * target / (shrunk_variance(before, typical) + (normal ? square(target) : 0));
  };
}

double adaptive_schedule::threshold_at(double resolution) const {
  double threshold = stages_.front().rule.threshold;
  for (const adaptive_stage& stage : stages_)
    if (stage.resolution >= 2 * resolution && stage.resolution > 0)
      threshold = stage.rule.threshold;
  return threshold;
}

planned_counts adaptive_schedule::next_counts(std::span<const tally> pulls, const cut_sides& awake,
                                              double tolerance) const {
  const cut_view cut(model_, pulls, awake);
  const double score2 = 2 * (threshold_at(cut.resolution) + 1.2);
  const auto [smaller, larger] = std::minmax({awake.leaders.size(), awake.challengers.size()});
  // A gap far below the standard errors is mostly noise, and would ask for needless pulls.
  const double seen_gap = cut.lowest_leader - cut.highest_challenger + tolerance;
  const double gap = std::max(
      seen_gap, cut.resolution * std::sqrt(score2 * (1 + std::sqrt(real(smaller) / real(larger))) / 3));

  std::vector<pull_demand> demands;
  demands.reserve(awake.size());
  for (const arm_index arm : joined(awake.leaders, awake.challengers)) {
    const tally& own = pulls[arm];
    const bool leader = demands.size() < awake.leaders.size();
    const double distance = leader ? own.mean - cut.highest_challenger : cut.lowest_leader - own.mean;
    // Bets that were sized for a larger variance gain too slowly for the count that a small one would need.
    const auto* member = stages_.back().find(arm);
    const double sized_for =
        member != nullptr ? shrunk_variance(member->pulls(), stages_.back().typical_variance) : 0;
    const double variance = std::max(cut.variance(own), sized_for / 4);
    demands.push_back(
        {real(own.count), score2 * variance, square(std::max(1.0, (distance + tolerance) / gap)), leader});
  }

  const auto [share, missing] = cheapest_split(demands, gap);
  planned_counts next{.pulls_to_finish = seen_gap > 0 ? missing * square(gap / seen_gap) : infinity};
  next.counts.reserve(demands.size());
  for (const pull_demand& arm : demands) {
    const std::size_t own_side = arm.leader ? awake.leaders.size() : awake.challengers.size();
    const double most = 4 * own_side < awake.size() ? 8 : 2;
    const double growth =
        gap > 0 ? std::clamp(std::pow(arm.need(gap, share) / arm.count, 0.6), 1.1, most) : 2;
    next.counts.push_back(ceil_count(std::max(arm.count * growth, arm.count + 2)));
  }
  return next;
}

} // namespace topcut
