#include "report/derived.hpp"
#include "text/reading.hpp"
#include "text/spellings.hpp"

#include <topcut/report.hpp>

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <ostream>
#include <set>

namespace topcut::reporting {
namespace {

void append_csv_cell(std::string& line, std::string_view text) {
  // Text that already looks guarded gets a guard too, so that a reader can always drop one.
  const bool formula =
      text.find_first_of("=+-@\t\r") == std::min(text.size(), text.find_first_not_of('\'')) &&
      !parse_number(text);
  // A spreadsheet may also split at semicolons and tabs, and so find a formula in the middle of a cell.
  const bool quoted =
      text.starts_with(' ') || text.ends_with(' ') || std::ranges::any_of(text, [](char each) {
        return each == '"' || each == ',' || each == ';' || each == '\t' || each == '\n' || each == '\r';
      });
  if (quoted)
    line += '"';
  if (formula)
    line += '\'';
  for (const char each : text) {
    if (each == '"')
      line += '"';
    line += each;
  }
  if (quoted)
    line += '"';
}

template <class Number>
std::string csv_number(Number value) {
  return std::isfinite(static_cast<double>(value)) ? fmt::format(FMT_COMPILE("{}"), value) : "";
}

template <class Number>
std::string csv_number(std::optional<Number> value) {
  return value ? csv_number(*value) : "";
}

/// A cell's headings and values, other than its settings.
std::vector<std::pair<std::string, std::string>> csv_measures(const study_cell& cell) {
  const auto measured = [&](auto value) { return cell.trials > 0 ? csv_number(value) : ""; };
  return {{"protocol", cell.protocol},
          {"agents", cell.agents > 0 ? csv_number(cell.agents) : ""},
          {"budget", csv_number(cell.budget)},
          {"trials", csv_number(cell.trials)},
          {"errors", measured(cell.errors)},
          {"error_rate", measured(cell.error_rate)},
          {"error_low", measured(cell.error_interval.first)},
          {"error_high", measured(cell.error_interval.second)},
          {"certified", measured(cell.certified)},
          {"mean_pulls", measured(cell.mean_pulls)},
          {"mean_time", measured(cell.mean_time)},
          {"mean_rounds", measured(cell.mean_rounds)},
          {"max_rounds", measured(cell.max_rounds)},
          {"speedup", csv_number(cell.speedup)},
          {"paper_speedup", csv_number(cell.paper_speedup)},
          {"refused", cell.refused.value_or("")}};
}

/// Adds more headings, with `prefix` before any that is taken: readers find columns by name.
void add_headings(std::vector<std::string>& headings, std::span<const std::string> more,
                  const std::string& prefix) {
  std::set<std::string> taken(headings.begin(), headings.end());
  for (std::string heading : more) {
    while (!taken.insert(heading).second)
      heading.insert(0, prefix);
    headings.push_back(std::move(heading));
  }
}

struct later_columns {
  std::vector<std::string> headings{};
  std::vector<std::function<std::string(const arm_result&)>> cells{};

  void add(std::string heading, std::function<std::string(const arm_result&)> cell) {
    headings.push_back(std::move(heading));
    cells.push_back(std::move(cell));
  }
};

/// They follow the fields, so that a field keeps its place and its name whatever a run adds.
later_columns columns_after_fields(const result& result) {
  later_columns columns;
  columns.add("estimate", [&](const arm_result& arm) { return csv_number(estimate_of(result, arm)); });
  columns.add("chance", [](const arm_result& arm) { return csv_number(arm.chance); });
  if (result.simulated)
    columns.add("simulated", [](const arm_result& /*arm*/) { return "true"; });
  if (const auto claim = result.claim)
    columns.add("claim", [claim](const arm_result& /*arm*/) { return spelling(*claim); });
  if (std::ranges::any_of(result.arms, [](const arm_result& arm) { return arm.cost.has_value(); }))
    columns.add("cost", [](const arm_result& arm) { return csv_number(arm.cost); });
  for (const std::string& name : extra_names(result.arms))
    columns.add(name, [name](const arm_result& arm) { return csv_number(extra_of(arm, name)); });
  return columns;
}

} // namespace
} // namespace topcut::reporting

namespace topcut {

void write_csv_row(std::ostream& out, std::span<const std::string> cells) {
  std::string line;
  for (const std::string& cell : cells) {
    if (&cell != cells.data())
      line += ',';
    reporting::append_csv_cell(line, cell);
  }
  out << line << '\n';
}

void write_csv(std::ostream& out, const result& result) {
  using reporting::csv_number;
  const auto fields = result.roster ? result.roster->fields : std::vector<std::string>();
  std::vector<std::string> row{"rank", "arm", "answer", "mean", "low", "high", "pulls", "failures"};
  reporting::add_headings(row, fields, "field_");
  const auto later = reporting::columns_after_fields(result);
  reporting::add_headings(row, later.headings, "measured_");
  write_csv_row(out, row);
  const auto chosen = reporting::answer_flags(result);
  std::size_t rank = 0;
  for (const arm_result& arm : result.arms) {
    row = {csv_number(++rank),    result.name(arm.arm),    chosen[arm.arm] ? "true" : "false",
           csv_number(arm.mean),  csv_number(arm.low),     csv_number(arm.high),
           csv_number(arm.pulls), csv_number(arm.failures)};
    for (std::size_t field = 0; field < fields.size(); ++field)
      row.push_back(result.roster->cell(arm.arm, field));
    for (const auto& cell : later.cells)
      row.push_back(cell(arm));
    write_csv_row(out, row);
  }
}

void write_csv(std::ostream& out, const study_result& study) {
  const auto keys = reporting::swept_keys(study);
  std::vector<std::string> measures;
  for (const auto& [heading, value] : reporting::csv_measures({}))
    measures.push_back(heading);
  std::vector<std::string> row = keys;
  reporting::add_headings(row, measures, "used_");
  write_csv_row(out, row);
  for (const study_cell& cell : study.cells) {
    row.clear();
    for (const std::string& key : keys)
      row.push_back(reporting::setting_of(cell, key));
    for (const auto& [heading, value] : reporting::csv_measures(cell))
      row.push_back(value);
    write_csv_row(out, row);
  }
}

} // namespace topcut
