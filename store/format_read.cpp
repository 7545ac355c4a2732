#include "stats/numbers.hpp"
#include "store/format.hpp"
#include "store/stored_json.hpp"

#include <topcut/limits.hpp>

#include <SQLiteCpp/SQLiteCpp.h>
#include <boost/crc.hpp>

#include <algorithm>
#include <sstream>

namespace topcut::file_format {
namespace {

/// Format 1 has a checksum in each row of two tables, and none in the others.
void check_format_1(SQLite::Database& database) {
  SQLite::Statement rows(database, "SELECT arm, first, doubles, checksum FROM pulls UNION ALL "
                                   "SELECT 0, 0, CAST(value AS BLOB), checksum FROM run");
  while (rows.executeStep()) {
    const table_row row(rows);
    boost::crc_32_type crc;
    for (const std::uint64_t key : {row.count(0), row.count(1)})
      crc.process_bytes(&key, sizeof key);
    crc.process_bytes(row.blob(2).data(), row.blob(2).size());
    expect_intact(crc.checksum() == row.count(3), "a row does not match its checksum");
  }
}

/// Gives a run from a format 1 file what that format left unsaid.
void complete_format_1(stored_run& run) {
  run.pulls = pull_keys(run)(std::move(run.pulls.log));
  // Its sheets counted the pulls that are stored, and at most one round more.
  if (const source_traits source = traits_of(run.arms.source); source.manual)
    run.numbering.first_request =
        ((run.pulls.seeds.size() + run.totals.size()) / limits::manual_pulls + 2) * limits::manual_pulls + 1;
}

/// Makes a list that is empty or whole cover `size` pulls, if it or the row's part of it holds anything.
template <class Value>
void append_details(std::vector<Value>& list, std::vector<Value> part, std::size_t count, std::size_t size,
                    const Value& none) {
  expect_intact(part.empty() || part.size() == count, "some pulls lack their details");
  if (list.empty() && part.empty())
    return;
  list.resize(size - part.size(), none);
  std::ranges::move(part, std::back_inserter(list));
}

class run_reader {
public:
  run_reader(SQLite::Database& database, int format) : database_(database), format_(format) {}

  stored_run read() && {
    read_scenario();
    each_row(tables().pulls,
             [&](const table_row& row) { add_pulls(row, row.count(7) != 0 ? run_.reused : run_.pulls); });
    read_lists();
    read_result();
    if (format_ == 1)
      complete_format_1(run_);
    for (const keyed_pulls* pulls : {&run_.pulls, &run_.reused})
      check_keys(*pulls);
    return std::move(run_);
  }

private:
  void each_row(const table_layout& table, const std::function<void(const table_row&)>& visit) {
    read_table(database_, table, format_, visit);
  }

  /// False if the key is not there.
  bool read_text(const std::string& key, auto& into) const {
    const auto text = texts_.find(key);
    if (text != texts_.end())
      from_stored_json(text->second, into);
    return text != texts_.end();
  }

  arm_index arm_at(const table_row& row, std::size_t column) const {
    expect_intact(row.count(column) < run_.arms.size(), "a row names an arm that does not exist");
    return static_cast<arm_index>(row.count(column));
  }

  std::shared_ptr<const roster> read_roster(const table_layout& table) {
    roster rows;
    const bool present = read_text(std::string(table.name) + "_fields", rows.fields);
    each_row(table, [&](const table_row& row) {
      expect_intact(row.count(0) == rows.size(), "a row of the arms or items is missing");
      rows.names.push_back(row.text(1));
      from_stored_json(row.text(2), rows.cells);
      row.append_to(rows.types, 3);
      expect_intact(rows.cells.size() == rows.size() * rows.fields.size(),
                    "a row has the wrong number of fields");
    });
    expect_intact(rows.types.empty() || rows.types.size() == rows.cells.size(), "a field lacks its type");
    return present ? std::make_shared<const roster>(std::move(rows)) : nullptr;
  }

