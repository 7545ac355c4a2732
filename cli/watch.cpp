// What `run`, `resume` and `study` share: where they pull, and what the user sees meanwhile.

#include "cli/commands.hpp"
#include "cli/console.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace topcut::cli {
namespace {

constexpr double patience_seconds = 20;

std::string progress_line(const progress& now) {
  const auto rate = static_cast<double>(now.pulls) / now.seconds;
  return fmt::format("round {}, {} arms open, {} pulls, {} a second", now.rounds + 1, with_commas(now.open),
                     with_commas(now.pulls),
                     rate < 100 ? fmt::format("{:.2g}", rate) : with_commas(static_cast<pull_count>(rate)));
}

} // namespace

void placement::apply(options& controls) const {
  controls.jobs = jobs;
  if (!cluster.address.empty())
    controls.listen = cluster;
  controls.stop = interruption();
  controls.on_notice = say;
}

std::vector<std::string> scenario_arguments::inputs(const scenario& loaded) const {
  auto files = loaded.files;
  files.insert(files.end(), {loaded.options.store, place.cluster.key_file});
  return files;
}

void advise(const result& found, const std::string& file) {
  if (found.status == status::waiting)
    say(fmt::format("Round {} is open. To play it:\n"
                    "  {} > plan.csv\n"
                    "  (measure in that order, and fill in the empty columns)\n"
                    "  {} plan.csv",
                    found.rounds + 1, line_to_type("ask", file), line_to_type("tell", file)));
  else if (found.status == status::interrupted)
    say("To go on: " + line_to_type("resume", file));
  else if (found.fell_short() && !found.intervals_approximate) // With no model, more pulls prove no more.
    say(fmt::format("To go on with more pulls: {} --budget N", line_to_type("resume", file)));
}

int watch(options& controls, const std::string& file, const destinations& out,
          const std::function<result()>& play) {
  controls.on_tick = [local = !controls.listen](const progress& now) {
    if (now.pulls == 0 && now.seconds > patience_seconds && local)
      say_once("No pull has finished yet. If the program is a server, check that it flushes each reply.");
    show_progress(progress_line(now));
  };
  controls.on_round = [](const progress& now) {
    for (const std::string& note : now.notes)
      say_once(note);
  };
  result found;
  try {
    found = play();
  } catch (const run_error& failure) {
    if (file.empty() || !std::filesystem::exists(file))
      throw;
    throw run_error(fmt::format("{}\nThe finished pulls are stored. To go on: {}", failure.what(),
                                line_to_type("resume", file)));
  }
  out.deliver(found);
  if (!file.empty())
    advise(found, file);
  return found.status == status::interrupted ? exit_interrupted : exit_code(found);
}

} // namespace topcut::cli
