#include "report/derived.hpp"
#include "report/json_writer.hpp"
#include "report/text.hpp"

#include <topcut/report.hpp>

#include <array>
#include <charconv>

namespace topcut::reporting {
namespace {

void write_guarantee(json_writer& json, const std::optional<guarantee>& claim) {
  if (!claim) {
    json.member("guarantee", std::nullopt);
    return;
  }
  json.key("guarantee").object([&] {
    json.member("confidence", claim->confidence);
    json.member("tolerance", claim->tolerance);
    json.member_if("relative", claim->relative);
    json.member("assumes", claim->assumes);
  });
}

void write_complexity(json_writer& json, const std::optional<complexity>& measures) {
  if (measures)
    json.key("complexity").object([&] {
      json.member_if("top", measures->top);
      json.member_if("truncated", measures->truncated);
      json.member_if("selection", measures->selection);
      json.member_if("correlated", measures->correlated);
    });
}

void write_correlation(json_writer& json, const result& found) {
  const auto& pairs = found.correlation->pairs;
  json.member("correlation", pairs.empty() ? std::nullopt : std::optional(found.correlation->mean));
  json.member("search_exact", found.correlation->search_exact);
  json.key("pairs").objects(pairs, [&](const pair_estimate& pair) {
    json.member("first", found.name(pair.first));
    json.member("second", found.name(pair.second));
    json.member("correlation", pair.correlation);
  });
}

void write_cost(json_writer& json, const result& found) {
  json.member("pulls", found.pulls);
  json.member("time", found.time);
  json.member("rounds", found.rounds);
  json.member("agents", found.agents);
  json.member("seed", found.seed);
  json.member("seconds", found.seconds);
  json.member("utilization", found.utilization);
  json.member_if("items", found.items);
  json.member_if("grid_share", grid_share(found));
}

void write_arms(json_writer& json, const result& found) {
  json.member("interval_confidence", found.interval_confidence);
  json.member_if("intervals_approximate", found.intervals_approximate);
  json.member_if("timed", found.timed);
  json.member_if("geometric", found.geometric);
  json.key("arms").objects(found.arms, [&](const arm_result& arm) {
    json.member("name", found.name(arm.arm));
    json.member("mean", arm.mean);
    json.member("low", arm.low);
    json.member("high", arm.high);
    json.member("pulls", arm.pulls);
    json.member("failures", arm.failures);
    json.member("verdict", to_string(arm.verdict));
    if (found.timed)
      json.member("ratio", ratio_to_best(found, arm));
  });
}

void write_setting(json_writer& json, std::string_view yaml) {
  // A seed has more digits than a double keeps.
  std::uint64_t whole = 0;
  if (const auto [end, failure] = std::from_chars(yaml.begin(), yaml.end(), whole);
      failure == std::errc{} && end == yaml.end())
    json.value(whole);
  else if (const auto number = plain_number(yaml))
    json.value(*number);
  else if (yaml == "true" || yaml == "false")
    json.value(yaml == "true");
  else
    json.value(yaml);
}

void write_cell(json_writer& json, const study_cell& cell) {
  const auto measured = [&](auto value) { return cell.trials > 0 ? std::optional(value) : std::nullopt; };
  json.key("settings").object([&] {
    for (const auto& [key, yaml] : cell.settings)
      write_setting(json.key(key), yaml);
  });
  json.member("protocol", cell.protocol.empty() ? std::nullopt : std::optional(cell.protocol));
  json.member("agents", cell.agents == 0 ? std::nullopt : std::optional(cell.agents));
  json.member("budget", cell.budget);
  json.member("trials", cell.trials);
  json.member("errors", cell.errors);
  json.member("error_rate", measured(cell.error_rate));
  if (cell.trials > 0)
    json.key("error_interval").list(std::array{cell.error_interval.first, cell.error_interval.second});
  else
    json.member("error_interval", std::nullopt);
  json.member("certified", cell.certified);
  json.member("mean_pulls", measured(cell.mean_pulls));
  json.member("mean_time", measured(cell.mean_time));
  json.member("mean_rounds", measured(cell.mean_rounds));
  json.member("max_rounds", measured(cell.max_rounds));
  json.member_if("speedup", cell.speedup);
  json.member_if("paper_speedup", cell.paper_speedup);
  write_complexity(json, cell.complexity);
  json.member_if("refused", cell.refused);
}

} // namespace
} // namespace topcut::reporting

namespace topcut {

void write_json(std::ostream& out, const result& found) {
  reporting::json_writer json(out);
  json.object([&] {
    json.member("task", to_string(found.task));
    json.member("goal", to_string(found.goal));
    json.member("protocol", found.protocol);
    json.member("status", to_string(found.status));
    json.key("answer").list(found.answer, [&](std::size_t arm) { json.value(found.name(arm)); });
    reporting::write_guarantee(json, found.guarantee);
    reporting::write_cost(json, found);
    reporting::write_complexity(json, found.complexity);
    if (found.correlation)
      reporting::write_correlation(json, found);
    json.key("notes").list(found.notes);
    reporting::write_arms(json, found);
    json.key("history").objects(found.history, [&](const round_summary& round) {
      json.member("round", round.round);
      json.member("pulls", round.pulls);
      json.member("open", round.open);
      json.member("messages", round.messages);
    });
  });
}

void write_json(std::ostream& out, const study_result& study) {
  reporting::json_writer json(out);
  json.object([&] {
    json.key("cells").objects(study.cells,
                              [&](const study_cell& cell) { reporting::write_cell(json, cell); });
    json.member_if("success", study.success);
    json.member("seed", study.seed);
    json.member("seconds", study.seconds);
    json.member_if("interrupted", study.interrupted);
  });
}

} // namespace topcut
