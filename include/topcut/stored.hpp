#pragma once

// Runs that live in a run file. `options::store` creates one.

#include <topcut/options.hpp>

#include <iosfwd>

namespace topcut {

/// What may change when a run is continued. All but the function is written to the file.
struct amendments {
  std::optional<pull_count> budget{};  ///< It may only go up.
  pull_function function{};            ///< Needed if the run's pulls come from one.
  std::optional<std::string> folder{}; ///< Where its program starts.
  std::optional<double> timeout_seconds{};
  std::optional<std::size_t> retries{};
  std::optional<double> on_failure{};       ///< Only if the run has none yet.
  std::optional<double> max_cost{};         ///< It may only go up.
  std::optional<double> deadline_seconds{}; ///< It may only go up, and counts the time that has been spent.
};

/// Continues a run, and makes no stored pull again. Of `controls`, only the options that are no scenario keys
/// count.
result resume(const std::string& file, const amendments& changes = {}, const options& controls = {});

/// The result of a stored run, or its standing after its last whole round. The run may be going on.
result show(const std::string& file, std::shared_ptr<const catalogue> protocols = nullptr);

/// The arms, the items and the source of a stored run. A function is not stored, so it is empty.
arms stored_arms(const std::string& file);

/// The scenario's keys with which a stored run was started.
options stored_options(const std::string& file);

/// Every stored pull as CSV.
void write_pulls(std::ostream& out, const std::string& file);

/// What a manual run still needs, as `manual_run::write_plan` gives it. It only reads the file, which may be
/// in use. Returns the number of requests.
std::size_t write_plan(std::ostream& out, const std::string& file,
                       std::shared_ptr<const catalogue> protocols = nullptr);

/// What to type to apply a subcommand to a run file, such as: topcut resume 'my run.db'
std::string line_to_type(const std::string& subcommand, const std::string& file);

/// Something to measure: one pull, or for totals some pulls of one arm.
struct request {
  std::size_t id = 0; ///< Counts up through the whole run.
  std::size_t round = 0;
  topcut::pull pull{};
  pull_count pulls = 1;
};

struct measurement {
  std::size_t id = 0;
  double value = 0;                  ///< For totals, their sum.
  std::optional<pull_count> pulls{}; ///< For totals, if the number made is not the one asked for.
  std::optional<double> sd{};        ///< For totals.
  std::optional<double> cost{};      ///< For totals, that of all their pulls.
};

/// A run whose values are measured elsewhere, round by round.
class manual_run {
public:
  /// Starts a run. It is kept in `options.store`, or only in memory if that is empty.
  manual_run(arms candidates, const options& options);

  /// Opens a stored run, which no other process can then change.
  explicit manual_run(const std::string& file, std::shared_ptr<const catalogue> protocols = nullptr);

  manual_run(manual_run&&) noexcept;
  manual_run& operator=(manual_run&&) noexcept;
  ~manual_run();

  /// What the open round still needs, in the order in which to measure it. Empty once the run has ended.
  std::vector<request> ask() const;

  /// Stores all of the values or none, and returns how many were new. A value that differs from a stored one
  /// is refused, unless `replace` is set and no value of a later round has been told.
  std::size_t tell(std::span<const measurement> values, bool replace = false);

  /// `ask` as CSV, with empty cells to fill in.
  void write_plan(std::ostream& out) const;

  /// `tell` from that CSV, filled in wholly or in part.
  std::size_t tell_file(const std::string& path, bool replace = false);

  /// The result, or the standing with the status `waiting`.
  result standing() const;

private:
  std::unique_ptr<class manual_rounds> rounds_;
};

} // namespace topcut
