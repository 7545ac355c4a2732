#include "report/columns.hpp"

#include "report/derived.hpp"
#include "report/figures.hpp"
#include "text/display.hpp"
#include "text/reading.hpp"

#include <topcut/report.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace topcut::reporting {
namespace {

/// Numbers read best when their last digits line up.
column aligned_by_content(column cells) {
  const bool numbers = std::ranges::all_of(
      cells.cells, [](const std::string& cell) { return cell.empty() || parse_number(cell); });
  cells.align = numbers ? align::right : align::left;
  return cells;
}

/// Intervals whose commas line up in a right-aligned column.
std::vector<std::string> bracketed(const column& lows, const column& highs) {
  const auto shown = [](const std::string& end) { return end.empty() ? "?" : end; };
  std::size_t width = 1;
  for (const std::string& high : highs.cells)
    width = std::max(width, high.size());
  std::vector<std::string> cells(lows.cells.size());
  for (std::size_t row = 0; row < cells.size(); ++row)
    if (!lows.cells[row].empty() || !highs.cells[row].empty())
      cells[row] = fmt::format("[{}, {:>{}}]", shown(lows.cells[row]), shown(highs.cells[row]), width);
  return cells;
}

column interval_column(const result& result, std::span<const arm_result> arms, const value_format& format) {
  if (result.status == status::exact)
    return {"", align::right, std::vector<std::string>(arms.size())};
  column interval{fmt::format("{}{} interval", result.intervals_approximate ? "approx. " : "",
                              percent(result.interval_confidence))};
  interval.cells =
      bracketed(column_of("", align::right, arms, [&](const auto& arm) { return format.low(arm); }),
                column_of("", align::right, arms, [&](const auto& arm) { return format.high(arm); }));
  for (std::size_t row = 0; row < arms.size(); ++row)
    if (result.items == arms[row].pulls && arms[row].low && arms[row].low == arms[row].high)
      interval.cells[row] = "exact";
  return interval;
}

std::vector<column> mean_columns(const result& result, std::span<const std::size_t> rows, verbosity level) {
  const auto arms = shown_arms(result, rows);
  const value_format format(arms, result.timed);
  const auto with_unit = [&](const std::string& heading) {
    return result.timed ? fmt::format("{} ({})", heading, format.unit()) : heading;
  };
  const std::string mean = result.geometric ? "geo. mean" : "mean";
  const bool differ = estimates_differ(result);
  const double best = estimate_of(result, result.arms.front()).value_or(0);
  const bool proved = result.status == status::certified || result.status == status::exact;
  const bool verbose = level == verbosity::verbose;
  return {column_of(with_unit(differ ? "estimate" : mean), align::right, arms,
                    [&](const arm_result& arm) { return format.mean(arm); }),
          interval_column(result, arms, format),
          column_of("ratio", align::right, arms,
                    [&](const arm_result& arm) {
                      return result.timed && arm.mean && best > 0 ? fmt::format("{:.2f}×", *arm.mean / best)
                                                                  : "";
                    }),
          column_of("est. chance", align::right, arms,
                    [&](const arm_result& arm) {
                      return arm.chance && (verbose || !proved) ? chance_percent(*arm.chance) : "";
                    }),
          column_of(with_unit("plain " + mean), align::right, rows,
                    [&](std::size_t row) { return differ && verbose ? format.mean(result.arms[row]) : ""; })};
}

column correlation_column(const result& result, std::span<const std::size_t> rows) {
  return column_of("correlation with the set", align::right, rows, [&](std::size_t row) {
    const auto& estimate = result.arms[row].estimate;
    return estimate ? fmt::format("{:.3f}", *estimate) : "";
  });
}

/// A miss that chance can explain is told apart from one that it cannot.
std::string success_words(const study_result& study, const study_cell& cell) {
  if (!misses_success(study, cell))
    return study.success ? "met" : "";
  return cell.error_interval.first > 1 - study.success.value() ? "MISSED" : "just missed";
}

/// The columns of a study that say what was run.
std::vector<column> setting_columns(const study_result& study) {
  const auto keys = swept_keys(study);
  const auto sweeps = [&](const char* key) { return std::ranges::contains(keys, key); };
  std::vector<column> columns;
  columns.reserve(keys.size() + 2);
  for (const std::string& key : keys)
    columns.push_back(
        aligned_by_content(column_of(clipped(key, 40), align::left, study.cells, [&](const study_cell& cell) {
          const std::string value = setting_of(cell, key);
          const bool chosen = key == "protocol" && value == "auto" && !cell.protocol.empty();
          return clipped(chosen ? fmt::format("auto ({})", cell.protocol) : value, 60);
        })));
  if (!sweeps("protocol"))
    columns.push_back(column_of("protocol", align::left, study.cells,
                                [](const study_cell& cell) { return one_line(cell.protocol); }));
  if (study.success || !sweeps("budget"))
    columns.push_back(column_of("budget", align::right, study.cells, [](const study_cell& cell) {
      return cell.budget ? with_commas(*cell.budget) : "";
    }));
  return columns;
}

} // namespace

