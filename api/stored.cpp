#include "api/execute_run.hpp"
#include "api/manual_rounds.hpp"
#include "api/replay.hpp"
#include "arms/command_line.hpp"
#include "arms/pull_rules.hpp"
#include "arms/sampler.hpp"
#include "engine/run_state.hpp"
#include "stats/numbers.hpp"

#include <topcut/error.hpp>
#include <topcut/report.hpp>

#include <fmt/core.h>

namespace topcut {
namespace {

/// True if the program's settings have changed.
bool amend_source(source& values, const amendments& changes) {
  if (auto* function = std::get_if<function_source>(&values))
    function->function = changes.function;
  if (!changes.folder && !changes.timeout_seconds && !changes.retries && !changes.on_failure)
    return false;
  auto* program = std::get_if<program_source>(&values);
  if (program == nullptr)
    throw error("This run has no command or server, so it has no folder, timeout, retries or failures.");
  if (changes.on_failure && program->on_failure && changes.on_failure != program->on_failure)
    throw error(fmt::format("This run's `on_failure` is {}, and cannot change, as its rounds may rest on it.",
                            *program->on_failure));
  program->folder = changes.folder.value_or(program->folder);
  program->retries = changes.retries.value_or(program->retries);
  program->timeout_seconds = changes.timeout_seconds ? changes.timeout_seconds : program->timeout_seconds;
  program->on_failure = changes.on_failure ? changes.on_failure : program->on_failure;
  return true;
}

/// True if `budget` is above the one in force.
bool is_a_raise(const run_setup& setup, pull_count budget) {
  const problem& problem = setup.problem;
  const auto in_force = problem.safety_cap ? problem.safety_cap : problem.last_budget();
  if (!in_force)
    throw error("This run has no budget, and ends by itself. Resume it without one.");
  if (budget < *in_force || budget > most_pulls)
    throw error(fmt::format("The budget is {}, but it may only go up from {}, and to at most 2^53.", budget,
                            *in_force));
  if (budget > *in_force && !setup.protocol.takes_raised_budget)
    throw error(
        fmt::format("`{}` lays out all of its rounds from its first budget, so that cannot be raised. "
                    "Start a new run.",
                    setup.protocol.name));
  return budget > *in_force;
}

void write_totals(std::ostream& out, const stored_run& stored) {
  write_csv_row(out, std::vector<std::string>{"round", "arm", "pulls", "sum", "sd"});
  for (const told_total& each : stored.totals)
    write_csv_row(out, std::vector{std::to_string(each.round), stored.arms.roster->names[each.arm],
                                   std::to_string(each.pulls), fmt::format("{}", each.sum),
                                   each.sd ? fmt::format("{}", *each.sd) : ""});
}

} // namespace

std::string line_to_type(const std::string& subcommand, const std::string& file) {
  return shell_line(
      std::array<std::string, 3>{"topcut", subcommand, file.starts_with('-') ? "./" + file : file});
}

result resume(const std::string& file, const amendments& changes, const options& controls) {
  run_file opened(file, run_file::access::write);
  stored_run stored = opened.load();
  if (stored.result && (!changes.budget || stored.result->status != status::uncertified))
    return std::move(*stored.result);

  const bool source_changed = amend_source(stored.arms.source, changes);
  const bool raised = changes.budget && is_a_raise(check_stored(stored, controls), *changes.budget);
  if (stored.result && !raised)
    return std::move(*stored.result);
  if (raised)
    stored.raised_budgets.push_back(*changes.budget);
  run_setup setup = check_stored(stored, controls);
  const bool manual = setup.source().manual;
  if (!manual)
    local_slots(setup.arms, controls, 1); // A run that cannot go on leaves its file as it was.
  if (source_changed)
    opened.store_source(setup.arms.source);
  if (raised)
    opened.raise_budget(*changes.budget);
  if (!manual)
    return execute_run(nullptr, std::move(setup), std::move(opened), std::move(stored.pulls));
  stored.result.reset();
  return manual_rounds(std::move(setup), std::move(opened), std::move(stored)).standing();
}

result show(const std::string& file, std::shared_ptr<const catalogue> protocols) {
  stored_run stored = run_file(file, run_file::access::read).load();
  if (stored.result)
    return std::move(*stored.result);
  run_setup setup = check_stored(stored, {.protocols = std::move(protocols)});
  if (setup.source().manual)
    return manual_rounds(std::move(setup), std::nullopt, std::move(stored)).standing();

  const pull_index known(std::move(stored.pulls));
  run_state run(setup);
  while (const plan* jobs = run.next()) {
    auto round = replay_round(setup, *jobs, known.within(*jobs));
    if (!round) {
      result found = run.result(status::interrupted);
      found.notes.push_back(
          fmt::format("The run is going on, or was stopped. {} pulls of its round {} are stored too.",
                      with_commas(known.size() - found.pulls), found.rounds + 1));
      return found;
    }
    run.take(std::move(*round));
  }
  return run.result();
}

void write_pulls(std::ostream& out, const std::string& file) {
  stored_run stored = run_file(file, run_file::access::read).load();
  const arms& candidates = stored.arms;
  if (traits_of(candidates.source).totals) {
    write_totals(out, stored);
    return;
  }
  const auto* program = std::get_if<program_source>(&candidates.source);
  const double penalty = program != nullptr ? program->on_failure.value_or(not_a_number) : not_a_number;
  pull_maker maker;
  maker.follow(seeding_of(candidates, stored.options));
  std::vector<std::string> row{"arm", "number", "seed", "value", "failed"};
  if (candidates.items)
    row.insert(row.begin() + 1, "item");
  write_csv_row(out, row);
  pull_index(std::move(stored.pulls)).for_each([&](arm_index arm, pull_count number, double value) {
    pull which;
    maker.make(arm, number, {&which, 1});
    row = {candidates.roster->names[arm], std::to_string(number), std::to_string(which.seed),
           fmt::format("{}", std::isnan(value) ? penalty : value), std::isnan(value) ? "true" : "false"};
    if (candidates.items)
      row.insert(row.begin() + 1, candidates.items->names[which.item]);
    write_csv_row(out, row);
  });
}

} // namespace topcut
