#include "report/derived.hpp"
#include "report/figures.hpp"
#include "report/wording.hpp"
#include "text/display.hpp"

#include <topcut/report.hpp>

#include <fmt/ranges.h>

#include <algorithm>

namespace topcut::reporting {
namespace {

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

std::string missed_success_remark(const study_result& study) {
  const auto missed =
      std::ranges::count_if(study.cells, [&](const auto& cell) { return misses_success(study, cell); });
  if (missed == 0)
    return "";
  return fmt::format(
      "In {} the budget that was found erred in more than {} of fresh trials, and may be too low. "
      "More `trials` make the search surer.",
      counted(static_cast<pull_count>(missed), "setting"), percent(1 - study.success.value(), 6));
}

} // namespace

std::string headline(const study_result& study) {
  const std::string settings = counted(study.cells.size(), "setting");
  if (study.success)
    return fmt::format("The budget for {} success, in {}", percent(*study.success), settings);
  return "Study of " + settings;
}

std::vector<std::string> remarks(const study_result& study) {
  auto all = refusal_remarks(study);
  all.push_back(missed_success_remark(study));
  pull_count trials = 0;
  for (const study_cell& cell : study.cells)
    trials += cell.trials;
  if (study.interrupted)
    all.emplace_back("Interrupted: these are the trials that had ended.");
  if (trials > 0)
    all.emplace_back(
        "Pulls, time and rounds are means. Time counts the pulls of each round's busiest agent.");
  if (std::ranges::any_of(study.cells, [](const study_cell& cell) { return cell.speedup.has_value(); }))
    all.emplace_back(
        "A speed-up is over the least time with one agent, among all swept protocols and round caps.");
  if (std::ranges::any_of(study.cells, [](const study_cell& cell) { return cell.paper_speedup.has_value(); }))
    all.emplace_back("The paper's speed-up is K^((R-1)/R) for K agents and R rounds, up to logarithms.");
  all.push_back(shared_complexity_remark(study));
  all.push_back(fmt::format("Cost: {}{} (seed {}).", counted(trials, "trial"),
                            study.seconds > 0 ? " in " + duration(study.seconds) : "", study.seed));
  std::erase(all, "");
  return all;
}

} // namespace topcut::reporting
