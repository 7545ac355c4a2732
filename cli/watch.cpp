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
  std::string line = fmt::format("round {}, {} arms open, {} pulls", now.rounds + 1, with_commas(now.open),
                                 with_commas(now.pulls));
  if (now.cost || now.max_cost)
    line += fmt::format(", cost {:.6g}", now.cost.value_or(0));
  if (now.max_cost)
    line += fmt::format(" of {:.6g}", *now.max_cost);
  if (now.deadline_seconds)
    line += fmt::format(", {:.0f} of {:.0f} s", now.seconds, *now.deadline_seconds);
  return line + fmt::format(", {} pulls a second", rate < 100 ? fmt::format("{:.2g}", rate)
                                                              : with_commas(static_cast<pull_count>(rate)));
}

/// The flags that raise those limits that a stored run has.
std::string raising_flags(const std::string& file) {
  const options keys = stored_options(file);
  std::string flags =
      keys.budget || keys.time || !(keys.max_cost || keys.deadline_seconds) ? " --budget N" : "";
  flags += keys.max_cost ? " --max-cost N" : "";
  flags += keys.deadline_seconds ? " --deadline TIME" : "";
  return flags.substr(1);
}

} // namespace

void placement::apply(options& controls) const {
  controls.jobs = jobs;
  if (!cluster.address.empty())
    controls.listen = cluster;
  controls.stop = interruption();
  controls.on_notice = say;
}

scenario scenario_arguments::load() const {
  scenario loaded = load_scenario(file, flags);
  for (const std::string& sentence : loaded.tables_read)
    say(sentence);
  placement.apply(loaded.options);
  return loaded;
}

destinations scenario_arguments::destinations_for(const scenario& loaded) const {
  auto inputs = loaded.files;
  inputs.insert(inputs.end(), {loaded.options.store, placement.cluster.key_file});
  out.check(inputs);
  destinations checked = out;
  checked.subject = is_paid(loaded.arms.source) || loaded.files.empty() ? file : loaded.files.back();
  return checked;
}

void advise(const result& ending, const std::string& file) {
  if (ending.status == status::waiting)
    say(fmt::format("Round {} is open. To play it:\n"
                    "  {} > plan.csv\n"
                    "  (measure in that order, and fill in the empty columns)\n"
                    "  {} plan.csv",
                    ending.rounds + 1, line_to_type("ask", file), line_to_type("tell", file)));
  else if (ending.status == status::interrupted)
    say("To go on: " + line_to_type("resume", file));
  else if (ending.fell_short() && !ending.intervals_approximate) // With no model, more pulls prove no more.
    say(fmt::format("To go on with more pulls: {} {}", line_to_type("resume", file), raising_flags(file)));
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
  result ending;
  try {
    ending = play();
  } catch (const run_error& failure) {
    if (file.empty() || !std::filesystem::exists(file))
      throw;
    throw run_error(
        fmt::format("{}\nTo go on from the stored pulls: {}", failure.what(), line_to_type("resume", file)));
  }
  out.deliver(ending);
  if (!file.empty())
    advise(ending, file);
  return ending.status == status::interrupted ? exit_interrupted : exit_code(ending);
}

} // namespace topcut::cli
