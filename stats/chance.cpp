#include "stats/chance.hpp"

#include "stats/event_count.hpp"
#include "stats/numbers.hpp"
#include "stats/posteriors.hpp"

namespace topcut {
namespace {

/// No model here deserves more trust.
constexpr double most_chance = 0.99;

/// The standard errors of paired scores leave out that the items' effects were fitted too, and that arms
/// differ in which items they find hard.
constexpr double paired_variance_factor = 2;

/// `values` at `x`, on straight lines between the points.
double interpolated(std::span<const double> points, std::span<const double> values, double x) {
  const auto next = static_cast<std::size_t>(std::ranges::upper_bound(points, x) - points.begin());
  if (next == 0 || next == points.size())
    return next == 0 ? values.front() : values.back();
  return std::lerp(values[next - 1], values[next],
                   (x - points[next - 1]) / (points[next] - points[next - 1]));
}

/// For each point, how many arms have a higher mean.
std::vector<event_count> counts_above(const posteriors& fit) {
  std::vector<event_count> counts;
  counts.reserve(fit.points.size());
  std::vector<like_events> events(fit.groups.size());
  for (std::size_t cell = 0; cell < fit.points.size(); ++cell) {
    double in_cell = 0;
    for (std::size_t i = 0; i < events.size(); ++i) {
      events[i] = {fit.groups[i].size, fit.groups[i].above[cell]};
      in_cell += fit.groups[i].size * fit.groups[i].mass[cell];
    }
    // A mean lies anywhere in its cell, which matters where the cell holds many arms.
    counts.emplace_back(events, square(in_cell) / 12);
  }
  return counts;
}

/// For each point, the chance that an arm of `group` whose mean lay there would be among the best `places`.
std::vector<double> chances_among_best(std::span<const event_count> counts, const arm_group& group,
                                       std::size_t places) {
  std::vector<double> among(counts.size());
  for (std::size_t cell = 0; cell < counts.size() && places > 0; ++cell)
    among[cell] = counts[cell].below(places, group.above[cell]);
  return among;
}

/// The chance that an arm of `group` is among the best m, or for `select` within `tolerance` of the m-th.
double chance_to_belong(const posteriors& fit, std::span<const event_count> counts, const arm_group& group,
                        const chance_question& question, double tolerance) {
  const auto high_enough = chances_among_best(counts, group, question.places);
  const auto too_high = chances_among_best(counts, group, question.select ? question.places - 1 : 0);
  double chance = 0;
  for (std::size_t cell = 0; cell < fit.points.size(); ++cell)
    if (const double point = fit.points[cell]; group.mass[cell] > 0)
      chance += group.mass[cell] * (interpolated(fit.points, high_enough, point + tolerance) -
                                    interpolated(fit.points, too_high, point - tolerance));
  return chance;
}

/// The sum, over where the best arm left out may lie, of the chance that all chosen arms are near enough.
double chance_of_top(const posteriors& fit, double tolerance) {
  std::vector<double> at_most(fit.points.size(), 1);
  std::vector<double> all_near(fit.points.size(), 1);
  for (const arm_group& group : fit.groups)
    for (std::size_t cell = 0; cell < fit.points.size(); ++cell) {
      if (group.chosen)
        all_near[cell] *=
            std::pow(interpolated(fit.points, group.above, fit.points[cell] - tolerance), group.size);
      else
        at_most[cell] *=
            std::pow(std::clamp(1 - group.above[cell] + group.mass[cell] / 2, 0.0, 1.0), group.size);
    }
  double chance = 0;
  for (std::size_t cell = 0; cell < fit.points.size(); ++cell)
    chance += (at_most[cell] - (cell > 0 ? at_most[cell - 1] : 0)) * all_near[cell];
  return chance;
}

std::optional<chances> chances_from_readings(std::span<const reading> arms, bool binary,
                                             const chance_question& question) {
  if (question.answer.empty() ||
      std::ranges::any_of(question.answer, [&](arm_index arm) { return arms[arm].weight == 0; }))
    return std::nullopt;
  const posteriors fit = fit_posteriors(arms, binary, question.answer);
  const auto counts = counts_above(fit);
  const auto capped = [](double chance) { return std::clamp(chance, 0.0, most_chance); };
  std::vector<double> of_group;
  of_group.reserve(fit.groups.size());
  for (const arm_group& group : fit.groups)
    of_group.push_back(capped(chance_to_belong(fit, counts, group, question, 0)));

  const arm_group& first = fit.groups[fit.group_of[question.answer.front()]];
  chances estimate{capped(question.select ? chance_to_belong(fit, counts, first, question, question.tolerance)
                                          : chance_of_top(fit, question.tolerance))};
  estimate.arms.reserve(arms.size());
  for (const std::uint32_t group : fit.group_of)
    estimate.arms.push_back(of_group[group]);
  return estimate;
}

} // namespace

std::optional<chances> chances_from_tallies(std::span<const tally> pulls, bool binary,
                                            const chance_question& question) {
  // An arm's variance leans on the typical one as if on four more pulls.
  double degrees = 0;
  double varied = 0;
  double typical = 0;
  for (const tally& arm : pulls)
    if (arm.count > 1) {
      degrees += real(arm.count - 1);
      varied += 1;
      typical += arm.m2 / real(arm.count - 1);
    }
  // Totals may come with no spread.
  if (!binary && (degrees < 3 || std::isnan(typical) || std::ranges::all_of(pulls, &tally::constant)))
    return std::nullopt;
  const double student_factor = degrees / (degrees - 2);
  std::vector<reading> arms;
  arms.reserve(pulls.size());
  for (const tally& arm : pulls) {
    const double count = real(arm.count);
    const double variance = binary ? 1 : student_factor * (arm.m2 + 4 * typical / varied) / (count + 3);
    arms.push_back({arm.mean, count / variance});
  }
  return chances_from_readings(arms, binary, question);
}

std::optional<chances> chances_from_scores(std::span<const double> scores, std::span<const double> errors,
                                           const chance_question& question) {
  if (errors.size() != scores.size())
    return std::nullopt;
  std::vector<reading> arms;
  arms.reserve(scores.size());
  for (std::size_t arm = 0; arm < scores.size(); ++arm) {
    if (!std::isfinite(scores[arm]) || !std::isfinite(errors[arm]))
      return std::nullopt;
    arms.push_back({scores[arm], 1 / (paired_variance_factor * square(errors[arm]))});
  }
  return chances_from_readings(arms, false, question);
}

} // namespace topcut
