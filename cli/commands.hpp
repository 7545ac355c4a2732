#pragma once

// Each subcommand takes its parsed arguments and returns the exit code. Only arguments.cpp knows how they are
// parsed.

#include "cli/output.hpp"

#include <topcut/topcut.hpp>

namespace topcut::cli {

/// Where the pulls are made.
struct placement {
  std::optional<std::size_t> jobs;
  listening cluster;

  /// Sets the options that are no scenario keys, with a stop on Ctrl-C and notices on standard error.
  void apply(options& controls) const;
};

struct scenario_arguments {
  std::string file;
  key_values flags;
  cli::placement placement;
  destinations out;

  /// Reads the scenario, says what was read of its tables, and applies the placement.
  scenario load() const;

  /// Where its result goes. Throws `error` if that would overwrite a file that the command uses.
  destinations destinations_for(const scenario& loaded) const;
};

struct run_arguments : scenario_arguments {
  bool dry_run = false;
  std::string store;
  bool no_store = false;
};

struct study_arguments : scenario_arguments {
  std::optional<std::size_t> trials;
  std::optional<double> success;
};

struct stored_arguments {
  std::string file;
  destinations out;
  cli::placement placement; ///< resume
  amendments changes;       ///< resume
  bool pulls = false;       ///< show
  std::string sheet;        ///< tell
  bool replace = false;     ///< tell
};

int run_command(const run_arguments& given);
int study_command(const study_arguments& given);
int resume_command(const stored_arguments& given);
int show_command(const stored_arguments& given);
int ask_command(const stored_arguments& given);
int tell_command(const stored_arguments& given);
int worker_command(worker_options controls);

/// Plays a run with a progress line, prints its result, and says how to go on from the run file, if it has
/// one.
int watch(options& controls, const std::string& file, const destinations& out,
          const std::function<result()>& play);

/// Says what to type next for a stored run that is not at its end.
void advise(const result& ending, const std::string& file);

} // namespace topcut::cli