std::vector<column> name_columns(const result& result, std::span<const std::size_t> rows,
                                 std::size_t widest) {
  const auto close = close_calls(result);
  const auto rank = [&](std::size_t row) {
    return close[row] ? fmt::format("{} {}", close_call_mark, with_commas(row + 1)) : with_commas(row + 1);
  };
  return {column_of("#", align::right, rows, rank),
          {"arm", align::left, distinct_names(result, shown_arms(result, rows), widest)}};
}

std::vector<column> field_columns(const result& result, std::span<const std::size_t> rows,
                                  std::size_t widest) {
  std::vector<column> columns;
  for (std::size_t field = 0; result.roster && field < result.roster->fields.size(); ++field) {
    // A simulated arm's true mean is a field, and must not be mistaken for the measured one.
    const std::string& name = result.roster->fields[field];
    const bool clashes = result.roster->field("mean") == field;
    columns.push_back(aligned_by_content(
        column_of(clashes ? "given " + name : clipped(name, widest), align::left, rows, [&](std::size_t row) {
          return clipped(result.roster->cell(result.arms[row].arm, field), widest);
        })));
  }
  return columns;
}

std::vector<column> measure_columns(const result& result, std::span<const std::size_t> rows,
                                    verbosity level) {
  auto columns = result.task == task_kind::correlated ? std::vector{correlation_column(result, rows)}
                                                      : mean_columns(result, rows, level);
  const auto add = [&](const char* heading, auto cell_of) {
    columns.push_back(
        column_of(heading, align::right, rows, [&](std::size_t row) { return cell_of(result.arms[row]); }));
  };
  add("pulls", [](const arm_result& arm) { return with_commas(arm.pulls); });
  add("failures", [](const arm_result& arm) { return arm.failures > 0 ? with_commas(arm.failures) : ""; });
  add("cost/pull", [](const arm_result& arm) { return arm.cost ? amount(*arm.cost) : ""; });
  return columns;
}

std::vector<column> extra_columns(const result& result, std::span<const std::size_t> rows,
                                  std::size_t widest) {
  const auto arms = shown_arms(result, rows);
  std::vector<column> columns;
  for (const std::string& name : extra_names(arms))
    columns.push_back(
        column_of("mean " + clipped(name, widest), align::right, arms, [&](const arm_result& arm) {
          const auto mean = extra_of(arm, name);
          return mean ? amount(*mean) : "";
        }));
  return columns;
}

std::vector<column> study_columns(const study_result& study) {
  const auto measured = [&](const char* heading, auto cell_of) {
    return column_of(heading, align::right, study.cells,
                     [&](const study_cell& cell) { return cell.trials > 0 ? cell_of(cell) : ""; });
  };
  const auto times = [](std::optional<double> ratio) { return ratio ? fmt::format("{:.1f}×", *ratio) : ""; };
  const bool certifies = std::ranges::any_of(study.cells, &study_cell::certified);
  const column lows =
      measured("", [](const auto& cell) { return percent(cell.error_interval.first, 2, rounding::down); });
  const column highs =
      measured("", [](const auto& cell) { return percent(cell.error_interval.second, 2, rounding::up); });
  auto columns = setting_columns(study);
  columns.insert(
      columns.end(),
      {column_of("trials", align::right, study.cells,
                 [](const study_cell& cell) { return cell.refused ? "refused" : with_commas(cell.trials); }),
       measured("errors", [](const auto& cell) { return percent(cell.error_rate, 3); }),
       {"95% interval", align::right, bracketed(lows, highs)},
       measured("target", [&](const auto& cell) { return success_words(study, cell); }),
       measured("certified", [&](const auto& cell) { return certifies ? with_commas(cell.certified) : ""; }),
       measured("pulls", [](const auto& cell) { return amount(cell.mean_pulls); }),
       measured("time", [](const auto& cell) { return amount(cell.mean_time); }),
       measured(
           "rounds (max)",
           [](const auto& cell) { return fmt::format("{:.1f} ({})", cell.mean_rounds, cell.max_rounds); }),
       measured("speed-up", [&](const auto& cell) { return times(cell.speedup); }),
       measured("paper's", [&](const auto& cell) { return times(cell.paper_speedup); })});
  return columns;
}

} // namespace topcut::reporting
