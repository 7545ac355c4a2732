#pragma once

// What the rest of the program may know of a source of pulls.

#include <topcut/arms.hpp>
#include <topcut/rewards.hpp>

#include <optional>
#include <string>
#include <vector>

namespace topcut {

struct source_traits {
  const char* pull_is = "one simulated value"; ///< Ends the sentence "A pull is".

  bool paid = false;      ///< A program, a person or a function gives the values, so each pull has a price.
  bool program = false;   ///< A command or a server gives them.
  bool function = false;  ///< A function of the application's gives them.
  bool resampled = false; ///< The values are drawn again from recorded ones.
  bool manual = false;    ///< The values come in through `ask` and `tell`.
  bool totals = false;    ///< A person gives each round's sums, and not its values.
  bool timed = false;     ///< The values are timings.
  bool ignores_seed = false;  ///< The values are measured in real time, so pairing is the default.
  bool short_seeds = false;   ///< Seeds are below 2^31, for programs and people.
  bool one_slot = false;      ///< Pulls at the same time could disturb each other.
  bool unbounded = false;     ///< The values are known to have no range.
  bool unit_variance = false; ///< Joint pulls are known to have mean 0 and variance 1.
  std::optional<double> on_failure{};
  const table_source* table = nullptr;               ///< Set if each cell has one recorded value.
  const std::vector<double>* correlations = nullptr; ///< Set if their true matrix is given.
};

source_traits traits_of(const source& values);

/// Throws `error` unless the source has what each arm and item needs.
void check_source(const arms& candidates);

/// The lists of all values that a source can give, if they are known.
const std::vector<std::vector<double>>* possible_values(const source& values);

/// The model that a source's values are known to follow.
std::optional<rewards> implied_rewards(const source& values);

/// A line for a shell that makes this pull, if a program makes the pulls.
std::optional<std::string> shell_line_for(const arms& candidates, const pull& which);

} // namespace topcut
