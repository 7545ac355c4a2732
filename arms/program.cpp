#include "arms/program.hpp"

#include "arms/command_line.hpp"
#include "arms/server_format.hpp"
#include "arms/value_reader.hpp"
#include "stats/numbers.hpp"
#include "text/reading.hpp"

#include <topcut/error.hpp>
#include <topcut/limits.hpp>

#include <fmt/core.h>

#include <filesystem>
#include <set>

namespace topcut {
namespace {

bool is_missing(double value) {
  return std::isnan(value);
}

void check_field_names(const arms& candidates) {
  std::vector<std::string> taken{"arm", "seed"};
  if (candidates.items)
    taken.emplace_back("item");
  for (const roster* rows : {candidates.roster.get(), candidates.items.get()})
    for (std::size_t field = 0; rows != nullptr && field < rows->fields.size(); ++field) {
      const std::string& name = rows->fields[field];
      if (std::ranges::any_of(taken, [&](const std::string& other) { return same_word(name, other); }))
        throw error(
            rows == candidates.roster.get() ? "arms" : "items",
            fmt::format("The program would be given two things named `{}`. Rename that field.", name));
      taken.push_back(name);
    }
}

std::string why_not_runnable(const std::string& name, const std::string& folder) {
  if (const std::size_t space = name.find(' ');
      space != std::string::npos && can_run(name.substr(0, space), folder))
    return fmt::format(
        "There is no program `{}`, as a placeholder stays one word. To run whole command lines, "
        "use: sh -c {{arm}}",
        name);
  if (name.find('/') == std::string::npos)
    return fmt::format(
        "The program `{0}` is not on PATH. Install it, or give its path, such as ./{0} for one in {1}.", name,
        folder);
  return fmt::format("`{}` is no executable file, seen from {}. Check its path, and run `chmod +x` on it.",
                     name, folder);
}

} // namespace

void check_program(const program_source& program, const arms& candidates) {
  if (program.words.empty())
    throw error("pull", "The command is empty. Name a program.");
  if (program.timeout_seconds && !(*program.timeout_seconds > 0))
    throw error("timeout",
                fmt::format("`timeout` is {}. Give a number of seconds above 0.", *program.timeout_seconds));
  if (program.retries > limits::repeats)
    throw error("retries",
                fmt::format("`retries` is {}. Choose {} or fewer.", program.retries, limits::repeats));
  check_field_names(candidates);
  if (program.server) {
    if (program.value != value_form::last_line)
      throw error("value", "A server replies with numbers, so `value` serves only a `command`. Remove it.");
    return;
  }
  command_line(program.words, candidates).check_use();
  make_value_reader(program);
}

void check_installed(const program_source& program, const arms& candidates) {
  std::set<std::string> names{program.words.at(0)};
  if (!program.server && names.begin()->find('{') != std::string::npos) {
    const command_line first_word({program.words[0]}, candidates);
    names.clear();
    for (std::size_t arm = 0; arm < candidates.size(); ++arm)
      names.insert(first_word.fill({.arm = arm})[0]);
  }
  const auto folder =
      std::filesystem::absolute(program.folder.empty() ? "." : program.folder).lexically_normal();
  if (std::error_code unknown; !std::filesystem::is_directory(folder, unknown))
    throw error("pull", fmt::format("The program starts in {}, but there is no such folder. If it has moved, "
                                    "resume with `--folder`.",
                                    folder.string()));
  for (const std::string& name : names)
    if (!can_run(name, folder))
      throw error("pull", why_not_runnable(name, folder));
}

std::string shell_line_for(const program_source& program, const arms& candidates,
                           std::span<const pull> pulls) {
  if (!program.server)
    return shell_line(command_line(program.words, candidates).fill(pulls.front()));
  const std::string request(trimmed(request_writer(candidates).write(pulls)));
  return shell_line(std::array<std::string, 3>{"printf", "%s\\n", request}) + " | " +
         shell_line(program.words);
}

void program_sampler::sample(std::span<const pull> pulls, std::span<double> values, std::size_t width) {
  const std::size_t unit = program_.server ? width : 1;
  std::optional<mishap> together;
  if (program_.server && pulls.size() > unit) {
    together = attempt(pulls, values);
    // A request that broke does not show which pull is at fault, so it counts as a try of none.
    if (together && !together->answered)
      together.reset();
  }
  for (std::size_t first = 0; first < pulls.size(); first += unit)
    if (const auto own = values.subspan(first, unit); std::ranges::any_of(own, is_missing))
      settle(pulls.subspan(first, unit), own, together);
}

void program_sampler::settle(std::span<const pull> pulls, std::span<double> values,
                             std::optional<mishap> first_try) {
  auto last = first_try ? std::move(first_try) : attempt(pulls, values);
  for (std::size_t tries = 1; last && tries <= program_.retries; ++tries) {
    sleep_unless_stopped(std::min(10.0, 0.05 * std::pow(2, real(tries))), stop_);
    last = attempt(pulls, values);
  }
  if (last && !program_.on_failure)
    give_up(pulls, values, *last);
}

void program_sampler::give_up(std::span<const pull> pulls, std::span<const double> values,
                              const mishap& last) {
  const pull& failed =
      pulls[static_cast<std::size_t>(std::ranges::find_if(values, is_missing) - values.begin())];
  std::string message = fmt::format(
      "The pull of arm {} (seed {}{}) failed{}: the program {}.\n", candidates_.roster->names[failed.arm],
      failed.seed, candidates_.items ? ", item " + candidates_.items->names[failed.item] : "",
      program_.retries > 0 ? fmt::format(" {} times", program_.retries + 1) : "", last.cause);
  if (const auto errors = trimmed(last.errors); !errors.empty())
    message += fmt::format("Its standard error ended with:\n{}\n", errors);
  const std::string change_folder =
      program_.folder.empty() ? "" : shell_line(std::array<std::string, 2>{"cd", program_.folder}) + " && ";
  throw run_error(
      fmt::format("{}To repeat it: {}{}\nTo ride out such failures, set `retries` or `on_failure`.", message,
                  change_folder, shell_line_for(program_, candidates_, pulls)));
}

program_sampler::mishap program_sampler::explain(child::event ending, const child& process) const {
  if (ending == child::event::timeout)
    return {fmt::format("passed its `timeout` of {} s and was killed", program_.timeout_seconds.value_or(0)),
            process.errors()};
  if (ending == child::event::flood)
    return {fmt::format("printed more than the limit of {} MB and was killed", limits::output_bytes >> 20U),
            process.errors()};
  return {process.failure().value_or("exited with status 0 and no reply"), process.errors()};
}

} // namespace topcut
