#include "api/execute_run.hpp"

#include "api/manual_rounds.hpp"
#include "api/truth.hpp"
#include "arms/sampler.hpp"
#include "engine/check.hpp"
#include "store/recorder.hpp"

#include <topcut/error.hpp>
#include <topcut/report.hpp>

#include <fmt/core.h>

namespace topcut {
namespace {

void give_notice(const options& controls, const std::string& text) {
  if (controls.on_notice)
    controls.on_notice(text);
}

void announce_file(const options& controls) {
  give_notice(controls, fmt::format("The run is stored in {}.", controls.store));
}

void announce_cap(const options& controls, std::optional<pull_count> cap) {
  if (cap)
    give_notice(controls, fmt::format("This run has no budget, so it stops at a safety cap of {} pulls.",
                                      with_commas(*cap)));
}

void announce(const run_setup& setup, std::size_t slots) {
  announce_cap(setup.options, setup.problem.safety_cap);
  if (slots > setup.problem.agents && setup.source().paid)
    give_notice(
        setup.options,
        fmt::format("There are {} slots but only {} agents, so some slots stay idle. Raise `agents` to use "
                    "them all.",
                    slots, setup.problem.agents));
}

} // namespace

std::size_t local_slots(const arms& candidates, const options& controls, std::size_t tasks) {
  const std::size_t slots = slots_for(candidates.source, controls.jobs);
  if (slots > 0)
    check_pullable(candidates);
  else if (!controls.listen)
    throw error("jobs", "With `jobs` 0 only workers can pull, so the run must listen for them.");
  return std::min(slots, tasks);
}

result run_at(const hosting* place, arms candidates, const options& options,
              const std::stop_token& other_stop) {
  run_setup setup = check(std::move(candidates), options);
  if (!setup.source().manual)
    return execute_run(place, std::move(setup), std::nullopt, {}, other_stop);
  if (options.store.empty())
    throw error("pull", "A manual run waits for `tell` in its run file, so it cannot do without one.");
  const auto safety_cap = setup.problem.safety_cap;
  const manual_rounds rounds(std::move(setup));
  announce_file(options);
  announce_cap(options, safety_cap);
  return rounds.standing();
}

result execute_run(const hosting* place, run_setup setup, std::optional<run_file> file, pull_log stored,
                   const std::stop_token& other_stop) {
  options& controls = setup.options;
  const bool own_agents = brings_agents(place);
  const std::size_t slots = own_agents ? 0 : local_slots(setup.arms, controls, setup.problem.agents);
  const bool creates = !file && !controls.store.empty();
  if (creates) {
    // A run that its protocol refuses should leave no file behind.
    run_file::check_free(controls.store);
    run_state(setup).next();
  }
  setup.rules.record = (file || creates) && setup.source().paid;

  std::stop_source cancel;
  const auto stop = [&] { cancel.request_stop(); };
  const std::stop_callback on_own_stop(std::exchange(controls.stop, cancel.get_token()), stop);
  const std::stop_callback on_other_stop(other_stop, stop);
  std::optional<recorder> recording;
  result found;
  try {
    run_actors actors(place, controls, slots, [&](const pull_log& log) { recording->add(log); });
    if (creates) {
      file = run_file::create(controls.store, setup.arms, controls);
      announce_file(controls);
    }
    if (setup.rules.record)
      recording.emplace(*file, stop);
    announce(setup, own_agents ? 0 : slots_for(setup.arms.source, controls.jobs));
    actors.brief(setup.arms);
    found = actors.run(setup, pull_index(std::move(stored)));
  } catch (...) {
    // Such a file holds nothing of worth, and would stand in the way of the next try.
    if (creates && file && !(recording && recording->has_pulls())) {
      std::move(*file).discard();
      give_notice(controls, fmt::format("No pull had finished, so {} was removed.", controls.store));
    }
    throw;
  }
  if (recording)
    recording->finish();
  found.complexity = complexity_of(setup);
  if (file && found.status != status::interrupted)
    file->store_result(found);
  return found;
}

} // namespace topcut
