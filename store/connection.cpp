#include "store/connection.hpp"

#include "store/file_claim.hpp"
#include "store/format.hpp"

#include <topcut/error.hpp>

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/core.h>
#include <sqlite3.h>

#include <cctype>
#include <filesystem>

#include <unistd.h>

namespace topcut {
namespace {

constexpr int opening_patience_milliseconds = 10'000;

struct damaged_file : error {
  damaged_file(const std::string& path, const std::exception& cause)
      : error(fmt::format("{} is damaged, or is no run file ({}). It was left as it is.", path,
                          cause.what())) {}
};

/// SQLite keeps its logs beside the file to which a link leads.
std::filesystem::path real_path(const std::string& path) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
}

bool has_log(const std::string& path, const char* suffix) {
  return access((real_path(path) += suffix).c_str(), F_OK) == 0;
}

void configure(const SQLite::Database& database, int option, bool on) {
  sqlite3_db_config(database.getHandle(), option, static_cast<int>(on), nullptr);
}

SQLite::Database open_with(const std::string& path, int flags, const char* parameters = "") {
  std::string uri = "file:";
  for (const unsigned char each : real_path(path).string())
    uri += each == '/' || std::isalnum(each) != 0 ? std::string(1, static_cast<char>(each))
                                                  : fmt::format("%{:02x}", each);
  SQLite::Database database(uri + parameters, flags | SQLite::OPEN_URI, opening_patience_milliseconds);
  // A foreign file must not get to run queries of its own, which need never end.
  for (const int option :
       {SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_TRUSTED_SCHEMA})
    configure(database, option, false);
  return database;
}

checked_file read_all(SQLite::Database database, const std::string& path) {
  checked_file file{std::move(database)};
  const SQLite::Transaction one_view(file.database);
  expect_intact(file.database.execAndGet("PRAGMA application_id").getInt() == file_format::application_id,
                "it lacks topcut's mark");
  file.format = file.database.execAndGet("PRAGMA user_version").getInt();
  if (file.format > file_format::version)
    throw error(
        fmt::format("{} is from a newer topcut: its format is version {}, and this program reads up to {}. "
                    "Upgrade topcut. The file was left as it is.",
                    path, file.format, file_format::version));
  expect_intact(file.format > 0, "it has no format version");
  file.run = file_format::read(file.database, file.format);
  return file;
}

/// Only what is wrong with the file's own bytes is damage.
template <class Reading>
checked_file with_true_cause(const std::string& path, Reading reading) {
  try {
    return reading();
  } catch (const SQLite::Exception& failure) {
    const int code = failure.getErrorCode();
    if (code == SQLITE_BUSY || code == SQLITE_PROTOCOL)
      throw error(
          fmt::format("{} is locked by another program. Try again when that has let go of it.", path));
    if (code == SQLITE_CANTOPEN || code == SQLITE_READONLY || code == SQLITE_IOERR || code == SQLITE_FULL ||
        code == SQLITE_NOMEM)
      throw error(
          fmt::format("{} cannot be read ({}). Check that it and its folder can be read and written, and "
                      "that their disk has room.",
                      path, failure.what()));
    throw damaged_file(path, failure);
  } catch (const run_error& failure) {
    throw damaged_file(path, failure);
  } catch (const error&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& failure) {
    throw damaged_file(path, failure);
  }
}

/// Reads the file's own bytes, with no log and no lock.
checked_file read_alone(const std::string& path) {
  return with_true_cause(
      path, [&] { return read_all(open_with(path, SQLite::OPEN_READONLY, "?immutable=1"), path); });
}

checked_file read_with_log(const std::string& path, int flags) {
  return with_true_cause(path, [&] {
    SQLite::Database database = open_with(path, flags);
    // Closing copies the log into the file, which must wait until the two are known to belong together.
    configure(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log(path, "-wal"));
    checked_file file = read_all(std::move(database), path);
    configure(file.database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false);
    return file;
  });
}

checked_file read_without_log(const std::string& path, bool writes) {
  checked_file alone = read_alone(path);
  if (!writes)
    return alone;
  remove_logs(path);
  return read_with_log(path, SQLite::OPEN_READWRITE);
}

} // namespace

checked_file open_checked(const std::string& path, bool writes) {
  if (access(path.c_str(), R_OK) != 0)
    throw error(fmt::format("{} cannot be read: {}.", path, system_reason()));
  const bool writable =
      access(path.c_str(), W_OK) == 0 && access(real_path(path).parent_path().c_str(), W_OK) == 0;
  if (writes && !writable)
    throw error(fmt::format(
        "{} needs a log beside it, but its folder cannot be written: {}. Move it to one that can.", path,
        system_reason()));
  const bool logged = has_log(path, "-wal");
  // A rollback journal only undoes a half-made write of format 1, so a file that is whole does not need it.
  if (!logged && has_log(path, "-journal")) {
    try {
      return read_without_log(path, writes);
    } catch (const damaged_file&) {
      return read_with_log(path, SQLite::OPEN_READWRITE);
    }
  }
  if (!logged && !writable)
    return read_alone(path);
  try {
    return read_with_log(path, writable ? SQLite::OPEN_READWRITE : SQLite::OPEN_READONLY);
  } catch (const damaged_file&) {
    if (!logged)
      throw;
    return read_without_log(path, writes);
  }
}

SQLite::Database open_unchecked(const std::string& path) {
  return open_with(path, SQLite::OPEN_READWRITE);
}

void remove_logs(const std::string& path) {
  for (const char* suffix : {"-journal", "-wal", "-shm"})
    unlink((real_path(path) += suffix).c_str());
}

} // namespace topcut
