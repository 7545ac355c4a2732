#include "api/located.hpp"
#include "config/read_table.hpp"
#include "engine/table_analysis.hpp"

#include <topcut/limits.hpp>
#include <topcut/report.hpp>

#include <fmt/core.h>

#include <filesystem>

namespace topcut {

results_table load_results(const std::string& file, const key_values& flags) {
  loaded_table loaded = load_table(file, flags);
  results_table table{std::move(loaded.scenario)};
  table.rows.reserve(loaded.values.size());
  for (const recorded_value& each : loaded.values)
    table.rows.push_back({each.arm, each.item, each.value, each.count, each.line});
  return table;
}

result analyze(const results_table& table) {
  const run_setup setup = located(table.scenario, [&] { return check_analysis(table); });
  result out = analysis_of(measured_table(table, setup), setup);
  if (!table.scenario.files.empty())
    out.source_file = std::filesystem::path(table.scenario.files.front()).filename();
  return out;
}

std::vector<next_measurement> next_measurements(const results_table& table, std::size_t count) {
  if (count > limits::manual_pulls)
    throw error(
        fmt::format("{} next measurements are more than the limit of {}.", count, limits::manual_pulls));
  const run_setup setup = located(table.scenario, [&] { return check_analysis(table); });
  return plan_measurements(measured_table(table, setup), setup, count);
}

void write_next_measurements(std::ostream& out, const results_table& table, std::size_t count) {
  const auto next = next_measurements(table, count);
  const arms& names = table.scenario.arms;
  write_csv_row(out, names.items ? std::vector<std::string>{"arm", "item"} : std::vector<std::string>{"arm"});
  for (const next_measurement& each : next) {
    std::vector row{names.roster->names[each.arm]};
    if (each.item)
      row.push_back(*each.item < names.items->size()
                        ? names.items->names[*each.item]
                        : fmt::format("new item {}", *each.item - names.items->size() + 1));
    write_csv_row(out, row);
  }
}

} // namespace topcut
