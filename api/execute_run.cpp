#include "api/execute_run.hpp"

#include "api/manual_rounds.hpp"
#include "api/truth.hpp"
#include "arms/sampler.hpp"
#include "store/recorder.hpp"

#include <topcut/error.hpp>
#include <topcut/report.hpp>

#include <fmt/core.h>

#include <utility>

namespace topcut {
namespace {

void give_notice(const options& controls, const std::string& text) {
  if (controls.on_notice)
    controls.on_notice(text);
}

void announce(const run_setup& setup) {
  if (!setup.options.store.empty())
    give_notice(setup.options, fmt::format("The run is stored in {}.", setup.options.store));
  if (const auto cap = setup.problem.safety_cap)
    give_notice(setup.options, fmt::format("This run has no budget, so it stops at a safety cap of {} pulls.",
                                           with_commas(*cap)));
}

/// Makes a run's pulls, and keeps its file up to date.
class execution {
public:
  execution(checked_run run, const std::stop_token& other_stop)
      : run_(std::move(run)), controls_(run_.setup.options), creates_file_(!controls_.store.empty()),
        on_own_stop_(std::exchange(controls_.stop, cancel_.get_token()), [this] { cancel_.request_stop(); }),
        on_other_stop_(other_stop, [this] { cancel_.request_stop(); }) {}

  result play(const hosting* host) {
    result ending;
    try {
      ending = pull_all(host);
    } catch (...) {
      wind_up_failed();
      throw;
    }
    ending.complexity = complexity_of(run_.setup);
    if (!recorder_)
      return ending;
    recorder_->finish();
    if (ending.status != status::interrupted)
      write_patiently(*run_.file, {.result = ending}, controls_.stop, controls_.on_notice);
    if (const auto note = run_.file->note_on_log())
      give_notice(controls_, *note);
    return ending;
  }

private:
  result pull_all(const hosting* host) {
    run_setup& setup = run_.setup;
    const std::size_t slots = brings_agents(host) ? 0 : local_slots(setup.arms, controls_);
    if (creates_file_) {
      // A run that its protocol refuses should leave no file behind.
      run_file::check_free(controls_.store);
      run_state(setup).next();
    }
    run_actors actors(host, controls_, slots, [this](const pull_log& log) { recorder_->add(log); });
    if (creates_file_)
      run_.file = create_file(setup, std::move(run_.stored.reused));
    if (run_.file)
      start_recording();
    announce(setup);
    actors.set_arms(setup.arms);
    return actors.run(setup, pull_index(std::exchange(run_.stored, {}).pulls.log));
  }

  void start_recording() {
    recorder_.emplace(*run_.file, cancel_, controls_.on_notice);
    run_.setup.rules.record = run_.setup.source().paid;
    run_.setup.on_round_timed = [this](const round_time& time) { recorder_->add(time); };
    if (controls_.on_notice)
      controls_.on_tick = [this, on_tick = controls_.on_tick](const progress& now) {
        recorder_->give_notices();
        if (on_tick)
          on_tick(now);
      };
  }

  void wind_up_failed() {
    if (!recorder_)
      return;
    try {
      recorder_->finish();
    } catch (const run_error& also) {
      give_notice(controls_, also.what());
    }
    // Such a file holds nothing of worth, and would stand in the way of the next try.
    if (creates_file_ && !recorder_->has_pulls()) {
      std::move(*run_.file).discard();
      give_notice(controls_, fmt::format("No pull had finished, so {} was removed.", controls_.store));
    }
  }

  checked_run run_;
  options& controls_;
  bool creates_file_;
  std::stop_source cancel_;
  std::stop_callback<std::function<void()>> on_own_stop_;
  std::stop_callback<std::function<void()>> on_other_stop_;
  std::optional<recorder> recorder_;
};

} // namespace

std::size_t local_slots(const arms& candidates, const options& controls, std::size_t tasks) {
  const std::size_t slots = slots_for(candidates.source, controls.jobs);
  if (slots > 0)
    check_pullable(candidates, std::min(slots, tasks));
  else if (!controls.listen)
    throw error("jobs", "With `jobs` 0 only workers can pull, so the run must listen for them.");
  return std::min(slots, tasks);
}

result run_at(const hosting* host, arms candidates, const options& options,
              const std::stop_token& other_stop) {
  checked_run run = check_new(std::move(candidates), options);
  if (!run.setup.source().manual)
    return execute_run(host, std::move(run), other_stop);
  if (options.store.empty())
    throw error("pull", "A manual run waits for `tell` in its run file, so it cannot do without one.");
  const manual_rounds rounds(std::move(run));
  announce(rounds.setup());
  return rounds.standing();
}

result execute_run(const hosting* host, checked_run run, const std::stop_token& other_stop) {
  return execution(std::move(run), other_stop).play(host);
}

} // namespace topcut
