#pragma once

#include "actors/run_actors.hpp"
#include "api/truth.hpp"

#include <topcut/scenario.hpp>

namespace topcut {

/// Plays the trials of one combination of a study's settings.
class cell_runner {
public:
  /// `on_tick` gets the number of trials that the actors have finished, and the share of this cell that is
  /// done.
  using tick = std::function<void(std::size_t, double)>;

  /// Throws `error` if the settings cannot be run.
  cell_runner(const scenario& settings, std::uint64_t seed);

  const arms& candidates() const { return setup_.arms; }

  /// After a stop, the cell has the trials that were finished.
  study_cell run(run_actors& actors, const tick& on_tick);

private:
  void set_budget(pull_count units);
  study_cell play(run_actors& actors, std::uint64_t first, std::size_t count, const tick& on_tick) const;
  bool reaches_success(run_actors& actors, pull_count units, std::size_t trials, const tick& on_tick);
  std::optional<pull_count> search_budget(run_actors& actors, const tick& on_tick);

  study_plan plan_;
  run_setup setup_;
  judge is_right_;
};

} // namespace topcut
