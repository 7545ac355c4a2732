#include "api/totals.hpp"

#include "stats/numbers.hpp"

#include <topcut/report.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace topcut {
namespace {

/// Fewer pulls than this give no standard error that could discount their mean.
constexpr pull_count least_pulls_to_discount = 30;
constexpr double discount_in_errors = 2;
constexpr std::size_t most_warnings = 5;

enum class supply { enough, scarce, starved };

/// The pulls that were made in a round, as a share of those that were planned, and at most 1.
double turnout_of(const totals_round& round) {
  double made = 0;
  double planned = 0;
  for (const planned_total& each : round) {
    made += real(each.told.pulls);
    planned += real(each.planned);
  }
  return std::min(1.0, made / planned);
}

/// An arm is judged against the round's turnout, so that a quiet week starves nobody.
supply supply_of(const planned_total& total, double turnout) {
  if (real(total.told.pulls) > real(total.planned) * turnout / 2)
    return supply::enough;
  return total.told.pulls < least_pulls_to_discount ? supply::starved : supply::scarce;
}

/// Each mean counts with its planned pulls, whatever number was made. Open arms then have the same weight in
/// each round, so that a good or a bad week cannot favour one.
tally tally_of(const planned_total& total, double turnout, const pull_rules& rules) {
  const double planned = real(total.planned);
  const double made = real(total.told.pulls);
  const double mean = total.told.sum / made;
  const bool binary = rules.rewards && rules.rewards->model == reward_model::binary;
  const double variance = binary ? mean * (1 - mean) : square(total.told.sd.value_or(not_a_number));
  // This spread gives the planned count the standard error of the real one. Without an `sd` there is none.
  tally counted = tally{total.planned, mean, variance * planned * planned / made}.mapped(rules.map.scale,
                                                                                         rules.map.offset);
  // The extra noise of a small sample must not be what wins.
  if (supply_of(total, turnout) == supply::scarce && !std::isnan(variance))
    counted.mean -= discount_in_errors * std::sqrt(variance) * std::abs(rules.map.scale) *
                    (1 / std::sqrt(made) - 1 / std::sqrt(planned * turnout));
  return counted;
}

std::string warning_for(const planned_total& total, supply got, const result& result) {
  return fmt::format("Warning: {} got {} of its {} planned pulls in round {}, {}.",
                     result.name(total.told.arm), with_commas(total.told.pulls), with_commas(total.planned),
                     total.told.round,
                     got == supply::starved  ? "too few to count, so it was ranked last in that round"
                     : got == supply::scarce ? "so its mean there is less sure than the others'"
                                             : "as the whole round was that small");
}

/// What an arm really gave, over all rounds.
struct arm_totals {
  pull_count pulls = 0;
  double weighted_sum = 0;
  double weight = 0;
  bool adjusted = false; ///< The protocol was told another mean.
};

} // namespace

outcome outcome_of(const totals_round& round, const pull_rules& rules) {
  const double turnout = turnout_of(round);
  outcome results;
  std::optional<double> lowest;
  for (const planned_total& each : round) {
    const bool starved = supply_of(each, turnout) == supply::starved;
    results.tallies.push_back(starved ? tally{} : tally_of(each, turnout, rules));
    if (!starved)
      lowest = std::min(lowest.value_or(infinity), results.tallies.back().mean);
    results.pulls += each.planned;
    if (const pull_count pulls = std::max<pull_count>(1, each.told.pulls); each.told.cost)
      results.details.push_back({.arm = each.told.arm, .cost = {pulls, *each.told.cost / real(pulls)}});
  }
  const double last_place = lowest.value_or(0) - 1e-9 * std::max(1.0, std::abs(lowest.value_or(0)));
  for (std::size_t i = 0; i < round.size(); ++i)
    if (results.tallies[i].count == 0)
      results.tallies[i] = {round[i].planned, last_place, not_a_number};
  return results;
}

void describe_totals(std::span<const totals_round> rounds, result& result) {
  std::vector<arm_totals> by_arm(result.arms.size());
  std::size_t warnings = 0;
  result.pulls = 0;
  for (std::size_t round = 0; round < rounds.size(); ++round) {
    const double turnout = turnout_of(rounds[round]);
    result.history[round].pulls = 0;
    for (const planned_total& each : rounds[round]) {
      const pull_count made = each.told.pulls;
      const supply got = supply_of(each, turnout);
      arm_totals& arm = by_arm[each.told.arm];
      arm.pulls += made;
      arm.weighted_sum += made > 0 ? each.told.sum / real(made) * real(each.planned) : 0;
      arm.weight += made > 0 ? real(each.planned) : 0;
      arm.adjusted = arm.adjusted || got != supply::enough;
      result.history[round].pulls += made;
      result.pulls += made;
      if ((got != supply::enough || 10 * made < each.planned) && ++warnings <= most_warnings)
        result.notes.push_back(warning_for(each, got, result));
    }
  }
  if (warnings > most_warnings)
    result.notes.push_back(
        fmt::format("Warning: {} more totals had too few pulls.", warnings - most_warnings));
  for (arm_result& row : result.arms) {
    const arm_totals& arm = by_arm[row.arm];
    row.pulls = arm.pulls;
    if (arm.adjusted) {
      row.mean = arm.pulls > 0 ? std::optional(arm.weighted_sum / arm.weight) : std::nullopt;
      row.low = row.high = std::nullopt;
    }
  }
}

} // namespace topcut
