#pragma once

#include <topcut/arms.hpp>
#include <topcut/error.hpp>
#include <topcut/options.hpp>

namespace topcut {

/// Keys with their values as text, in order.
using key_values = std::vector<std::pair<std::string, std::string>>;

/// The `study` section of a scenario.
struct study_plan {
  std::size_t trials = 1000;
  /// Searches each cell for the smallest budget that is right in this share of trials.
  std::optional<double> success{};
  /// The arms' field that holds the true means, for a source that does not know them.
  std::string truth = "mean";
  /// Each swept key with its values in YAML. `protocol.beta` is a key within a map.
  std::vector<std::pair<std::string, std::vector<std::string>>> sweep{};
};

/// A scenario as it was read. Its keys are checked against each other when it is run.
struct scenario {
  topcut::arms arms{};
  topcut::options options{};
  study_plan study{};
  std::string file{};
  std::string text{}; ///< What the file held, so that `vary` reads the same again.
  key_values flags{};
  key_values settings{};                       ///< Those that `vary` has set.
  std::vector<std::string> files{};            ///< Its own file and those that it names.
  std::map<std::string, std::string> places{}; ///< Where each key was given: `race.yaml:4` or `--top`.
  std::vector<std::string> tables_read{}; ///< For each table, a sentence on which columns and rows were read.

  /// `failure` with the place of its key in front, if that is known.
  error locate(const error& failure) const;
};

/// Reads a YAML file, and the files that it names. `flags` override its keys as on the command line, and are
/// the whole scenario if `file` is empty. Without `pull`, the caller supplies `arms.source`.
scenario load_scenario(const std::string& file, const key_values& flags = {});

/// `base` read again with some keys set, in YAML and with paths as in its file. They override its flags too.
/// The study, the options that are no keys, and arms or a source that the caller supplied carry over.
scenario vary(const scenario& base, const key_values& settings);

/// The seconds in a text such as 90s, 10m or 2h. Throws `error` for any other.
double parse_duration(const std::string& text);

/// A key that is also a flag: one at the top level, or under `pull`.
struct scenario_key {
  std::string name{};
  std::string summary{};
  bool under_pull = false;
  bool is_switch = false; ///< It is true or false, so the flag may stand alone.
};

const std::vector<scenario_key>& scenario_keys();

} // namespace topcut
