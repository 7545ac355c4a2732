#pragma once

#include <topcut/arms.hpp>
#include <topcut/protocol.hpp>

#include <limits>

namespace topcut {

/// Takes a user's value to the scale on which protocols work: `scale * x + offset`, after a logarithm if
/// asked.
struct value_map {
  bool logarithm = false;
  double scale = 1;
  double offset = 0;

  double to_protocol(double value) const;
  double to_user(double value) const;
};

/// How the pulls of one run are seeded, checked and scaled.
struct pull_rules {
  std::uint64_t seed = 0;
  bool paired = false;
  bool short_seeds = false;          ///< Seeds are below 2^31, for programs and people.
  std::optional<pull_count> items{}; ///< The size of a finite item set, which is shuffled once.
  std::optional<topcut::rewards> rewards{};
  std::optional<double> on_failure{};
  value_map map{};
  bool record = false;        ///< Finished pulls are wanted for the run file.
  pull_count seed_offset = 0; ///< Pull n gets the seed of n plus this, so that no reused seed comes again.
  bool time_pulls = false;    ///< The seconds that pulls take are wanted in `outcome::details`.
  std::size_t arms = 0;       ///< How many the run has.
};

/// Finished pulls in the user's units. NaN is a pull that failed and took the `on_failure` value.
struct pull_log {
  std::vector<batch> ranges{};
  std::vector<double> values{};      ///< The ranges' values end to end.
  std::vector<double> costs{};       ///< Empty, or one for each value. NaN is a pull that gave none.
  std::vector<std::string> extras{}; ///< Empty, or for each value a JSON object or an empty text.

  void add(arm_index arm, pull_count number, double value);
  void add(arm_index arm, pull_count number, const record& given);
  void append(const pull_log& other);

  /// The record that goes with `values[position]`.
  record at(std::size_t position) const;
};

/// A job of a study: whole runs of one problem, each with its own seed and its own order of the arms.
struct trial_job {
  std::string protocol{};
  topcut::problem problem{};
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

struct trial_outcome {
  std::vector<arm_index> answer{};
  bool certified = false;
  pull_count pulls = 0;
  pull_count time = 0;
  std::size_t rounds = 0;
};

/// Some of a round's work: one agent's share, or a part of that.
struct assignment {
  std::size_t agent = 0;
  pull_rules rules{};
  plan jobs{};
  pull_log known{}; ///< Pulls of these jobs that were already paid for, and are not made again.
  std::optional<trial_job> trials{};
  bool interleave = false; ///< The batches take turns, one pull each, in an order that is shuffled each time.
  bool itemize = false;    ///< The outcome has a joint job's values, and details for each pull.
};

/// An agent's reply to its assignment.
struct report {
  std::size_t agent = 0;
  outcome results{};
  std::vector<trial_outcome> trials{};
  std::optional<std::string> failure{}; ///< Why the assignment could not be finished. It ends the run...
  bool node_failed = false;             ///< ...unless the node is at fault, and the run has another.
};

/// Assignments for one slot, which does them in turn. They travel together, so that a round takes few
/// messages.
struct assignments {
  std::uint64_t ticket = 0;
  std::vector<assignment> each{};
  /// Once the slot's pulls have taken this much, it starts no more.
  double cost_allowed = std::numeric_limits<double>::infinity();
  double seconds_allowed = std::numeric_limits<double>::infinity();
};

/// The reply to `assignments`, with the same ticket and order. A slot that gives fewer reports is leaving.
struct reports {
  std::uint64_t ticket = 0;
  std::vector<report> each{};
  double seconds = 0;          ///< How long the work took. It sizes the slot's next share.
  bool allowance_used = false; ///< That is why reports are missing, and the slot stays.
};

/// Does an assignment with a function's pulls, as topcut's own agents do. It throws nothing.
report carry_out(const assignment& work, const pull_function& function);

} // namespace topcut
