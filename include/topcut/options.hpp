#pragma once

#include <topcut/result.hpp>

#include <stop_token>

namespace topcut {

struct protocol_choice {
  std::string name = "auto";
  std::map<std::string, std::string> settings{}; ///< The protocol's options, as they are written in YAML.
};

enum class average { arithmetic, geometric };

/// Where workers join a run.
struct listening {
  std::string address{};   ///< HOST:PORT
  std::string key_file{};  ///< Made by `generate_key`.
  std::size_t workers = 1; ///< How many to wait for before the first round.
};

/// How far a run has come.
struct progress {
  std::size_t rounds = 0; ///< Those that have ended.
  std::size_t open = 0;   ///< Undecided arms.
  pull_count pulls = 0;
  double seconds = 0;
  std::vector<std::size_t> answer{}; ///< The answer after the last round, in no order.
  std::vector<std::string> notes{};
  std::optional<double> cost{};     ///< Summed over the pulls so far.
  std::optional<double> max_cost{}; ///< This and the deadline are the limits in force.
  std::optional<double> deadline_seconds{};
};

/// A scenario's keys, and then how to run it. docs/scenario.md describes each.
struct options {
  std::optional<std::size_t> top{};
  std::optional<std::size_t> select{};
  std::optional<std::size_t> correlated{};
  topcut::goal goal = goal::maximize;
  std::optional<double> confidence{};
  double tolerance = 0;
  bool relative_tolerance = false; ///< The tolerance is a ratio less one: 0.02 is 2%.
  std::optional<pull_count> budget{};
  std::optional<pull_count> time{};
  std::optional<std::size_t> rounds{};
  std::optional<std::size_t> agents{};
  std::optional<std::uint64_t> seed{};
  protocol_choice protocol{};
  std::optional<topcut::rewards> rewards{};
  std::optional<bool> paired{};
  bool best_effort = false;
  topcut::claim claim = claim::automatic;
  topcut::average average = average::arithmetic;
  std::optional<double> max_cost{};         ///< The most that the pulls' costs may add up to.
  std::optional<double> deadline_seconds{}; ///< The most elapsed time.
  std::vector<std::string> reuse{};         ///< Run files whose pulls are not made again.
  bool force_reuse = false; ///< Reuses pulls even if the command has changed, or they are timings.

  // Nothing below changes the result.

  /// Local slots. The default is 1 for functions and timings, and otherwise the usable cores.
  std::optional<std::size_t> jobs{};
  std::string store{}; ///< A run file to create. Empty is none.
  std::optional<listening> listen{};
  std::shared_ptr<const catalogue> protocols{}; ///< Null is the built-in catalogue.
  std::stop_token stop{};                       ///< Ends the run with its standing so far.
  // Callbacks are called on the thread that waits for the run.
  std::function<void(const progress&)> on_round{}; ///< After each round.
  std::function<void(const progress&)> on_tick{};  ///< About ten times a second.
  std::function<void(const std::string&)>
      on_notice{}; ///< A sentence for the user, such as that a worker left.
};

} // namespace topcut
