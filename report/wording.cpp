// The sentences on what a result claims.

#include "report/wording.hpp"

#include "report/derived.hpp"
#include "report/figures.hpp"
#include "text/display.hpp"

#include <topcut/report.hpp>

#include <fmt/core.h>

namespace topcut::reporting {
namespace {

std::string ordinal(std::size_t rank) {
  const std::size_t last = rank / 10 % 10 == 1 ? 0 : rank % 10;
  return with_commas(rank) + (last == 1 ? "st" : last == 2 ? "nd" : last == 3 ? "rd" : "th");
}

/// "highest" or "3rd lowest"
std::string rank_name(const result& result) {
  return (result.places == 1 ? "" : ordinal(result.places) + ' ') +
         (result.goal == goal::maximize ? "highest" : "lowest");
}

std::string margin_words(const result& result, double margin, bool relative, int digits, rounding way) {
  if (relative)
    return percent(margin, digits, way) + (result.geometric ? " in geometric mean" : " of the mean");
  return significant(margin, digits, way) + (result.timed ? " s" : "");
}

/// A certificate has the user's own tolerance. Any other was measured, and is rounded up.
std::string tolerance_words(const result& result) {
  const guarantee& shown = result.guarantee.value();
  const bool own = result.status == status::certified;
  return margin_words(result, shown.tolerance, shown.relative, own ? 12 : 2,
                      own ? rounding::nearest : rounding::up);
}

std::string claim_words(const result& result) {
  const bool strict = !result.guarantee || result.guarantee->tolerance == 0;
  const std::string margin = strict ? "" : " by more than " + tolerance_words(result);
  if (result.task == task_kind::correlated)
    return fmt::format("no other set of {} has a higher mean correlation{}", result.places, margin);
  if (result.task == task_kind::top)
    return fmt::format("no arm left out beats {} chosen one{}", result.places == 1 ? "the" : "a", margin);
  if (strict)
    return fmt::format("the chosen arm has the {} mean", rank_name(result));
  return fmt::format("the chosen arm is within {} of the {}", tolerance_words(result), rank_name(result));
}

std::string confidence_words(const result& result) {
  const double confidence = result.guarantee->confidence;
  if (confidence >= 1)
    return "";
  return fmt::format(" at {} confidence", confidence == result.confidence_asked
                                              ? percent(confidence)
                                              : percent(confidence, 4, rounding::down));
}

/// A run that only had a budget was asked for no certificate, and needs no excuse.
std::string uncertified_lead(const result& result) {
  if (is_unfinished(result))
    return result.status == status::waiting ? "Waiting for results. " : "Interrupted. ";
  return result.fell_short() ? "Not certified as asked. " : "";
}

std::string best_guess_sentence(const result& result) {
  const char* lead = is_unfinished(result) ? "Best guess so far" : "Best guess";
  if (!result.chance)
    return fmt::format("{}, from the {}.", lead, result.fixed_sample ? "values given" : "pulls made");
  const std::string within =
      result.tolerance_asked > 0
          ? " to within " +
                margin_words(result, result.tolerance_asked, result.relative_tolerance, 12, rounding::nearest)
          : "";
  const std::string chance = *result.chance >= 0.99   ? "99% or more"
                             : *result.chance < 0.005 ? "under 1%"
                                                      : chance_percent(*result.chance);
  return fmt::format("{}: its chance of being right{} is estimated at {}, which is no guarantee.", lead,
                     within, chance);
}

/// What an uncertified run did prove.
std::string shown_sentence(const result& result) {
  if (result.status == status::certified || result.status == status::exact)
    return "";
  if (!result.guarantee)
    return "Nothing is guaranteed.";
  return fmt::format(
      "Shown{}{}: {}.{}", is_unfinished(result) ? " so far" : "", confidence_words(result),
      claim_words(result),
      result.guarantee->tolerance > 0 ? R"( A wide margin means "not shown", not "probably wrong".)" : "");
}

std::string assumption_sentences(const result& result) {
  if (!result.guarantee || result.guarantee->unconditional || result.guarantee->assumes.empty())
    return "";
  std::string text = fmt::format("This assumes {}.", one_line(result.guarantee->assumes));
  if (const auto share = result.guarantee->unseen_spike_share)
    text += fmt::format(" A spike that comes in under {} of an arm's pulls could have gone unseen.",
                        percent(*share, 2, rounding::up));
  return text;
}

std::string items_sentence(const result& result) {
  if (!result.claim || !result.items)
    return "";
  const std::string these = *result.items == 1 ? "this one" : "these " + with_commas(*result.items);
  const std::string scope =
      result.claim == claim::items
          ? fmt::format("the values on {} item{} only", these, *result.items == 1 ? "" : "s")
          : fmt::format("expected scores on items like {}", these);
  return fmt::format("The claim is about {}{}.", scope,
                     result.claim_reason.empty() ? "" : ", because " + one_line(result.claim_reason));
}

} // namespace

std::string simulation_sentence(const result& result) {
  if (!result.simulated)
    return "";
  return fmt::format("This is a simulation: each pull was {}, and nothing was measured. What follows is "
                     "about those values only.",
                     result.pull_is.empty() ? "simulated, or drawn again from a table"
                                            : one_line(result.pull_is));
}

std::string headline(const result& result) {
  const std::string arms = counted(result.arms.size(), "arm");
  if (result.task == task_kind::correlated)
    return fmt::format("The {} most correlated of {}", with_commas(result.places), arms);
  const char* measure = result.geometric ? "geometric mean" : "mean";
  if (result.task == task_kind::select)
    return fmt::format("The {} {} of {}", rank_name(result), measure, arms);
  return fmt::format("Top {} of {}, by {} {}{}", with_commas(result.places), arms,
                     result.goal == goal::maximize ? "highest" : "lowest", measure,
                     result.timed ? " time" : "");
}

std::string certainty_sentence(const result& result) {
  if (result.status == status::exact)
    return fmt::format("Exact: every value was seen, and on these items {}.", claim_words(result));
  if (result.answer.empty())
    return uncertified_lead(result) + "There is no answer yet.";
  if (result.status != status::certified)
    return uncertified_lead(result) + best_guess_sentence(result);
  if (!result.guarantee)
    return "Certified by the protocol's own rule, with no stated guarantee.";
  return fmt::format("Certified{}: {}.", confidence_words(result), claim_words(result));
}

std::vector<std::string> limits_of_claim(const result& result) {
  if (result.answer.empty())
    return {};
  std::vector<std::string> all{shown_sentence(result), assumption_sentences(result), items_sentence(result)};
  if (result.fixed_sample && result.status != status::exact)
    all.emplace_back("The claim assumes that the counts were not chosen by looking at the values.");
  std::erase(all, "");
  return all;
}

} // namespace topcut::reporting
