// The sentences on a result's table, its cost and its run.

#include "report/columns.hpp"
#include "report/derived.hpp"
#include "report/figures.hpp"
#include "report/wording.hpp"
#include "text/display.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace topcut::reporting {
namespace {

constexpr std::size_t widest_quoted_name = 60;

std::size_t count_of(const result& result, verdict wanted) {
  return static_cast<std::size_t>(std::ranges::count(result.arms, wanted, &arm_result::verdict));
}

std::string undecided_remark(const result& result) {
  const std::size_t open = count_of(result, verdict::open);
  if (is_unfinished(result))
    return fmt::format("Arms so far: {} in, {} out, {} open.", with_commas(count_of(result, verdict::in)),
                       with_commas(count_of(result, verdict::out)), with_commas(open));
  if (!result.fell_short() || open == 0)
    return "";
  constexpr std::size_t most = 8;
  // Those nearest the cut are named.
  const auto above = static_cast<std::size_t>(
      std::ranges::count(std::span(result.arms).first(std::min(result.places, result.arms.size())),
                         verdict::open, &arm_result::verdict));
  const std::size_t skipped = std::min(above - std::min(above, most / 2), open - std::min(open, most));
  std::vector<arm_result> named;
  std::size_t seen = 0;
  for (const arm_result& arm : result.arms)
    if (arm.verdict == verdict::open && ++seen > skipped && named.size() < most)
      named.push_back(arm);
  return fmt::format("Could not separate: {}.",
                     some_of(distinct_names(result, named, widest_quoted_name), open));
}

std::string close_call_remark(const result& result) {
  const auto close = close_calls(result);
  const auto count = static_cast<pull_count>(std::count(close.begin(), close.end(), true));
  if (count == 0)
    return "";
  return fmt::format("{} marks {}: {} in all.", close_call_mark,
                     result.status == status::exact ? "a tie at the cut" : "an arm that is too close to call",
                     with_commas(count));
}

std::string estimate_remark(const result& result) {
  if (!estimates_differ(result))
    return "";
  return fmt::format("The estimate is not the plain mean: the arms were not all measured on the same {}, "
                     "and it takes out the differences between those.",
                     result.items ? "items" : "seeds or rounds");
}

/// A protocol may keep to an earlier decision, or trust an arm with many pulls over one with few.
std::string order_remark(const result& result) {
  if (result.task != task_kind::top || result.answer.size() != result.places ||
      result.places >= result.arms.size())
    return "";
  const auto last = estimate_of(result, result.arms[result.places - 1]);
  const auto next = estimate_of(result, result.arms[result.places]);
  if (!last || !next || (result.goal == goal::maximize ? *next <= *last : *next >= *last))
    return "";
  return "An arm left out has a better figure than a chosen one. The choice also weighs how often each arm "
         "was measured, and keeps to what earlier rounds decided.";
}

std::string correlation_remark(const result& result) {
  if (!result.correlation || result.correlation->pairs.empty())
    return "";
  return fmt::format("The set's mean pair correlation is {:.3f}.{}", result.correlation->mean,
                     result.correlation->search_exact
                         ? ""
                         : " The search among sets ran out of work, so a better set may have been missed.");
}

/// A large set is described by how it differs from the answer.
std::string runner_up_remark(const result& result) {
  if (!result.correlation || !result.correlation->runner_up_mean)
    return "";
  const auto& rival = result.correlation->runner_up;
  const auto names_of = [&](const std::vector<std::size_t>& arms, const std::vector<std::size_t>& without) {
    constexpr std::size_t most = 8;
    std::vector<arm_result> named;
    for (const std::size_t arm : arms)
      if (!std::ranges::contains(without, arm))
        named.push_back({.arm = arm});
    const auto first = std::span(named).first(std::min(most, named.size()));
    return some_of(distinct_names(result, first, widest_quoted_name), named.size());
  };
  const double mean = *result.correlation->runner_up_mean;
  if (rival.size() <= 5)
    return fmt::format("The runner-up set has {:.3f}: {}.", mean, names_of(rival, {}));
  return fmt::format("The runner-up set has {:.3f}, with {} in place of {}.", mean,
                     names_of(rival, result.answer), names_of(result.answer, rival));
}

std::string interval_remark(const result& result) {
  const bool any =
      std::ranges::any_of(result.arms, [](const arm_result& arm) { return arm.low || arm.high; });
  if (!result.intervals_approximate || !any || result.task == task_kind::correlated)
    return "";
  return "The intervals are approximate: they take the values to be normal.";
}

std::string failure_remark(const result& result) {
  pull_count failures = 0;
  for (const arm_result& arm : result.arms)
    failures += arm.failures;
  return failures == 0 ? "" : fmt::format("{} failed.", counted(failures, "pull"));
}

std::string grid_remark(const result& result) {
  const auto share = grid_share(result);
  if (!share || result.fixed_sample)
    return "";
  return fmt::format("Used {} of the grid of {} × {}.", percent(*share, 3, rounding::down),
                     counted(result.arms.size(), "arm"), counted(*result.items, "item"));
}

/// The confidence belongs to the procedure. It is not the chance that this one answer is right.
std::string confidence_remark(const result& result) {
  if (!result.guarantee || result.guarantee->confidence >= 1)
    return "";
  // The factor keeps the noise of the subtraction from rounding 5% up to 5.01%.
  const double risk = (1 - result.guarantee->confidence) * (1 - 1e-6);
  return fmt::format("The confidence describes the method, not this one answer: at most {} of {} make such a "
                     "claim wrongly.",
                     percent(risk, 3, rounding::up), result.fixed_sample ? "samples" : "runs");
}

std::string chance_remark(const result& result) {
  if (!result.chance)
    return "";
  return "An arm's est. chance is an estimate, and no guarantee, that it belongs in the answer. It is at "
         "most 99%.";
}

std::string protocol_remark(const result& result) {
  if (result.fixed_sample)
    return "";
  return fmt::format("The protocol was {}, with {}.", one_line(result.protocol),
                     counted(result.agents, "agent"));
}

} // namespace