  void read_scenario() {
    each_row(tables().origin, [&](const table_row& row) { run_.numbering = {row.count(1), row.count(2)}; });
    each_row(tables().run, [&](const table_row& row) { texts_[row.text(0)] = row.text(1); });
    run_.arms.roster = read_roster(tables().arms);
    run_.arms.items = read_roster(tables().items);
    expect_intact(run_.arms.roster && read_text("scenario", run_.options) &&
                      read_text("source", run_.arms.source),
                  "its scenario is missing");
  }

  void add_pulls(const table_row& row, keyed_pulls& pulls) const {
    pull_log& log = pulls.log;
    const std::size_t count = row.append_to(log.values, 2);
    expect_intact(count > 0, "a row of pulls is empty");
    log.ranges.push_back({arm_at(row, 0), count, row.count(1)});
    row.append_to(pulls.seeds, 3);
    row.append_to(pulls.items, 4);
    std::vector<double> costs;
    row.append_to(costs, 5);
    append_details(log.costs, std::move(costs), count, log.values.size(), not_a_number);
    std::vector<std::string> extras;
    std::istringstream lines(row.text(6));
    for (std::string line; std::getline(lines, line);)
      extras.push_back(std::move(line));
    append_details(log.extras, std::move(extras), count, log.values.size(), std::string());
  }

  void check_keys(const keyed_pulls& pulls) const {
    const std::size_t items = run_.arms.items ? run_.arms.items->size() : 0;
    expect_intact(pulls.seeds.size() == pulls.log.values.size() &&
                      pulls.items.size() == (items > 0 ? pulls.seeds.size() : 0) &&
                      std::ranges::all_of(pulls.items, [&](arm_index item) { return item < items; }),
                  "some pulls lack their seed or item");
  }

  void read_lists() {
    each_row(tables().raised_budgets, [&](const table_row& row) {
      run_.raises.push_back({row.count(0), row.number(1), row.number(2)});
    });
    each_row(tables().round_times, [&](const table_row& row) {
      run_.round_times.push_back({row.number(0).value_or(0), {}});
      row.append_to(run_.round_times.back().pull_seconds, 1);
    });
    each_row(tables().requests, [&](const table_row& row) {
      expect_intact(row.count(0) == run_.numbering.first_request + run_.requests.size(),
                    "a request is missing");
      run_.requests.push_back({row.count(0), row.count(1), arm_at(row, 2), row.count(3), row.count(4)});
    });
    each_row(tables().totals, [&](const table_row& row) {
      run_.totals.push_back({row.count(0), arm_at(row, 1), row.count(2), row.number(3).value_or(0),
                             row.number(4), row.number(5)});
    });
  }

  arm_result standing_in(const table_row& row) const {
    const std::string side = row.text(7);
    arm_result standing{.arm = arm_at(row, 1),
                        .mean = row.number(2),
                        .low = row.number(3),
                        .high = row.number(4),
                        .pulls = row.count(5),
                        .failures = row.count(6),
                        .verdict = side == "in"    ? verdict::in
                                   : side == "out" ? verdict::out
                                                   : verdict::open,
                        .estimate = row.number(8),
                        .chance = row.number(9),
                        .cost = row.number(10)};
    std::vector<std::string> names;
    std::vector<double> means;
    from_stored_json(row.text(11), names);
    expect_intact(row.append_to(means, 12) == names.size(), "an extra lacks its mean");
    for (std::size_t i = 0; i < names.size(); ++i)
      standing.extras.emplace_back(names[i], means[i]);
    return standing;
  }

  void read_result() {
    result stored{.roster = run_.arms.roster};
    const bool finished = read_text("result", stored);
    each_row(tables().standings, [&](const table_row& row) { stored.arms.push_back(standing_in(row)); });
    if (!finished)
      return;
    expect_intact(stored.arms.size() == run_.arms.size(), "the result does not cover every arm");
    run_.result = std::move(stored);
  }

  SQLite::Database& database_;
  int format_;
  std::map<std::string, std::string> texts_;
  stored_run run_;
};

} // namespace

stored_run read(SQLite::Database& database, int format) {
  expect_intact(database.execAndGet("PRAGMA quick_check(1)").getString() == "ok", "SQLite's own check fails");
  if (format == 1)
    check_format_1(database);
  return run_reader(database, format).read();
}

} // namespace topcut::file_format
