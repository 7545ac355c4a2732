#pragma once

#include <topcut/scenario.hpp>

namespace topcut {

/// Runs to the end. Bad input throws `error` before any pull, and a failed pull throws `run_error`.
result run(const arms& candidates, const options& options);
result run(arms&& candidates, const options& options);

/// The same, with the place of a key at fault in its errors.
result run(scenario loaded);

/// Checks a scenario as `run` does, and pulls nothing.
preview dry_run(scenario loaded);

/// A run on a thread of its own. Destroying it stops the run and waits.
class background_run {
public:
  background_run(background_run&&) noexcept;
  background_run& operator=(background_run&&) noexcept;
  ~background_run();

  bool finished() const;

  /// Asks the run to end with its standing so far.
  void stop();

  /// Waits for the result, or throws what the run threw.
  const result& get() const;

private:
  friend class runtime;
  struct state;
  explicit background_run(std::unique_ptr<state> started);
  std::unique_ptr<state> state_;
};

struct hosting;

/// An actor system that serves many runs, also from several threads at once.
class runtime {
public:
  runtime();

  result run(arms candidates, const options& options) const;

  /// The options' callbacks are called on the run's own thread.
  background_run start(arms candidates, options options) const;

private:
  std::shared_ptr<const hosting> hosting_;
};

struct study_progress {
  std::size_t cells = 0;
  double cells_done = 0; ///< With a fraction for the cell at hand.
  std::size_t trials_done = 0;
  double seconds = 0;
};

/// A study that a failed pull has ended.
class study_error : public run_error {
public:
  study_error(const std::string& message, study_result finished)
      : run_error(message), finished_(std::make_shared<study_result>(std::move(finished))) {}

  /// The cells that were finished before it.
  const study_result& finished() const { return *finished_; }

private:
  std::shared_ptr<const study_result> finished_;
};

/// Runs many seeded trials for each combination of the scenario's sweep.
study_result study(const scenario& loaded,
                   const std::function<void(const study_progress&)>& on_tick = nullptr);

} // namespace topcut
