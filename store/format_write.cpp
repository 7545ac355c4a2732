#include "store/format.hpp"
#include "store/stored_json.hpp"

#include <topcut/version.hpp>

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <set>

namespace topcut::file_format {
namespace {

/// A row of pulls ends at either size, far below SQLite's limit for a value.
constexpr std::size_t row_pulls = 65'536;
constexpr std::size_t row_extras_bytes = std::size_t{16} << 20U;

void write_roster(table_writer& writer, const table_layout& table, const roster& rows) {
  writer.insert(tables().run, std::string(table.name) + "_fields", to_stored_json(rows.fields));
  const std::size_t width = rows.fields.size();
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const auto types =
        rows.types.empty() ? std::span(rows.types) : std::span(rows.types).subspan(row * width, width);
    writer.insert(table, row, rows.names[row],
                  to_stored_json(std::span(rows.cells).subspan(row * width, width)),
                  std::vector(types.begin(), types.end()));
  }
}

template <class Value>
std::vector<Value> slice(const std::vector<Value>& list, std::span<const std::size_t> positions) {
  std::vector<Value> part(list.empty() ? 0 : positions.size());
  for (std::size_t i = 0; i < part.size(); ++i)
    part[i] = list[positions[i]];
  return part;
}

/// A line for each pull. Within JSON, a line break can only be white space.
std::string extras_lines(const pull_log& log, std::span<const std::size_t> positions) {
  std::string lines;
  for (std::string& extras : slice(log.extras, positions)) {
    std::ranges::replace(extras, '\n', ' ');
    lines += extras + '\n';
  }
  return lines;
}

/// An arm's consecutive pulls share a row, in whatever order they finished.
void write_pulls(table_writer& writer, const keyed_pulls& pulls, bool reused, bool manual) {
  const pull_log& log = pulls.log;
  batch row;
  std::vector<std::size_t> positions;
  std::size_t extras_bytes = 0;
  const auto end_row = [&] {
    if (!positions.empty())
      writer.insert(tables().pulls, row.arm, row.first, slice(log.values, positions),
                    slice(pulls.seeds, positions), slice(pulls.items, positions), slice(log.costs, positions),
                    extras_lines(log, positions), reused);
    positions.clear();
    extras_bytes = 0;
  };
  for (const auto& [range, start, owner] : sorted_ranges({&pulls}))
    for (std::size_t i = 0; i < range.count; ++i) {
      const bool full = manual || positions.size() == row_pulls || extras_bytes > row_extras_bytes;
      if (full || range.arm != row.arm || range.first + i != row.first + positions.size()) {
        end_row();
        row = {range.arm, 0, range.first + i};
      }
      positions.push_back(start + i);
      extras_bytes += log.extras.empty() ? 0 : log.extras[start + i].size();
    }
  end_row();
}

void write_result(table_writer& writer, const result& result) {
  writer.insert(tables().run, "result", to_stored_json(result));
  for (std::size_t rank = 0; const arm_result& row : result.arms) {
    std::vector<std::string> names;
    std::vector<double> means;
    for (const auto& [name, mean] : row.extras) {
      names.push_back(name);
      means.push_back(mean);
    }
    writer.insert(tables().standings, ++rank, row.arm, row.mean, row.low, row.high, row.pulls, row.failures,
                  to_string(row.verdict), row.estimate, row.chance, row.cost, to_stored_json(names), means);
  }
}

void write_raise(table_writer& writer, const raised_limits& raise) {
  writer.insert(tables().raised_budgets, raise.budget, raise.max_cost, raise.deadline_seconds);
}

/// The parts that a whole run and its changes have in the same form.
void write_lists(table_writer& writer, const auto& run) {
  for (const round_time& each : run.round_times)
    writer.insert(tables().round_times, each.elapsed, each.pull_seconds);
  for (const stored_request& each : run.requests)
    writer.insert(tables().requests, each.id, each.round, each.arm, each.number, each.pulls);
  for (const told_total& each : run.totals)
    writer.insert(tables().totals, each.round, each.arm, each.pulls, each.sum, each.sd, each.cost);
  if (run.result)
    write_result(writer, *run.result);
}

void erase_text(table_writer& writer, const std::string& key) {
  writer.erase_if(tables().run, [&](const table_row& row) { return row.text(0) == key; });
}

/// The first two columns of either table say what was measured.
void erase_replaced(table_writer& writer, const run_changes& changes) {
  std::set<std::pair<std::uint64_t, std::uint64_t>> keys;
  for (const batch& range : changes.pulls.ranges)
    for (pull_count number = range.first; number < range.first + range.count; ++number)
      keys.emplace(range.arm, number);
  for (const told_total& each : changes.totals)
    keys.emplace(each.round, each.arm);
  writer.erase_if(changes.totals.empty() ? tables().pulls : tables().totals,
                  [&](const table_row& row) { return keys.contains({row.count(0), row.count(1)}); });
}

} // namespace

const layouts& tables() {
  static const layouts all;
  return all;
}

pull_keys::pull_keys(const stored_run& run) {
  pull_rules rules = seeding_of(run.arms, run.options);
  rules.seed_offset = run.numbering.seed_offset;
  maker_.follow(rules);
  has_items_ = rules.items.has_value();
}

keyed_pulls pull_keys::operator()(pull_log log) const {
  keyed_pulls keyed{std::move(log)};
  keyed.seeds.reserve(keyed.log.values.size());
  std::vector<pull> pulls;
  for (const batch& range : keyed.log.ranges) {
    pulls.resize(range.count);
    maker_.make(range.arm, range.first, pulls);
    for (const pull& each : pulls) {
      keyed.seeds.push_back(each.seed);
      if (has_items_)
        keyed.items.push_back(static_cast<arm_index>(each.item));
    }
  }
  return keyed;
}

void write(SQLite::Database& database, const stored_run& run) {
  database.exec(
      fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {};", application_id, version));
  table_writer writer(database);
  const layouts& all = tables();
  for (const table_layout* table : {&all.origin, &all.run, &all.arms, &all.items, &all.raised_budgets,
                                    &all.round_times, &all.pulls, &all.requests, &all.totals, &all.standings})
    writer.create(*table);
  writer.insert(all.origin, std::random_device()(), run.numbering.seed_offset, run.numbering.first_request);
  writer.insert(all.run, "made_by", std::string("topcut ") + topcut::version());
  writer.insert(all.run, "scenario", to_stored_json(run.options));
  writer.insert(all.run, "source", to_stored_json(run.arms.source));
  write_roster(writer, all.arms, *run.arms.roster);
  if (run.arms.items)
    write_roster(writer, all.items, *run.arms.items);
  for (const raised_limits& raise : run.raises)
    write_raise(writer, raise);
  write_pulls(writer, run.reused, true, false);
  write_pulls(writer, run.pulls, false, traits_of(run.arms.source).manual);
  write_lists(writer, run);
  writer.finish();
}

void write(SQLite::Database& database, const run_changes& changes, const pull_keys& keys, bool manual) {
  table_writer writer(database);
  if (changes.replaces)
    erase_replaced(writer, changes);
  if (changes.reopens || changes.result) {
    erase_text(writer, "result");
    writer.erase_if(tables().standings, [](const table_row& /*row*/) { return true; });
  }
  if (changes.source) {
    erase_text(writer, "source");
    writer.insert(tables().run, "source", to_stored_json(*changes.source));
  }
  if (changes.raise)
    write_raise(writer, *changes.raise);
  write_pulls(writer, keys(changes.pulls), false, manual);
  write_lists(writer, changes);
  writer.finish();
}

} // namespace topcut::file_format
