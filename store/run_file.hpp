#pragma once

#include <topcut/assignment.hpp>
#include <topcut/options.hpp>

namespace topcut {

/// What was told of one arm in one round of a run on totals.
struct told_total {
  std::size_t round = 0;
  arm_index arm = 0;
  pull_count pulls = 0;
  double sum = 0;
  std::optional<double> sd{};
};

/// All that a run file holds.
struct stored_run {
  topcut::arms arms;
  topcut::options options;
  std::vector<pull_count> raised_budgets;
  pull_log pulls;
  std::vector<told_total> totals;
  std::optional<topcut::result> result;
};

/// One run in one SQLite file; docs/run-file.md describes the tables. Each change is all or nothing, and
/// throws `run_error` if it cannot be written.
class run_file {
public:
  enum class access { read, write };

  /// Throws `error` if the path is taken.
  static void check_free(const std::string& path);

  /// Creates a file and opens it for writing. The file is whole as soon as it has its name.
  static run_file create(const std::string& path, const arms& candidates, const options& options);

  /// Throws `error` for a file that is no run file, is newer, or is wanted for writing and in use.
  run_file(std::string path, access wanted);
  run_file(run_file&&) noexcept;
  run_file& operator=(run_file&&) noexcept;
  ~run_file();

  const std::string& path() const { return path_; }

  /// Deletes the file.
  void discard() &&;

  /// Throws `error` if the file is damaged.
  stored_run load() const;

  /// `replaced` names stored ranges that the log takes the place of.
  void add_pulls(const pull_log& log, std::span<const batch> replaced = {});

  /// A total takes the place of one with the same round and arm.
  void add_totals(std::span<const told_total> totals);

  void store_result(const result& found);
  void store_source(const source& values);

  /// The run is then unfinished again.
  void raise_budget(pull_count budget);

private:
  struct connection;
  std::string path_;
  std::unique_ptr<connection> connection_;
};

} // namespace topcut
