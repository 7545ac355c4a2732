#include "api/checked_run.hpp"

#include "api/reuse.hpp"
#include "engine/check.hpp"
#include "stats/numbers.hpp"

namespace topcut {
namespace {

void give_reused(run_setup& setup, const stored_run& stored) {
  setup.rules.seed_offset = stored.numbering.seed_offset;
  setup.reused = pull_index(stored.reused.log);
  // An agent that chooses its own pulls leaves gaps in their numbers, and would pass over those that are
  // there.
  if (!setup.reused.empty())
    setup.problem.local_steps = false;
}

} // namespace

checked_run check_new(arms candidates, options options) {
  const earlier_runs earlier(candidates, options);
  earlier.line_up(candidates, options);
  checked_run run{check(std::move(candidates), std::move(options))};
  earlier.copy_pulls(run.setup, run.stored);
  give_reused(run.setup, run.stored);
  return run;
}

run_setup check_stored(const stored_run& stored, const options& controls) {
  options options = stored.options;
  options.jobs = controls.jobs;
  options.listen = controls.listen;
  options.protocols = controls.protocols;
  options.stop = controls.stop;
  options.on_round = controls.on_round;
  options.on_tick = controls.on_tick;
  options.on_notice = controls.on_notice;
  std::vector<pull_count> budgets;
  std::vector<spending> limits;
  for (const raised_limits& raise : stored.raises) {
    budgets.push_back(raise.budget);
    if (raise.max_cost || raise.deadline_seconds)
      limits.push_back({raise.max_cost.value_or(infinity), raise.deadline_seconds.value_or(infinity)});
  }
  run_setup setup = check(stored.arms, std::move(options), std::move(budgets), limits);
  setup.round_times = stored.round_times;
  give_reused(setup, stored);
  return setup;
}

run_file create_file(const run_setup& setup, keyed_pulls reused) {
  run_file::check_free(setup.options.store);
  return run_file::create(setup.options.store, {.arms = setup.arms,
                                                .options = setup.options,
                                                .numbering = {.seed_offset = setup.rules.seed_offset},
                                                .reused = std::move(reused)});
}

} // namespace topcut
