#pragma once

// What a run file holds.

#include "engine/run_setup.hpp"

#include <optional>
#include <vector>

namespace topcut {

/// Finished pulls, with what tells them apart in any run.
struct keyed_pulls {
  pull_log log{};
  std::vector<std::uint64_t> seeds{}; ///< One for each value.
  std::vector<arm_index> items{};     ///< One for each value, or empty if the run has no items.
};

/// A row of a manual run's sheet.
struct stored_request {
  std::size_t id = 0;
  std::size_t round = 0;
  arm_index arm = 0;
  pull_count number = 0; ///< The pull's number, or for totals the round.
  pull_count pulls = 1;
};

/// What was told of one arm in one round of a run on totals.
struct told_total {
  std::size_t round = 0;
  arm_index arm = 0;
  pull_count pulls = 0;
  double sum = 0;
  std::optional<double> sd{};
  std::optional<double> cost{};
};

/// The limits that `resume` has set. One that the run lacks is empty.
struct raised_limits {
  pull_count budget = 0;
  std::optional<double> max_cost{};
  std::optional<double> deadline_seconds{};
};

/// Where the run's own seeds and requests start to count.
struct numbering {
  pull_count seed_offset = 0;
  /// Ids below this one were handed out by a format 1 file, which did not store what they meant.
  std::size_t first_request = 1;
};

struct stored_run {
  topcut::arms arms{};
  topcut::options options{};
  topcut::numbering numbering{};
  std::vector<raised_limits> raises{};
  std::vector<round_time> round_times{};
  keyed_pulls pulls{};
  keyed_pulls reused{}; ///< Copied from earlier runs, under this run's arms and numbers.
  std::vector<stored_request> requests{};
  std::vector<told_total> totals{};
  std::optional<topcut::result> result{};
};

/// A range of some keyed pulls, and the position of its first value among theirs.
struct keyed_range {
  batch range{};
  std::size_t start = 0;
  const keyed_pulls* owner = nullptr;
};

/// By arm and number.
std::vector<keyed_range> sorted_ranges(std::initializer_list<const keyed_pulls*> lists);

struct stored_pull {
  arm_index arm = 0;
  pull_count number = 0;
  std::uint64_t seed = 0;
  arm_index item = 0;
  bool reused = false;
  topcut::record record{};
};

/// Visits a run's own and reused pulls, by arm and number.
void for_each_pull(const stored_run& run, const std::function<void(const stored_pull&)>& visit);

/// The members of a record's extras. A string is given as its text, and any other value as JSON.
std::vector<std::pair<std::string, std::string>> members_of(const std::string& extras);

/// What is written to a run file in one step.
struct run_changes {
  pull_log pulls{};
  std::vector<round_time> round_times{};
  std::vector<stored_request> requests{};
  std::vector<told_total> totals{};
  bool replaces = false; ///< Some of the pulls or totals take the place of stored ones.
  std::optional<topcut::source> source{};
  std::optional<raised_limits> raise{};
  bool reopens = false; ///< A stored result no longer holds.
  std::optional<topcut::result> result{};
};

} // namespace topcut
