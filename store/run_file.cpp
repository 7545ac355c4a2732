#include "store/run_file.hpp"

#include "store/connection.hpp"
#include "store/file_claim.hpp"
#include "store/format.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/core.h>
#include <sqlite3.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

namespace topcut {
namespace {

constexpr int writing_patience_milliseconds = 1'000;

void require_file(const std::string& path) {
  std::error_code failure;
  if (!std::filesystem::is_regular_file(path, failure) && failure != std::errc::permission_denied)
    throw error(fmt::format(
        "There is no run file {}. Runs are kept in topcut-runs/, unless `--store` named a file.", path));
}

void require_success(bool succeeded) {
  if (!succeeded)
    throw std::system_error(errno, std::generic_category());
}

/// A file that is being made. It has no name until it is whole, so that a kill leaves nothing behind.
class new_file {
public:
  explicit new_file(std::string path) : path_(std::move(path)) {
    const auto folder = std::filesystem::absolute(path_).parent_path();
    std::filesystem::create_directories(folder);
    descriptor_ = open_apart_from_streams(folder, O_TMPFILE | O_WRONLY);
    // Network file systems have no files without a name.
    named_early_ = descriptor_ < 0 && errno == EOPNOTSUPP;
    if (named_early_)
      descriptor_ = open_apart_from_streams(path_, O_CREAT | O_EXCL | O_WRONLY);
    require_success(descriptor_ >= 0);
  }
  new_file(const new_file&) = delete;
  new_file& operator=(const new_file&) = delete;

  ~new_file() {
    close(descriptor_);
    if (named_early_ && !whole_)
      unlink(path_.c_str());
  }

  /// It replaces no other file.
  void fill(std::span<const unsigned char> bytes) {
    while (!bytes.empty()) {
      const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
      require_success(written > 0);
      bytes = bytes.subspan(static_cast<std::size_t>(written));
    }
    require_success(fsync(descriptor_) == 0);
    const std::string handle = fmt::format("/proc/self/fd/{}", descriptor_);
    require_success(named_early_ ||
                    linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, path_.c_str(), AT_SYMLINK_FOLLOW) == 0);
    whole_ = true;
  }

private:
  std::string path_;
  int descriptor_ = -1;
  bool named_early_ = false;
  bool whole_ = false;
};

void write_new_file(const std::string& path, const stored_run& run) {
  SQLite::Database memory(":memory:", SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
  SQLite::Transaction transaction(memory);
  file_format::write(memory, run);
  transaction.commit();
  sqlite3_int64 size = 0;
  const std::unique_ptr<unsigned char, void (*)(void*)> image(
      sqlite3_serialize(memory.getHandle(), "main", &size, 0), sqlite3_free);
  if (!image)
    throw std::runtime_error("it does not fit in memory");
  const std::span bytes(image.get(), static_cast<std::size_t>(size));
  // In SQLite's header, these choose the write-ahead log. The pragma would have to wait for any reader.
  bytes[18] = bytes[19] = 2;
  new_file(path).fill(bytes);
}

write_error write_failure(const std::string& path, const SQLite::Exception& failure, int system_code) {
  const auto with = [&](const std::string& cause, bool may_pass) {
    return write_error(fmt::format("The run file {} could not be written: {}.", path, cause), may_pass);
  };
  switch (failure.getErrorCode()) {
  case SQLITE_BUSY:
  case SQLITE_PROTOCOL:
    return with("another program holds a lock on it. End that program's transaction", true);
  case SQLITE_FULL:
    return with("its disk is full. Make room there", true);
  case SQLITE_IOERR:
  case SQLITE_CANTOPEN:
    if (system_code == EFBIG)
      return with("it has reached the limit on a file's size. Raise that, as with `ulimit -f`", false);
    return with(system_code != 0 ? std::generic_category().message(system_code) : failure.what(), true);
  default:
    return with(failure.what(), false);
  }
}

} // namespace

struct run_file::state {
  std::string path;
  std::unique_ptr<file_claim> claim;
  SQLite::Database database;
  int format;
  file_format::pull_keys keys;
  bool manual;
  bool configured = false;

  /// With a write-ahead log no reader blocks a write. Each write is copied on into the file at once, so that
  /// the file is whole without its log unless a reader is in the way.
  void configure() {
    database.setBusyTimeout(writing_patience_milliseconds);
    database.exec(
        "PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 1; PRAGMA journal_size_limit = 4000000");
    configured = true;
  }

  void write(const run_changes& changes) {
    if (!configured)
      configure();
    SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
    if (format < file_format::version)
      file_format::write(database, file_format::read(database, format));
    file_format::write(database, changes, keys, manual);
    transaction.commit();
    format = file_format::version;
  }
};

stored_run read_run(const std::string& path) {
  require_file(path);
  const file_claim claim(path, false);
  return open_checked(path, false).run;
}

void run_file::check_free(const std::string& path) {
  if (std::error_code unknown; std::filesystem::exists(std::filesystem::symlink_status(path, unknown)))
    throw error(
        fmt::format("{} already exists, and is never overwritten. Continue it with `topcut resume`, or "
                    "store this run under another name.",
                    path));
}

run_file run_file::create(const std::string& path, const stored_run& run) {
  try {
    write_new_file(path, run);
  } catch (const std::runtime_error& failure) {
    throw error(
        fmt::format("The run file {} cannot be created: {}. Choose another place with `--store`, or do "
                    "without with `--no-store`.",
                    path, failure.what()));
  }
  auto claim = std::make_unique<file_claim>(path, true);
  remove_logs(path); // They are those of an earlier file of this name.
  return run_file(
      std::make_unique<state>(state{path, std::move(claim), open_unchecked(path), file_format::version,
                                    file_format::pull_keys(run), traits_of(run.arms.source).manual}));
}

std::pair<run_file, stored_run> run_file::open(const std::string& path) {
  require_file(path);
  auto claim = std::make_unique<file_claim>(path, true);
  auto [database, format, run] = open_checked(path, true);
  run_file file(
      std::make_unique<state>(state{path, std::move(claim), std::move(database), format,
                                    file_format::pull_keys(run), traits_of(run.arms.source).manual}));
  return {std::move(file), std::move(run)};
}

run_file::run_file(std::unique_ptr<state> opened) : state_(std::move(opened)) {}
run_file::run_file(run_file&&) noexcept = default;
run_file& run_file::operator=(run_file&&) noexcept = default;
run_file::~run_file() = default;

void run_file::discard() && {
  remove_logs(state_->path);
  unlink(state_->path.c_str());
  state_.reset();
}

void run_file::write(const run_changes& changes) {
  try {
    errno = 0;
    state_->write(changes);
  } catch (const SQLite::Exception& failure) {
    throw write_failure(state_->path, failure, errno);
  }
}

std::optional<std::string> run_file::note_on_log() {
  int logged = 0;
  int copied = 0;
  sqlite3_wal_checkpoint_v2(state_->database.getHandle(), nullptr, SQLITE_CHECKPOINT_PASSIVE, &logged,
                            &copied);
  if (copied == logged)
    return std::nullopt;
  return fmt::format(
      "Another program is reading {0}, so the newest part of the run is still in {0}-wal. Before you "
      "move or copy the file, close that program and run `topcut show` on it.",
      state_->path);
}

} // namespace topcut
