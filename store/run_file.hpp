#pragma once

#include "store/stored_run.hpp"

#include <topcut/error.hpp>

#include <memory>
#include <string>

namespace topcut {

/// A change that could not be written, and of which nothing was stored.
struct write_error : run_error {
  write_error(const std::string& message, bool passing) : run_error(message), may_pass(passing) {}
  bool may_pass; ///< The cause lies outside this process, as a full disk does.
};

/// All that a run file holds, which may be in use. Throws `error` for a file that cannot be read, is damaged,
/// is no run file, or is newer.
stored_run read_run(const std::string& path);

/// One run in one SQLite file, open for writing. Nobody else can write to it, and no reader holds it up.
class run_file {
public:
  /// Throws `error` if the path is taken.
  static void check_free(const std::string& path);

  /// The file is whole as soon as it has its name.
  static run_file create(const std::string& path, const stored_run& run);

  /// Throws as `read_run` does, and also if the file is in use. It stays as it is until the first `write`.
  static std::pair<run_file, stored_run> open(const std::string& path);

  run_file(run_file&&) noexcept;
  run_file& operator=(run_file&&) noexcept;
  ~run_file();

  /// Deletes the file.
  void discard() &&;

  /// Stores all of the changes, or throws `write_error`. A file of an earlier format is migrated first.
  void write(const run_changes& changes);

  /// A sentence for the user, if a reader keeps some of the run in the log beside the file.
  std::optional<std::string> note_on_log();

private:
  struct state;
  explicit run_file(std::unique_ptr<state> opened);
  std::unique_ptr<state> state_;
};

} // namespace topcut
