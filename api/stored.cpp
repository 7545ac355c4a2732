#include "api/execute_run.hpp"
#include "api/manual_rounds.hpp"
#include "api/replay.hpp"
#include "arms/command_line.hpp"
#include "engine/agent_work.hpp"
#include "stats/numbers.hpp"
#include "store/recorder.hpp"

#include <topcut/error.hpp>
#include <topcut/report.hpp>

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace topcut {
namespace {

/// Changes those settings that a source has, and refuses the others.
template <class Source>
void amend(Source& values, const amendments& changes) {
  if constexpr (requires { values.function; })
    values.function = changes.function;
  if constexpr (requires { values.folder; }) {
    values.folder = changes.folder.value_or(values.folder);
    values.timeout_seconds = changes.timeout_seconds ? changes.timeout_seconds : values.timeout_seconds;
  } else if (changes.folder || changes.timeout_seconds) {
    throw error("This run has no command or server, so it has no folder or timeout.");
  }
  if constexpr (requires { values.retries; }) {
    if (changes.on_failure && values.on_failure && changes.on_failure != values.on_failure)
      throw error(
          fmt::format("This run's `on_failure` is {}, and cannot change, as its rounds may rest on it.",
                      *values.on_failure));
    values.retries = changes.retries.value_or(values.retries);
    values.on_failure = changes.on_failure ? changes.on_failure : values.on_failure;
  } else if (changes.retries || changes.on_failure) {
    throw error("This run has no command or server, so it has no retries or failures.");
  }
}

/// Sets a limit to the one that is `wanted`, if any, and says whether that is higher.
template <class Number>
bool raise_limit(const char* name, std::optional<Number>& limit, std::optional<Number> wanted) {
  if (!wanted)
    return false;
  if (!limit)
    throw error(fmt::format("This run has no {}, so there is none to raise. Resume it without one.", name));
  if (!(*wanted >= *limit && *wanted <= static_cast<Number>(most_pulls)))
    throw error(fmt::format("The {} is {}, but it may only go up from {}, and to at most 2^53.", name,
                            *wanted, *limit));
  return std::exchange(limit, wanted) < wanted;
}

/// The limits after these changes, if any has gone up.
std::optional<raised_limits> raise_of(const stored_run& stored, const amendments& changes,
                                      const options& controls) {
  const run_setup setup = check_stored(stored, controls);
  auto budget = setup.problem.safety_cap ? setup.problem.safety_cap : setup.problem.last_budget();
  if (budget == most_pulls)
    budget.reset();
  raised_limits limits = stored.raises.empty()
                             ? raised_limits{0, stored.options.max_cost, stored.options.deadline_seconds}
                             : stored.raises.back();
  const bool more_pulls = raise_limit("budget", budget, changes.budget);
  const bool more_cost = raise_limit("`max_cost`", limits.max_cost, changes.max_cost);
  const bool more_time =
      raise_limit("deadline in seconds", limits.deadline_seconds, changes.deadline_seconds);
  if (!more_pulls && !more_cost && !more_time)
    return std::nullopt;
  if (more_pulls && !setup.protocol.takes_raised_budget)
    throw error(
        fmt::format("`{}` lays out all of its rounds from its first budget, so that cannot be raised. "
                    "Start a new run.",
                    setup.protocol.name));
  limits.budget = budget.value_or(most_pulls);
  return limits;
}

} // namespace

std::string line_to_type(const std::string& subcommand, const std::string& file) {
  return shell_line(
      std::array<std::string, 3>{"topcut", subcommand, file.starts_with('-') ? "./" + file : file});
}

result resume(const std::string& file, const amendments& changes, const options& controls) {
  auto [opened, stored] = run_file::open(file);
  const bool may_raise = changes.budget || changes.max_cost || changes.deadline_seconds;
  if (stored.result && (!may_raise || stored.result->status != status::uncertified))
    return std::move(*stored.result);

  std::visit([&](auto& values) { amend(values, changes); }, stored.arms.source);
  run_changes amended{.raise = may_raise ? raise_of(stored, changes, controls) : std::nullopt};
  if (stored.result && !amended.raise)
    return std::move(*stored.result);
  if (amended.raise)
    stored.raises.push_back(*amended.raise);
  amended.reopens = std::exchange(stored.result, std::nullopt).has_value();
  if (changes.folder || changes.timeout_seconds || changes.retries || changes.on_failure)
    amended.source = stored.arms.source;
  run_setup setup = check_stored(stored, controls);
  const bool manual = setup.source().manual;
  if (!manual)
    local_slots(setup.arms, controls); // A run that cannot go on leaves its file as it was.
  write_patiently(opened, amended, controls.stop, controls.on_notice);
  checked_run run{std::move(setup), std::move(stored), std::move(opened)};
  if (!manual)
    return execute_run(nullptr, std::move(run));
  manual_rounds rounds(std::move(run));
  rounds.save();
  return rounds.standing();
}

arms stored_arms(const std::string& file) {
  return read_run(file).arms;
}

options stored_options(const std::string& file) {
  return read_run(file).options;
}

result show(const std::string& file, std::shared_ptr<const catalogue> protocols) {
  stored_run stored = read_run(file);
  if (stored.result)
    return std::move(*stored.result);
  run_setup setup = check_stored(stored, {.protocols = std::move(protocols)});
  if (setup.source().manual)
    return manual_rounds({std::move(setup), std::move(stored)}).standing();

  const pull_count stored_pulls = stored.pulls.seeds.size();
  run_state run(setup, pull_index(std::move(stored.pulls.log)));
  if (play_to_end(run, [&](const plan& jobs) { return replay_round(setup, jobs, run.known()); }))
    return run.result();
  result so_far = run.result(status::interrupted);
  so_far.notes.push_back(fmt::format(
      "The run is going on, or was stopped. {} pulls after its {} whole rounds are stored too.",
      with_commas(stored_pulls - std::min(stored_pulls, so_far.pulls - so_far.reused)), so_far.rounds));
  return so_far;
}

} // namespace topcut
