#include "store/run_file.hpp"

#include "store/tables.hpp"

#include <topcut/error.hpp>

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/core.h>

#include <filesystem>

#include <fcntl.h>
#include <unistd.h>

namespace topcut {
namespace {

/// A reader and the writer each wait this long for the other.
constexpr int patience_milliseconds = 120'000;

std::string system_reason() {
  return std::generic_category().message(errno);
}

/// Keeps other writers out for as long as it lives, and ends with its process.
class writer_lock {
public:
  explicit writer_lock(const std::string& path) : descriptor_(open(path.c_str(), O_RDWR | O_CLOEXEC)) {
    if (descriptor_ < 0)
      throw error(fmt::format("{} cannot be opened for writing: {}.", path, system_reason()));
    // SQLite locks other bytes, and this kind of lock also holds between threads and over NFS.
    struct flock first_byte{};
    first_byte.l_type = F_WRLCK;
    first_byte.l_len = 1;
    if (fcntl(descriptor_, F_OFD_SETLK, &first_byte) == 0)
      return;
    const bool in_use = errno == EAGAIN || errno == EACCES;
    const std::string reason = system_reason();
    close(descriptor_);
    throw error(
        in_use
            ? fmt::format(
                  "{} is in use by another run. Wait for that to end, or watch it with `topcut show`.", path)
            : fmt::format("{} cannot be locked: {}. Keep it on a file system with locks.", path, reason));
  }
  writer_lock(const writer_lock&) = delete;
  writer_lock& operator=(const writer_lock&) = delete;
  ~writer_lock() { close(descriptor_); }

private:
  int descriptor_;
};

/// SQLite gives names such as ":memory:" and "file:..." a meaning of their own, but never an absolute path.
SQLite::Database open_database(const std::string& path, int flags) {
  return {std::filesystem::absolute(path).string(), flags, patience_milliseconds};
}

template <class Change>
void write_whole(SQLite::Database& database, const std::string& path, Change change) {
  try {
    SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
    change(database);
    transaction.commit();
  } catch (const SQLite::Exception& failure) {
    throw run_error(
        fmt::format("The run file {} could not be written: {}. Make room on its disk, or move the file, "
                    "and go on from what it holds.",
                    path, failure.what()));
  }
}

error damaged(const std::string& path, const std::exception& cause) {
  return error(
      fmt::format("{} is damaged, or is no run file ({}). It was left as it is.", path, cause.what()));
}

} // namespace

/// The file keeps SQLite's rollback journal. With a write-ahead log, a killed run would leave paid pulls in a
/// second file, to be lost when the first is moved.
struct run_file::connection {
  std::unique_ptr<writer_lock> lock;
  SQLite::Database database;
};

void run_file::check_free(const std::string& path) {
  if (std::error_code unknown; std::filesystem::exists(std::filesystem::symlink_status(path, unknown)))
    throw error(
        fmt::format("{} already exists, and is never overwritten. Continue it with `topcut resume`, or "
                    "store this run under another name.",
                    path));
}

run_file run_file::create(const std::string& path, const arms& candidates, const options& options) {
  const std::string draft = fmt::format("{}.{}.new", path, gettid());
  const auto discard = [&] { unlink(draft.c_str()); };
  try {
    std::filesystem::create_directories(std::filesystem::absolute(path).parent_path());
    discard();
    auto database = open_database(draft, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
    SQLite::Transaction transaction(database);
    tables::create(database, candidates, options);
    transaction.commit();
  } catch (const std::runtime_error& failure) {
    discard();
    throw error(
        fmt::format("The run file {} cannot be created: {}. Choose another place with `--store`, or do "
                    "without with `--no-store`.",
                    path, failure.what()));
  }
  // Claiming the name first makes sure that the rename replaces no one else's file.
  const int claim = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (claim < 0 || close(claim) != 0 || rename(draft.c_str(), path.c_str()) != 0) {
    const std::string reason = system_reason();
    discard();
    throw error(fmt::format("The run file {} cannot be created: {}.", path, reason));
  }
  return {path, access::write};
}

run_file::run_file(std::string path, access wanted) : path_(std::move(path)) {
  if (std::error_code unknown; !std::filesystem::is_regular_file(path_, unknown))
    throw error(fmt::format(
        "There is no run file {}. Runs are kept in topcut-runs/, unless `--store` named a file.", path_));
  auto lock = wanted == access::write ? std::make_unique<writer_lock>(path_) : nullptr;
  int version = 0;
  try {
    // Even a reader may have to undo the half-written change of a run that was killed.
    connection_ = std::make_unique<connection>(
        connection{std::move(lock), open_database(path_, SQLite::OPEN_READWRITE)});
    if (connection_->database.execAndGet("PRAGMA application_id").getInt() != tables::application_id)
      throw std::runtime_error("it lacks topcut's mark");
    version = connection_->database.execAndGet("PRAGMA user_version").getInt();
  } catch (const std::runtime_error& failure) {
    throw damaged(path_, failure);
  }
  if (version > tables::format_version)
    throw error(
        fmt::format("{} is from a newer topcut: its format is version {}, and this program reads up to {}. "
                    "Upgrade topcut. The file was left as it is.",
                    path_, version, tables::format_version));
}

run_file::run_file(run_file&&) noexcept = default;
run_file& run_file::operator=(run_file&&) noexcept = default;
run_file::~run_file() = default;

void run_file::discard() && {
  unlink(path_.c_str());
  connection_.reset();
}

stored_run run_file::load() const {
  try {
    const SQLite::Transaction one_view(connection_->database);
    return tables::read(connection_->database);
  } catch (const std::exception& failure) {
    throw damaged(path_, failure);
  }
}

void run_file::add_pulls(const pull_log& log, std::span<const batch> replaced) {
  write_whole(connection_->database, path_,
              [&](auto& database) { tables::write_pulls(database, log, replaced); });
}

void run_file::add_totals(std::span<const told_total> totals) {
  write_whole(connection_->database, path_, [&](auto& database) { tables::write_totals(database, totals); });
}

void run_file::store_result(const result& found) {
  write_whole(connection_->database, path_, [&](auto& database) { tables::write_result(database, found); });
}

void run_file::store_source(const source& values) {
  write_whole(connection_->database, path_, [&](auto& database) { tables::write_source(database, values); });
}

void run_file::raise_budget(pull_count budget) {
  write_whole(connection_->database, path_,
              [&](auto& database) { tables::write_raised_budget(database, budget); });
}

} // namespace topcut
