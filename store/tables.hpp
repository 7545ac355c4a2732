#pragma once

// The tables of a run file, and how a run is written to them and read back.

#include "store/run_file.hpp"

namespace SQLite {
class Database;
}

namespace topcut::tables {

inline constexpr int application_id = 0x74637574; // "tcut"
inline constexpr int format_version = 1;

void create(SQLite::Database& database, const arms& candidates, const options& options);

/// Throws a std::exception if anything is amiss.
stored_run read(SQLite::Database& database);

void write_pulls(SQLite::Database& database, const pull_log& log, std::span<const batch> replaced);
void write_totals(SQLite::Database& database, std::span<const told_total> totals);
void write_result(SQLite::Database& database, const result& found);
void write_source(SQLite::Database& database, const source& values);
void write_raised_budget(SQLite::Database& database, pull_count budget);

} // namespace topcut::tables
