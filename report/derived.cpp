#include "report/derived.hpp"

#include "text/display.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace topcut::reporting {
namespace {

/// An arm is a close call if it has this chance to belong on the other side.
constexpr double close_call_chance = 0.05;

/// Whether the arm's interval reaches the last chosen arm, or for a chosen arm the first one after it.
bool reaches_cut(const result& result, const arm_result& arm, bool chosen) {
  const std::size_t row = result.places - (chosen ? 0 : 1);
  const auto rival = row < result.arms.size() ? estimate_of(result, result.arms[row]) : std::nullopt;
  return rival && (arm.low || arm.high) && arm.low.value_or(*rival) <= *rival &&
         *rival <= arm.high.value_or(*rival);
}

/// A certificate leaves open which of the arms within its tolerance are the better.
bool ties_with_cut(const result& result, const arm_result& arm, bool chosen) {
  const double value = estimate_of(result, arm).value_or(0);
  const guarantee shown = result.guarantee.value_or(guarantee{});
  const double margin = shown.tolerance * (shown.relative ? std::abs(value) : 1);
  return (margin > 0 || result.status == status::exact) &&
         reaches_cut(result, {.low = value - margin, .high = value + margin}, chosen);
}

bool is_close_call(const result& result, const arm_result& arm, bool chosen) {
  if (result.task == task_kind::correlated)
    return result.confidence_asked && arm.verdict == verdict::open;
  if (arm.pulls == 0 || (arm.chance && (chosen ? 1 - *arm.chance : *arm.chance) <= close_call_chance))
    return false;
  if (result.status == status::certified || result.status == status::exact)
    return ties_with_cut(result, arm, chosen);
  return arm.verdict == verdict::open && (arm.chance || reaches_cut(result, arm, chosen));
}

} // namespace

bool is_unfinished(const result& result) {
  return result.status == status::interrupted || result.status == status::waiting;
}

std::vector<std::size_t> rows_around_cut(const result& result, std::size_t most) {
  std::vector<std::size_t> rows(std::min(most, result.arms.size()));
  const std::size_t centred = result.places - std::min(result.places, rows.size() / 2);
  std::ranges::iota(rows, std::min(centred, result.arms.size() - rows.size()));
  return rows;
}

std::vector<bool> answer_flags(const result& result) {
  std::vector<bool> chosen(result.roster ? result.roster->size() : 0);
  for (const std::size_t arm : result.answer)
    chosen[arm] = true;
  return chosen;
}

std::optional<double> estimate_of(const result& result, const arm_result& arm) {
  return arm.estimate || result.task == task_kind::correlated ? arm.estimate : arm.mean;
}

bool estimates_differ(const result& result) {
  return result.task != task_kind::correlated && std::ranges::any_of(result.arms, [](const arm_result& arm) {
           return arm.estimate && arm.mean &&
                  std::abs(*arm.estimate - *arm.mean) > 1e-9 * (std::abs(*arm.mean) + 1e-6);
         });
}

std::vector<arm_result> shown_arms(const result& result, std::span<const std::size_t> rows) {
  std::vector<arm_result> arms;
  arms.reserve(rows.size());
  for (const std::size_t row : rows)
    arms.emplace_back(result.arms[row]).mean = estimate_of(result, result.arms[row]);
  return arms;
}

std::vector<bool> close_calls(const result& result) {
  const auto chosen = answer_flags(result);
  std::vector<bool> close;
  close.reserve(result.arms.size());
  for (const arm_result& arm : result.arms)
    close.push_back(!result.answer.empty() && is_close_call(result, arm, chosen[arm.arm]));
  return close;
}

std::vector<std::string> distinct_names(const result& result, std::span<const arm_result> arms,
                                        std::size_t widest) {
  std::vector<std::string> names;
  names.reserve(arms.size());
  std::map<std::string, std::size_t> uses;
  for (const arm_result& arm : arms)
    ++uses[names.emplace_back(clipped(result.name(arm.arm), widest))];
  for (std::size_t i = 0; i < arms.size(); ++i)
    if (uses[names[i]] > 1)
      names[i] = one_line(result.name(arms[i].arm));
  return names;
}

std::vector<std::string> extra_names(std::span<const arm_result> arms) {
  std::set<std::string> names;
  for (const arm_result& arm : arms)
    for (const auto& [name, mean] : arm.extras)
      names.insert(name);
  return {names.begin(), names.end()};
}

std::optional<double> extra_of(const arm_result& arm, const std::string& name) {
  const auto match = std::ranges::find(arm.extras, name, &std::pair<std::string, double>::first);
  return match == arm.extras.end() ? std::nullopt : std::optional(match->second);
}

std::optional<double> ratio_to_best(const result& result, const arm_result& arm) {
  const double best = result.arms.front().mean.value_or(0);
  if (!result.timed || !arm.mean || best <= 0)
    return std::nullopt;
  return *arm.mean / best;
}

std::optional<double> grid_share(const result& result) {
  if (result.items.value_or(0) == 0 || result.arms.empty())
    return std::nullopt;
  return static_cast<double>(result.pulls) /
         (static_cast<double>(*result.items) * static_cast<double>(result.arms.size()));
}

bool misses_success(const study_result& study, const study_cell& cell) {
  return study.success && cell.trials > 0 && cell.error_rate > 1 - *study.success + 1e-12;
}

std::vector<std::string> swept_keys(const study_result& study) {
  std::vector<std::string> keys;
  for (const study_cell& cell : study.cells)
    for (const auto& [key, value] : cell.settings)
      if (!std::ranges::contains(keys, key))
        keys.push_back(key);
  return keys;
}

std::string setting_of(const study_cell& cell, const std::string& key) {
  for (const auto& [name, value] : cell.settings)
    if (name == key)
      return value;
  return "";
}

} // namespace topcut::reporting
