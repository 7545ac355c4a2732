#pragma once

#include "arms/pull_index.hpp"
#include "arms/pull_rules.hpp"
#include "engine/run_setup.hpp"
#include "engine/run_state.hpp"
#include "store/run_file.hpp"

#include <topcut/error.hpp>
#include <topcut/stored.hpp>

namespace topcut {

/// A value that `tell` refuses.
struct bad_measurement : error {
  bad_measurement(std::size_t place, const std::string& message) : error(message), index(place) {}
  std::size_t index; ///< Its position among the values told.
};

/// A run whose rounds are played as soon as all of their values have been told.
class manual_rounds {
public:
  /// Starts a run, and creates the file that its options name, if they name any.
  explicit manual_rounds(run_setup setup);

  /// Takes up a stored run. Without its `file`, nothing is written.
  manual_rounds(run_setup setup, std::optional<run_file> file, stored_run stored);

  const arms& candidates() const { return setup_.arms; }
  bool takes_totals() const { return std::get<manual_source>(setup_.arms.source).totals; }

  /// All requests so far. Request k has the id k + 1.
  const std::vector<request>& requests() const { return requests_; }

  std::vector<request> ask() const;
  std::size_t tell(std::span<const measurement> values, bool replace);
  result standing() const;

private:
  void open_round(const pull_index& pulls, std::span<const told_total> totals);
  void add_request(arm_index arm, pull_count number, pull_count pulls);
  void play_complete_rounds(const pull_index& pulls, std::span<const told_total> totals);
  round_outcome totals_outcome() const;
  std::optional<std::string> fault_in(const measurement& value) const;
  void store(const std::map<std::size_t, measurement>& news);
  void count_real_pulls(result& found) const;

  run_setup setup_;
  std::optional<run_file> file_;
  run_state run_;
  pull_maker maker_;
  const plan* open_plan_ = nullptr;
  std::size_t first_open_ = 0; ///< The first request of the open round.
  std::vector<request> requests_;
  std::vector<pull_count> numbers_;
  std::vector<std::optional<measurement>> told_;
  std::optional<result> result_;
};

} // namespace topcut
