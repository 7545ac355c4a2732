#pragma once

#include "api/checked_run.hpp"
#include "api/totals.hpp"
#include "arms/pull_rules.hpp"
#include "engine/run_state.hpp"

#include <topcut/error.hpp>
#include <topcut/stored.hpp>

#include <map>

namespace topcut {

/// A value that `tell` refuses.
struct bad_measurement : error {
  bad_measurement(std::size_t position, const std::string& message) : error(message), index(position) {}
  std::size_t index; ///< Its position among the values told.
};

/// A run whose rounds are played as soon as all of their values have been told.
///
/// A value belongs to an arm and a pull number, and an id only names that pair. So an id keeps its meaning
/// when a correction, or a later version, changes the plan.
class manual_rounds {
public:
  /// Takes up a stored run, or starts a new one and creates the file that its options name, if any.
  explicit manual_rounds(checked_run run);

  /// Stores the requests that are new, and the result once there is one.
  void save();

  const run_setup& setup() const { return setup_; }
  bool takes_totals() const { return takes_totals_; }

  /// The run began in a format 1 file, whose sheets have ids that are no longer known.
  bool has_unknown_ids() const { return first_id_ > 1; }
  bool is_unknown_id(std::size_t id) const { return id >= 1 && id < first_id_; }

  /// Empty if it has not been asked for.
  std::optional<request> find(std::size_t id) const;

  /// The id of an arm's pull, or for totals of its round. It is made if there is none.
  std::size_t id_of(arm_index arm, pull_count number);

  bool was_asked(arm_index arm, pull_count number) const { return ids_.contains({arm, number}); }

  const std::vector<stored_request>& requests() const { return requests_; }

  std::vector<request> ask() const;
  std::size_t tell(std::span<const measurement> values, bool replace);
  result standing() const;

private:
  using pull_key = std::pair<arm_index, pull_count>;

  pull_key key_of(std::size_t id) const;
  void replay();
  void play_on();
  void open_round(const plan& jobs);
  std::optional<round_outcome> finish_round(const plan& jobs);
  std::optional<std::string> fault_in(const measurement& value) const;
  std::map<std::size_t, measurement> new_values(std::span<const measurement> values, bool replace) const;
  void add_to(run_changes& changes, pull_key key, const measurement& value) const;
  void write(run_changes changes);

  run_setup setup_;
  bool takes_totals_;
  std::optional<run_file> file_;
  pull_maker maker_;
  std::optional<run_state> run_;
  bool waiting_ = false;

  std::size_t first_id_;
  std::vector<stored_request> requests_; ///< In the order of their ids.
  std::size_t saved_requests_;
  std::map<pull_key, std::size_t> ids_;
  std::vector<std::size_t> open_ids_; ///< Those of the open round, in the order in which to measure them.
  std::map<pull_key, measurement> told_;
  std::size_t last_told_round_ = 0;
  std::vector<totals_round> played_totals_;
  std::optional<result> result_;
};

} // namespace topcut
