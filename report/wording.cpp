#include "report/wording.hpp"

#include "report/derived.hpp"
#include "report/figures.hpp"
#include "report/text.hpp"

#include <topcut/report.hpp>

#include <fmt/ranges.h>

#include <algorithm>

namespace topcut::reporting {
namespace {

std::string ordinal(std::size_t place) {
  const std::size_t last = place / 10 % 10 == 1 ? 0 : place % 10;
  return with_commas(place) + (last == 1 ? "st" : last == 2 ? "nd" : last == 3 ? "rd" : "th");
}

/// "highest" or "3rd lowest"
std::string place_name(const result& found) {
  return (found.places == 1 ? "" : ordinal(found.places) + ' ') +
         (found.goal == goal::maximize ? "highest" : "lowest");
}

/// A certificate has the user's own tolerance. Any other was measured, and is rounded up.
std::string tolerance_words(const result& found) {
  const bool options = found.status == status::certified;
  const int digits = options ? 12 : 2;
  const rounding way = options ? rounding::nearest : rounding::up;
  if (found.guarantee->relative)
    return percent(found.guarantee->tolerance, digits, way) + " in geometric mean";
  return significant(found.guarantee->tolerance, digits, way) + (found.timed ? " s" : "");
}

std::string claim_words(const result& found) {
  const bool strict = !found.guarantee || found.guarantee->tolerance == 0;
  const std::string margin = strict ? "" : " by more than " + tolerance_words(found);
  if (found.task == task_kind::correlated)
    return fmt::format("no other set of {} has a higher mean correlation{}", found.places, margin);
  if (found.task == task_kind::top)
    return fmt::format("no arm left out beats {} chosen one{}", found.places == 1 ? "the" : "a", margin);
  if (strict)
    return fmt::format("the chosen arm has the {} mean", place_name(found));
  return fmt::format("the chosen arm is within {} of the {}", tolerance_words(found), place_name(found));
}

/// The confidence belongs to the procedure. It is not the chance that this one answer is right.
std::string basis_sentence(const guarantee& claim) {
  const bool assumes = !claim.assumes.empty() && !claim.assumes.starts_with("nothing");
  if (claim.confidence >= 1)
    return assumes ? fmt::format(" This assumes {}.", one_line(claim.assumes)) : "";
  // The factor keeps the noise of the subtraction from rounding 5% up to 5.01%.
  const std::string risk = percent((1 - claim.confidence) * (1 - 1e-6), 3, rounding::up);
  return fmt::format(" At most {} of runs make such a claim wrongly{}.", risk,
                     assumes ? ", assuming " + one_line(claim.assumes) : "");
}

std::string confidence_words(const result& found) {
  const double confidence = found.guarantee->confidence;
  if (confidence >= 1)
    return "";
  return fmt::format(" at {} confidence", confidence == found.confidence_asked
                                              ? percent(confidence)
                                              : percent(confidence, 4, rounding::down));
}

/// A run that only had a budget was asked for no certificate, and needs no excuse.
std::string uncertified_lead(const result& found) {
  if (is_unfinished(found))
    return found.status == status::waiting ? "Waiting for results. " : "Interrupted. ";
  return found.fell_short() ? "Not certified as asked. " : "";
}

std::size_t count_of(const result& found, verdict wanted) {
  return static_cast<std::size_t>(std::ranges::count(found.arms, wanted, &arm_result::verdict));
}

std::string undecided_remark(const result& found) {
  const std::size_t open = count_of(found, verdict::open);
  if (is_unfinished(found))
    return fmt::format("Arms so far: {} in, {} out, {} open.", with_commas(count_of(found, verdict::in)),
                       with_commas(count_of(found, verdict::out)), with_commas(open));
  if (!found.fell_short() || open == 0)
    return "";
  constexpr std::size_t most = 8;
  // Those nearest the cut are named.
  const auto above = static_cast<std::size_t>(
      std::ranges::count(std::span(found.arms).first(std::min(found.places, found.arms.size())),
                         verdict::open, &arm_result::verdict));
  const std::size_t skipped = std::min(above - std::min(above, most / 2), open - std::min(open, most));
  std::vector<std::string> names;
  std::size_t seen = 0;
  for (const arm_result& arm : found.arms)
    if (arm.verdict == verdict::open && ++seen > skipped && names.size() < most)
      names.push_back(clipped(found.name(arm.arm), 40));
  return fmt::format("Could not separate: {}{}.", fmt::join(names, ", "),
                     open > most ? fmt::format(" and {} more", with_commas(open - most)) : "");
}

std::string correlation_remark(const result& found) {
  if (!found.correlation || found.correlation->pairs.empty())
    return "";
  return fmt::format("The set's mean pair correlation is {:.3f}.{}", found.correlation->mean,
                     found.correlation->search_exact
                         ? ""
                         : " The search among sets ran out of work, so a better set may have been missed.");
}

std::string interval_remark(const result& found) {
  const bool any = std::ranges::any_of(found.arms, [](const arm_result& arm) { return arm.low || arm.high; });
  if (!found.intervals_approximate || !any || found.task == task_kind::correlated)
    return "";
  return "The intervals are approximate: they take the values to be normal.";
}

std::string failure_remark(const result& found) {
  pull_count failures = 0;
  for (const arm_result& arm : found.arms)
    failures += arm.failures;
  return failures == 0 ? "" : fmt::format("{} failed.", counted(failures, "pull"));
}

std::string grid_remark(const result& found) {
  const auto share = grid_share(found);
  if (!share)
    return "";
  return fmt::format("Used {} of the grid of {} × {}.", percent(*share, 3, rounding::down),
                     counted(found.arms.size(), "arm"), counted(*found.items, "item"));
}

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

std::string refusal_remark(const study_cell& cell) {
  std::vector<std::string> settings;
  settings.reserve(cell.settings.size());
  for (const auto& [key, value] : cell.settings)
    settings.push_back(fmt::format("{} {}", key, value));
  return one_line(fmt::format("Refused ({}): ", fmt::join(settings, ", "))) + for_terminal(*cell.refused);
}

std::vector<std::string> refusal_remarks(const study_result& study) {
  constexpr std::size_t most = 8;
  std::vector<std::string> all;
  std::size_t refused = 0;
  for (const study_cell& cell : study.cells)
    if (cell.refused && ++refused <= most)
      all.push_back(refusal_remark(cell));
  if (refused > most)
    all.push_back(fmt::format("Also refused: {}. The JSON and CSV output give every reason.",
                              counted(refused - most, "other setting")));
  return all;
}

std::string shared_complexity_remark(const study_result& study) {
  std::string shared;
  for (const study_cell& cell : study.cells) {
    const std::string own = complexity_remark(cell.complexity);
    if (!shared.empty() && !cell.refused && own != shared)
      return "";
    shared = shared.empty() ? own : shared;
  }
  return shared;
}

} // namespace

std::string headline(const result& found) {
  const std::string arms = counted(found.arms.size(), "arm");
  if (found.task == task_kind::correlated)
    return fmt::format("The {} most correlated of {}", with_commas(found.places), arms);
  const char* measure = found.geometric ? "geometric mean" : "mean";
  if (found.task == task_kind::select)
    return fmt::format("The {} {} of {}", place_name(found), measure, arms);
  return fmt::format("Top {} of {}, by {} {}{}", with_commas(found.places), arms,
                     found.goal == goal::maximize ? "highest" : "lowest", measure,
                     found.timed ? " time" : "");
}

std::string guarantee_sentence(const result& found) {
  if (found.status == status::exact)
    return fmt::format("Exact: every value was seen, and on these items {}.", claim_words(found));
  if (found.answer.empty())
    return uncertified_lead(found) + "There is no answer yet.";
  if (!found.guarantee && found.status == status::certified)
    return "Certified by the protocol's own rule, with no stated guarantee.";
  if (!found.guarantee)
    return uncertified_lead(found) + "Nothing is guaranteed: this is the best guess from the pulls made.";
  const guarantee& claim = *found.guarantee;
  if (found.status == status::certified)
    return fmt::format("Certified{}: {}.{}", confidence_words(found), claim_words(found),
                       basis_sentence(claim));
  return fmt::format("{}Shown{}{}: {}.{}{}", uncertified_lead(found), is_unfinished(found) ? " so far" : "",
                     confidence_words(found), claim_words(found), basis_sentence(claim),
                     claim.tolerance > 0 ? R"( A wide margin means "not shown", not "probably wrong".)" : "");
}

std::vector<std::string> remarks(const result& found) {
  std::vector<std::string> all{undecided_remark(found), correlation_remark(found),
                               interval_remark(found),  failure_remark(found),
                               grid_remark(found),      complexity_remark(found.complexity)};
  std::erase(all, "");
  return all;
}

std::string cost_sentence(const result& found) {
  return fmt::format("Cost: {} in {}{} ({}, {}, seed {}).", counted(found.pulls, "pull"),
                     counted(found.rounds, "round"), found.seconds > 0 ? ", " + duration(found.seconds) : "",
                     one_line(found.protocol), counted(found.agents, "agent"), found.seed);
}

std::string headline(const study_result& study) {
  const std::string settings = counted(study.cells.size(), "setting");
  if (study.success)
    return fmt::format("The budget for {} success, in {}", percent(*study.success), settings);
  return "Study of " + settings;
}

std::vector<std::string> remarks(const study_result& study) {
  auto all = refusal_remarks(study);
  pull_count trials = 0;
  for (const study_cell& cell : study.cells)
    trials += cell.trials;
  if (study.interrupted)
    all.emplace_back("Interrupted: these are the trials that had ended.");
  if (trials > 0)
    all.emplace_back(
        "Pulls, time and rounds are means. Time counts the pulls of each round's busiest agent.");
  if (std::ranges::any_of(study.cells, [](const study_cell& cell) { return cell.paper_speedup.has_value(); }))
    all.emplace_back("The paper's speed-up is K^((R-1)/R) for K agents and R rounds, up to logarithms.");
  all.push_back(shared_complexity_remark(study));
  all.push_back(fmt::format("Cost: {}{} (seed {}).", counted(trials, "trial"),
                            study.seconds > 0 ? " in " + duration(study.seconds) : "", study.seed));
  std::erase(all, "");
  return all;
}

} // namespace topcut::reporting
