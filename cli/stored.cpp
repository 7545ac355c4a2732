// The subcommands on a run file: resume, show, ask and tell.

#include "cli/commands.hpp"
#include "cli/console.hpp"

#include <fmt/core.h>

namespace topcut::cli {

int resume_command(const stored_arguments& given) {
  given.out.check({given.file, given.placement.cluster.key_file});
  options controls;
  given.placement.apply(controls);
  return watch(controls, given.file, given.out, [&] { return resume(given.file, given.changes, controls); });
}

int show_command(const stored_arguments& given) {
  given.out.check({given.file});
  if (given.pulls) {
    print_csv([&](std::ostream& out) { write_pulls(out, given.file); });
    return exit_done;
  }
  const result standing = show(given.file);
  given.out.deliver(standing);
  if (standing.status == status::waiting)
    advise(standing, given.file);
  return exit_done;
}

int ask_command(const stored_arguments& given) {
  std::size_t requests = 0;
  print_csv([&](std::ostream& out) { requests = write_plan(out, given.file); });
  if (requests == 0)
    say(fmt::format("The run has ended, so there is nothing to measure. See `{}`.",
                    line_to_type("show", given.file)));
  return exit_done;
}

int tell_command(const stored_arguments& given) {
  given.out.check({given.file, given.sheet});
  manual_run run(given.file);
  const std::size_t rounds_before = run.standing().rounds;
  const std::size_t stored = run.tell_file(given.sheet, given.replace);
  const result standing = run.standing();
  say(fmt::format("Stored {} new value{}.", with_commas(stored), stored == 1 ? "" : "s"));
  given.out.deliver(standing);
  if (standing.status == status::waiting && given.replace && stored > 0)
    say("A correction can change what the open round needs, so take a new sheet.");
  if (standing.status == status::waiting && standing.rounds == rounds_before)
    say(fmt::format("Round {} still needs {} more. `{}` lists them.", standing.rounds + 1,
                    with_commas(run.ask().size()), line_to_type("ask", given.file)));
  else
    advise(standing, given.file);
  return exit_code(standing);
}

} // namespace topcut::cli
