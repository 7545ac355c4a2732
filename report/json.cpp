#include "report/derived.hpp"
#include "report/json_writer.hpp"
#include "text/reading.hpp"
#include "text/spellings.hpp"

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
    json.member_if("unseen_spike_share", claim->unseen_spike_share);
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

void write_names(json_writer& json, const result& result, const std::vector<std::size_t>& arms) {
  json.list(arms, [&](std::size_t arm) { json.value(result.name(arm)); });
}

void write_pairs(json_writer& json, const result& result, const std::vector<pair_estimate>& pairs) {
  json.objects(pairs, [&](const pair_estimate& pair) {
    json.member("first", result.name(pair.first));
    json.member("second", result.name(pair.second));
    json.member("correlation", pair.correlation);
  });
}

void write_correlation(json_writer& json, const result& result) {
  const correlation_result& sets = result.correlation.value();
  json.member("correlation", sets.pairs.empty() ? std::nullopt : std::optional(sets.mean));
  json.member("search_exact", sets.search_exact);
  write_pairs(json.key("pairs"), result, sets.pairs);
  write_names(json.key("runner_up"), result, sets.runner_up);
  json.member("runner_up_correlation", sets.runner_up_mean);
  write_pairs(json.key("nearby_pairs"), result, sets.nearby_pairs);
}

void write_claim(json_writer& json, const result& result) {
  write_guarantee(json, result.guarantee);
  json.member("chance", result.chance);
  if (result.claim) {
    json.member("claim", spelling(*result.claim));
    json.member("claim_reason", result.claim_reason);
  }
  json.member_if("fixed_sample", result.fixed_sample);
}

void write_cost(json_writer& json, const result& result) {
  json.member("pulls", result.pulls);
  json.member("reused", result.reused);
  json.member("cost", result.cost);
  json.member("time", result.time);
  json.member("rounds", result.rounds);
  json.member("agents", result.agents);
  json.member("seed", result.seed);
  json.member("seconds", result.seconds);
  json.member("utilization", result.utilization);
  json.member_if("items", result.items);
  json.member_if("grid_share", grid_share(result));
}

void write_arm(json_writer& json, const result& result, const arm_result& arm) {
  json.member("name", result.name(arm.arm));
  json.member("mean", arm.mean);
  json.member("estimate", estimate_of(result, arm));
  json.member("low", arm.low);
  json.member("high", arm.high);
  json.member("chance", arm.chance);
  json.member("pulls", arm.pulls);
  json.member("failures", arm.failures);
  json.member("verdict", to_string(arm.verdict));
  if (result.timed)
    json.member("ratio", ratio_to_best(result, arm));
  json.member("cost", arm.cost);
  json.key("extras").object([&] {
    for (const auto& [name, mean] : arm.extras)
      json.member(name, mean);
  });
  json.key("fields").object([&] {
    const roster& arms = *result.roster;
    for (std::size_t field = 0; field < arms.fields.size(); ++field)
      json.key(arms.fields[field]).encoded(arms.cell_json(arm.arm, field));
  });
}

void write_arms(json_writer& json, const result& result) {
  json.member("interval_confidence", result.interval_confidence);
  json.member_if("intervals_approximate", result.intervals_approximate);
  json.member_if("timed", result.timed);
  json.member_if("geometric", result.geometric);
  json.key("arms").objects(result.arms, [&](const arm_result& arm) { write_arm(json, result, arm); });
}

void write_setting(json_writer& json, std::string_view yaml) {
  // A seed has more digits than a double keeps.
  std::uint64_t whole = 0;
  if (const auto [end, failure] = std::from_chars(yaml.begin(), yaml.end(), whole);
      failure == std::errc{} && end == yaml.end())
    json.value(whole);
  else if (const auto number = parse_number(yaml))
    json.value(*number);
  else if (yaml == "true" || yaml == "false")
    json.value(yaml == "true");
  else
    json.value(yaml);
}

void write_cell(json_writer& json, const study_result& study, const study_cell& cell) {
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
  json.member_if("missed_success", misses_success(study, cell));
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

void write_json(std::ostream& out, const result& result) {
  reporting::json_writer json(out);
  json.object([&] {
    json.member("simulated", result.simulated);
    json.member("task", to_string(result.task));
    json.member("goal", to_string(result.goal));
    json.member("protocol", result.protocol);
    json.member("status", to_string(result.status));
    reporting::write_names(json.key("answer"), result, result.answer);
    reporting::write_claim(json, result);
    reporting::write_cost(json, result);
    reporting::write_complexity(json, result.complexity);
    if (result.correlation)
      reporting::write_correlation(json, result);
    json.key("notes").list(result.notes);
    reporting::write_arms(json, result);
    json.key("history").objects(result.history, [&](const round_summary& round) {
      json.member("round", round.round);
      json.member("pulls", round.pulls);
      json.member("open", round.open);
      json.member("messages", round.messages);
      reporting::write_names(json.key("leaders"), result, round.leaders);
    });
  });
}

void write_json(std::ostream& out, const study_result& study) {
  reporting::json_writer json(out);
  json.object([&] {
    json.key("cells").objects(study.cells,
                              [&](const study_cell& cell) { reporting::write_cell(json, study, cell); });
    json.member_if("success", study.success);
    json.member("seed", study.seed);
    json.member("seconds", study.seconds);
    json.member_if("interrupted", study.interrupted);
  });
}

} // namespace topcut
