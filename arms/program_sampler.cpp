#include "arms/program_sampler.hpp"

#include "arms/arm_setups.hpp"
#include "arms/program.hpp"

#include <topcut/limits.hpp>

#include <fmt/core.h>

#include <array>

namespace topcut {

program_sampler::program_sampler(const program_source& program, const arms& candidates, std::stop_token stop,
                                 slot_context slot)
    : retrying_sampler({program.retries, program.on_failure}, candidates, std::move(stop)), program_(program),
      slot_(std::move(slot)), setup_(program.setup, candidates, "setup"),
      prepare_(program.prepare, candidates, "prepare") {}

std::optional<attempt_failure> program_sampler::get_ready(std::span<const pull> pulls) {
  std::optional<attempt_failure> failure;
  for (std::size_t i = 0; !program_.setup.empty() && i < pulls.size() && !failure; ++i)
    slot_.setups->run_once(pulls[i].arm, stop_, [&] {
      failure = run_step("setup", setup_, pulls[i]);
      return !failure;
    });
  for (std::size_t i = 0; !program_.prepare.empty() && i < pulls.size() && !failure; ++i)
    failure = run_step("prepare", prepare_, pulls[i]);
  return failure;
}

std::optional<attempt_failure> program_sampler::run_step(const char* key, const command_line& line,
                                                         const pull& which) {
  child process({launch_of(line.fill(which, slot_.number))}, stop_);
  process.finish({}, std::nullopt);
  if (exit_code_in(process.ending()) == 0)
    return std::nullopt;
  return attempt_failure{fmt::format("its `{}` {}", key, describe_ending(process.ending())),
                         process.last_words()};
}

launch program_sampler::launch_of(std::vector<std::string> words) const {
  return {std::move(words), program_.folder, slot_.number};
}

attempt_failure program_sampler::explain(child::event event, const child& process) const {
  const auto because = [&](const std::string& what) {
    return attempt_failure{"the program " + what, process.last_words()};
  };
  if (event == child::event::timeout)
    return because(
        fmt::format("passed its `timeout` of {} s and was killed", program_.timeout_seconds.value_or(0)));
  if (event == child::event::too_much_output)
    return because(
        fmt::format("printed more than the limit of {} MiB and was killed", limits::output_bytes >> 20U));
  if (event == child::event::closed_output)
    return because("closed its standard output and was killed");
  return because(describe_ending(process.ending()) + (program_.server ? " and gave no reply" : ""));
}

std::string program_sampler::how_to_repeat(std::span<const pull> pulls) const {
  const std::string change_folder =
      program_.folder.empty() ? "" : shell_line(std::array<std::string, 2>{"cd", program_.folder}) + " && ";
  return fmt::format("To repeat it: {}{}\n", change_folder,
                     shell_line_for(program_, candidates_, pulls, slot_.number));
}

} // namespace topcut
