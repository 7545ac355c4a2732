#pragma once

// The tables of a run file, and how a run is written to them and read back. docs/run-file.md describes them.

#include "arms/pull_rules.hpp"
#include "store/stored_run.hpp"
#include "store/table.hpp"

namespace topcut::file_format {

inline constexpr int application_id = 0x74637574; // "tcut"
inline constexpr int version = 2;

struct layouts {
  /// Written once. Its random id ties the checksums to this file, and so exposes the log of another.
  table_layout origin{
      "origin", {"id INTEGER NOT NULL", "seed_offset INTEGER NOT NULL", "first_request INTEGER NOT NULL"}};
  table_layout run{"run", {"key TEXT NOT NULL", "value TEXT NOT NULL"}, "key, value"};
  table_layout arms{
      "arms",
      {"position INTEGER PRIMARY KEY", "name TEXT NOT NULL", "fields TEXT NOT NULL", "types BLOB"},
      "position, name, fields, NULL"};
  table_layout items{"items", arms.columns, arms.in_format_1};
  table_layout raised_budgets{
      "raised_budgets", {"budget INTEGER NOT NULL", "max_cost REAL", "deadline REAL"}, "budget, NULL, NULL"};
  table_layout round_times{"round_times", {"elapsed REAL NOT NULL", "pull_seconds BLOB"}};
  table_layout pulls{"pulls",
                     {"arm INTEGER NOT NULL", "first INTEGER NOT NULL", "doubles BLOB NOT NULL",
                      "seeds BLOB NOT NULL", "items BLOB", "costs BLOB", "extras TEXT NOT NULL",
                      "reused INTEGER NOT NULL"},
                     "arm, first, doubles, NULL, NULL, NULL, NULL, 0"};
  table_layout requests{"requests",
                        {"id INTEGER PRIMARY KEY", "round INTEGER NOT NULL", "arm INTEGER NOT NULL",
                         "number INTEGER NOT NULL", "pulls INTEGER NOT NULL"}};
  table_layout totals{"totals",
                      {"round INTEGER NOT NULL", "arm INTEGER NOT NULL", "pulls INTEGER NOT NULL",
                       "sum REAL NOT NULL", "sd REAL", "cost REAL"},
                      "round, arm, pulls, sum, sd, NULL"};
  table_layout standings{
      "standings",
      {"rank INTEGER PRIMARY KEY", "arm INTEGER NOT NULL", "mean REAL", "low REAL", "high REAL",
       "pulls INTEGER NOT NULL", "failures INTEGER NOT NULL", "verdict TEXT NOT NULL", "estimate REAL",
       "chance REAL", "cost REAL", "extra_names TEXT NOT NULL", "extra_means BLOB"},
      "rank, arm, mean, low, high, pulls, failures, verdict, NULL, NULL, NULL, '[]', NULL"};
};

const layouts& tables();

/// Gives a run's own pulls their seeds and items.
class pull_keys {
public:
  explicit pull_keys(const stored_run& run);

  keyed_pulls operator()(pull_log log) const;

private:
  pull_maker maker_;
  bool has_items_;
};

/// Writes a whole run in today's format, in place of any that the database holds.
void write(SQLite::Database& database, const stored_run& run);

/// `manual` gives each pull a row of its own, so that it can be replaced.
void write(SQLite::Database& database, const run_changes& changes, const pull_keys& keys, bool manual);

/// Reads a file of this or an earlier format. Throws a std::exception if anything is amiss.
stored_run read(SQLite::Database& database, int format);

} // namespace topcut::file_format
