#include "store/tables.hpp"

#include "store/stored_json.hpp"

#include <topcut/version.hpp>

#include <SQLiteCpp/SQLiteCpp.h>
#include <boost/crc.hpp>
#include <fmt/core.h>

#include <bit>
#include <cstring>

namespace topcut::tables {
namespace {

static_assert(std::endian::native == std::endian::little, "values are stored as little-endian doubles");

constexpr const char* schema = R"(
CREATE TABLE run (key TEXT PRIMARY KEY, value TEXT NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE arms (position INTEGER PRIMARY KEY, name TEXT NOT NULL, fields TEXT NOT NULL);
CREATE TABLE items (position INTEGER PRIMARY KEY, name TEXT NOT NULL, fields TEXT NOT NULL);
CREATE TABLE raised_budgets (budget INTEGER PRIMARY KEY);
CREATE TABLE pulls (arm INTEGER NOT NULL, first INTEGER NOT NULL, doubles BLOB NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE totals (round INTEGER, arm INTEGER, pulls INTEGER NOT NULL, sum REAL NOT NULL, sd REAL,
                     PRIMARY KEY (round, arm));
CREATE TABLE standings (rank INTEGER PRIMARY KEY, arm INTEGER NOT NULL, mean REAL, low REAL, high REAL,
                        pulls INTEGER NOT NULL, failures INTEGER NOT NULL, verdict TEXT NOT NULL);
)";

void bind(SQLite::Statement& statement, int place, const std::string& text) {
  statement.bindNoCopy(place, text);
}

void bind(SQLite::Statement& statement, int place, std::integral auto number) {
  statement.bind(place, static_cast<std::int64_t>(number));
}

void bind(SQLite::Statement& statement, int place, std::optional<double> number) {
  number ? statement.bind(place, *number) : statement.bind(place);
}

void bind(SQLite::Statement& statement, int place, std::span<const double> values) {
  statement.bindNoCopy(place, values.data(), static_cast<int>(values.size_bytes()));
}

void execute(SQLite::Statement& statement, const auto&... values) {
  int place = 0;
  (bind(statement, ++place, values), ...);
  statement.exec();
  statement.reset();
}

std::uint64_t count_at(SQLite::Statement& row, int column) {
  return static_cast<std::uint64_t>(row.getColumn(column).getInt64());
}

std::optional<double> number_at(SQLite::Statement& row, int column) {
  return row.isColumnNull(column) ? std::nullopt : std::optional(row.getColumn(column).getDouble());
}

void expect(bool holds, const char* otherwise) {
  if (!holds)
    throw std::runtime_error(otherwise);
}

std::uint32_t checksum(std::span<const std::byte> bytes, std::uint64_t arm = 0, std::uint64_t first = 0) {
  boost::crc_32_type crc;
  crc.process_bytes(&arm, sizeof arm);
  crc.process_bytes(&first, sizeof first);
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

void write_text(SQLite::Database& database, const std::string& key, const std::string& text) {
  SQLite::Statement insert(database, "INSERT OR REPLACE INTO run VALUES (?, ?, ?)");
  execute(insert, key, text, checksum(std::as_bytes(std::span(text))));
}

/// False if the key is not there.
bool read_text(SQLite::Database& database, const std::string& key, auto& into) {
  SQLite::Statement row(database, "SELECT value, checksum FROM run WHERE key = ?");
  row.bind(1, key);
  if (!row.executeStep())
    return false;
  const std::string text = row.getColumn(0).getString();
  expect(checksum(std::as_bytes(std::span(text))) == count_at(row, 1), "a text does not match its checksum");
  from_stored_json(text, into);
  return true;
}

void write_roster(SQLite::Database& database, const std::string& table, const roster& rows) {
  write_text(database, table + "_fields", to_stored_json(rows.fields));
  SQLite::Statement insert(database, "INSERT INTO " + table + " VALUES (?, ?, ?)");
  const std::size_t width = rows.fields.size();
  for (std::size_t row = 0; row < rows.size(); ++row)
    execute(insert, row, rows.names[row], to_stored_json(std::span(rows.cells).subspan(row * width, width)));
}

std::shared_ptr<const roster> read_roster(SQLite::Database& database, const std::string& table) {
  roster rows;
  if (!read_text(database, table + "_fields", rows.fields))
    return nullptr;
  for (SQLite::Statement row(database, "SELECT * FROM " + table + " ORDER BY position"); row.executeStep();) {
    expect(count_at(row, 0) == rows.size(), "a row of the arms or items is missing");
    rows.names.push_back(row.getColumn(1).getString());
    from_stored_json(row.getColumn(2).getString(), rows.cells);
    expect(rows.cells.size() == rows.size() * rows.fields.size(), "a row has the wrong number of fields");
  }
  return std::make_shared<const roster>(std::move(rows));
}

arm_index arm_at(SQLite::Statement& row, int column, const stored_run& run) {
  expect(count_at(row, column) < run.arms.size(), "a row names an arm that does not exist");
  return static_cast<arm_index>(count_at(row, column));
}

void read_pulls(SQLite::Database& database, stored_run& run) {
  auto& values = run.pulls.values;
  for (SQLite::Statement row(database, "SELECT * FROM pulls"); row.executeStep();) {
    const SQLite::Column blob = row.getColumn(2);
    const std::span bytes(static_cast<const std::byte*>(blob.getBlob()),
                          static_cast<std::size_t>(blob.getBytes()));
    const batch range{arm_at(row, 0, run), bytes.size() / sizeof(double), count_at(row, 1)};
    expect(range.count > 0 && checksum(bytes, range.arm, range.first) == count_at(row, 3),
           "some pulls do not match their checksum");
    run.pulls.ranges.push_back(range);
    values.resize(values.size() + range.count);
    std::memcpy(&values[values.size() - range.count], bytes.data(), range.count * sizeof(double));
  }
  for (SQLite::Statement row(database, "SELECT * FROM totals ORDER BY round, arm"); row.executeStep();)
    run.totals.push_back({count_at(row, 0), arm_at(row, 1, run), count_at(row, 2),
                          row.getColumn(3).getDouble(), number_at(row, 4)});
}

void read_result(SQLite::Database& database, stored_run& run) {
  result found{.roster = run.arms.roster};
  if (!read_text(database, "result", found))
    return;
  for (SQLite::Statement row(database, "SELECT * FROM standings ORDER BY rank"); row.executeStep();) {
    const std::string side = row.getColumn(7).getString();
    found.arms.push_back({arm_at(row, 1, run), number_at(row, 2), number_at(row, 3), number_at(row, 4),
                          count_at(row, 5), count_at(row, 6),
                          side == "in"    ? verdict::in
                          : side == "out" ? verdict::out
                                          : verdict::open});
  }
  expect(found.arms.size() == run.arms.size(), "the result does not cover every arm");
  run.result = std::move(found);
}

} // namespace

void create(SQLite::Database& database, const arms& candidates, const options& options) {
  database.exec(
      fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {};", application_id, format_version));
  database.exec(schema);
  write_text(database, "made_by", std::string("topcut ") + version());
  write_text(database, "scenario", to_stored_json(options));
  write_source(database, candidates.source);
  write_roster(database, "arms", *candidates.roster);
  if (candidates.items)
    write_roster(database, "items", *candidates.items);
}

stored_run read(SQLite::Database& database) {
  expect(database.execAndGet("PRAGMA quick_check(1)").getString() == "ok", "SQLite's own check fails");
  stored_run run;
  run.arms.roster = read_roster(database, "arms");
  run.arms.items = read_roster(database, "items");
  expect(run.arms.roster && read_text(database, "scenario", run.options) &&
             read_text(database, "source", run.arms.source),
         "its scenario is missing");
  for (SQLite::Statement row(database, "SELECT budget FROM raised_budgets ORDER BY budget");
       row.executeStep();)
    run.raised_budgets.push_back(count_at(row, 0));
  read_pulls(database, run);
  read_result(database, run);
  return run;
}

void write_pulls(SQLite::Database& database, const pull_log& log, std::span<const batch> replaced) {
  for (const batch& range : replaced) {
    SQLite::Statement remove(database, "DELETE FROM pulls WHERE arm = ? AND first = ?");
    execute(remove, range.arm, range.first);
  }
  SQLite::Statement insert(database, "INSERT INTO pulls VALUES (?, ?, ?, ?)");
  std::span<const double> left = log.values;
  for (const batch& range : log.ranges) {
    const auto values = left.first(range.count);
    execute(insert, range.arm, range.first, values, checksum(std::as_bytes(values), range.arm, range.first));
    left = left.subspan(range.count);
  }
}

void write_totals(SQLite::Database& database, std::span<const told_total> totals) {
  SQLite::Statement insert(database, "INSERT OR REPLACE INTO totals VALUES (?, ?, ?, ?, ?)");
  for (const told_total& each : totals)
    execute(insert, each.round, each.arm, each.pulls, std::optional(each.sum), each.sd);
}

void write_result(SQLite::Database& database, const result& found) {
  write_text(database, "result", to_stored_json(found));
  database.exec("DELETE FROM standings");
  SQLite::Statement insert(database, "INSERT INTO standings VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
  for (std::size_t rank = 0; const arm_result& row : found.arms)
    execute(insert, ++rank, row.arm, row.mean, row.low, row.high, row.pulls, row.failures,
            std::string(to_string(row.verdict)));
}

void write_source(SQLite::Database& database, const source& values) {
  write_text(database, "source", to_stored_json(values));
}

void write_raised_budget(SQLite::Database& database, pull_count budget) {
  SQLite::Statement insert(database, "INSERT INTO raised_budgets VALUES (?)");
  execute(insert, budget);
  database.exec("DELETE FROM run WHERE key = 'result'; DELETE FROM standings");
}

} // namespace topcut::tables
