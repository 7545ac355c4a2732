#include "cli/commands.hpp"
#include "cli/console.hpp"

namespace topcut::cli {

int worker_command(worker_options controls) {
  controls.stop = interruption();
  controls.on_notice = say;
  serve(controls);
  return controls.stop.stop_requested() ? exit_interrupted : exit_done;
}

} // namespace topcut::cli
