#include "cli/commands.hpp"
#include "cli/console.hpp"

#include <fmt/chrono.h>

#include <filesystem>
#include <iostream>

#include <unistd.h>

namespace topcut::cli {
namespace {

constexpr const char* runs_folder = "topcut-runs";

/// A new name each time, as the user's program may have changed since an earlier run.
std::string fresh_run_file(const std::string& scenario_file) {
  const std::string stem =
      scenario_file.empty() ? "run" : std::filesystem::path(scenario_file).stem().string();
  return fmt::format("{}/{}-{:%Y%m%d-%H%M%S}-{}.db", runs_folder, stem, fmt::localtime(std::time(nullptr)),
                     getpid());
}

int dry_run_command(scenario loaded, bool json) {
  const preview plan = dry_run(std::move(loaded));
  for (const std::string& note : plan.notes)
    say(note);
  json ? write_json(std::cout, plan) : write_table(std::cout, plan);
  flush_output();
  return exit_done;
}

} // namespace

int run_command(const run_arguments& given) {
  scenario loaded = given.load();
  options& controls = loaded.options;
  const bool needs_name = given.store.empty() && !given.no_store && is_paid(loaded.arms.source);
  controls.store = needs_name ? fresh_run_file(given.file) : given.store;
  const destinations out = given.destinations_for(loaded);
  if (given.dry_run)
    return dry_run_command(std::move(loaded), given.out.json);
  const std::string file = controls.store;
  const bool had_folder = access(runs_folder, F_OK) == 0;
  try {
    return watch(controls, file, out, [&] { return run(std::move(loaded)); });
  } catch (const error&) {
    if (!had_folder)
      rmdir(runs_folder); // It stays if the run has left a file in it.
    throw;
  }
}

} // namespace topcut::cli
