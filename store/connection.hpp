#pragma once

// Opening a run file with SQLite, whatever a killed run or a user has left at its name.

#include "store/stored_run.hpp"

#include <SQLiteCpp/Database.h>

namespace topcut {

struct checked_file {
  SQLite::Database database;
  int format = 0;
  stored_run run{};
};

/// Opens a file on which the caller has a `file_claim`, and reads all of it. A log of another file that had
/// its name is ignored, and removed if the caller `writes`. Throws as `read_run` does.
checked_file open_checked(const std::string& path, bool writes);

/// Opens a file for writing, and checks nothing.
SQLite::Database open_unchecked(const std::string& path);

/// Removes the files that SQLite keeps beside a database.
void remove_logs(const std::string& path);

} // namespace topcut
