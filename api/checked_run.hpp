#pragma once

// A run that is ready to be played, whether it is new or stored.

#include "store/run_file.hpp"

namespace topcut {

struct checked_run {
  run_setup setup{};
  stored_run stored{};            ///< Its pulls, requests and result. The scenario is in `setup`.
  std::optional<run_file> file{}; ///< That of a stored run, if it may be written to.
};

/// Checks a new run, and gives it the pulls that it may `reuse`. It creates no file.
checked_run check_new(arms candidates, options options);

/// Checks a stored scenario again, to be run with those of `controls` that are no scenario keys.
run_setup check_stored(const stored_run& stored, const options& controls);

/// Creates the file that a new run's options name.
run_file create_file(const run_setup& setup, keyed_pulls reused);

} // namespace topcut
