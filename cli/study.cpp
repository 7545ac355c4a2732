#include "cli/commands.hpp"
#include "cli/console.hpp"

#include <fmt/core.h>

namespace topcut::cli {
namespace {

void show_bar(const study_progress& now) {
  constexpr std::size_t width = 24;
  const double share = now.cells_done / static_cast<double>(now.cells);
  show_progress(fmt::format("[{:<{}}] {:3.0f}%, cell {} of {}, {} trials, {:.0f} s",
                            std::string(static_cast<std::size_t>(share * width), '#'), width, 100 * share,
                            std::min(now.cells, static_cast<std::size_t>(now.cells_done) + 1), now.cells,
                            with_commas(now.trials_done), now.seconds));
}

} // namespace

int study_command(const study_arguments& given) {
  scenario loaded = given.load();
  const destinations out = given.destinations_for(loaded);
  loaded.study.trials = given.trials.value_or(loaded.study.trials);
  if (given.success)
    loaded.study.success = given.success;
  try {
    const study_result cells = study(loaded, show_bar);
    out.deliver(cells);
    return cells.interrupted ? exit_interrupted : exit_done;
  } catch (const study_error& failure) {
    out.deliver(failure.finished());
    throw;
  }
}

} // namespace topcut::cli