std::string complexity_remark(const std::optional<complexity>& measures) {
  if (!measures)
    return "";
  std::vector<std::string> parts;
  if (measures->top)
    parts.push_back("H = " + amount(*measures->top));
  if (measures->truncated && measures->truncated != measures->top)
    parts.push_back(fmt::format("H = {} at this tolerance", amount(*measures->truncated)));
  if (measures->selection)
    parts.push_back(fmt::format("H = {} for selection", amount(*measures->selection)));
  if (measures->correlated)
    parts.push_back("H_C = " + amount(*measures->correlated));
  return parts.empty() ? "" : fmt::format("Complexity: {}.", fmt::join(parts, ", "));
}

std::vector<std::string> remarks(const result& result) {
  std::vector<std::string> all{
      correlation_remark(result), runner_up_remark(result), estimate_remark(result), order_remark(result),
      close_call_remark(result),  undecided_remark(result), interval_remark(result), failure_remark(result)};
  std::erase(all, "");
  return all;
}

std::string cost_sentence(const result& result) {
  if (result.fixed_sample)
    return fmt::format("It rests on {} that existed. Nothing was measured.", counted(result.pulls, "value"));
  std::string sentence =
      fmt::format("Cost: {}{}", result.cost ? significant(*result.cost, 6) + " for " : "",
                  counted(result.pulls - result.reused, result.reused > 0 ? "new pull" : "pull"));
  if (result.reused > 0)
    sentence += fmt::format(", beside {} reused,", with_commas(result.reused));
  const bool cut_short = result.rounds == 0 && result.pulls > 0;
  sentence +=
      fmt::format(" in {}{} (seed {}).", cut_short ? "part of a round" : counted(result.rounds, "round"),
                  result.seconds > 0 ? ", " + duration(result.seconds) : "", result.seed);
  const std::string grid = grid_remark(result);
  return grid.empty() ? sentence : fmt::format("{} {}", sentence, grid);
}

std::vector<std::string> details(const result& result) {
  std::vector<std::string> all{confidence_remark(result), chance_remark(result), protocol_remark(result),
                               complexity_remark(result.complexity)};
  std::erase(all, "");
  return all;
}

} // namespace topcut::reporting
