#include "api/checked_run.hpp"
#include "api/execute_run.hpp"
#include "api/located.hpp"
#include "api/replay.hpp"
#include "engine/claim.hpp"
#include "stats/numbers.hpp"

#include <topcut/run.hpp>

namespace topcut {
namespace {

constexpr std::size_t shown_pulls = 5;

void bound_pulls(const run_setup& setup, preview& out) {
  const problem& problem = setup.problem;
  const pull_range own = setup.protocol.pull_bounds ? setup.protocol.pull_bounds(problem) : pull_range{};
  const auto grid =
      problem.items
          ? std::optional(*problem.items * problem.arms + (problem.repeats_cells ? repeat_check::most : 0))
          : std::nullopt;
  out.least_pulls = std::max(own.least, out.first_round_pulls);
  for (const auto& bound : {own.most, problem.budget, problem.safety_cap, grid})
    if (bound && *bound < most_pulls)
      out.most_pulls = std::min(*bound, out.most_pulls.value_or(*bound));
}

preview preview_of(const run_setup& setup) {
  const problem& problem = setup.problem;
  preview out{.protocol = setup.protocol.name,
              .summary = setup.protocol.summary,
              .arms = problem.arms,
              .items = problem.items,
              .paired = problem.paired,
              .agents = problem.agents,
              .assumes = assumption(setup, problem.population, problem.relative.has_value())};
  out.max_cost = setup.options.max_cost;
  out.deadline_seconds = setup.options.deadline_seconds;
  if (!setup.source().manual)
    out.slots = local_slots(setup.arms, setup.options);
  if (!setup.options.store.empty())
    run_file::check_free(setup.options.store);
  run_state run(setup);
  const plan* jobs = run.next();
  out.notes = run.current().notes;
  if (jobs == nullptr) {
    out.most_pulls = 0;
    return out;
  }
  out.first_round_pulls = jobs->cost();
  bound_pulls(setup, out);
  if (setup.source().program)
    for (const pull& each : first_pulls(setup, *jobs, shown_pulls))
      out.first_pulls.push_back(shell_line_for(setup.arms, each).value());
  return out;
}

} // namespace

preview dry_run(scenario loaded) {
  return located(loaded, [&] { return preview_of(check_new(std::move(loaded.arms), loaded.options).setup); });
}

} // namespace topcut
