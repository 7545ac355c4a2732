#include "actors/protocol_host.hpp"

#include "engine/run_state.hpp"
#include "stats/numbers.hpp"

#include <topcut/error.hpp>

#include <fmt/core.h>

namespace topcut {
namespace {

class protocol_host final : public host_actor::base {
public:
  protocol_host(caf::actor_config& config, host_terms terms)
      : host_actor::base(config), terms_(std::move(terms)), setup_(*terms_.setup) {}

  behavior_type make_behavior() override {
    return {[this](proceed) { guarded([this] { start_round(); }); }};
  }

  void on_exit() override {
    run_.reset();
    terms_ = {};
  }

private:
  template <class Step>
  void guarded(Step step) {
    try {
      step();
    } catch (...) {
      run_failure failure = current_failure();
      failure.bad_input = failure.bad_input && (!run_ || run_->so_far().pulls == 0);
      caf::anon_send(terms_.listener, std::move(failure));
      quit();
    }
  }

  void start_round() {
    if (!run_)
      run_.emplace(setup_, *terms_.stored);
    const plan* jobs = run_->next();
    if (jobs == nullptr) {
      finish(std::nullopt);
      return;
    }
    request(terms_.hub, caf::infinite, round_order{*jobs, setup_.rules, setup_.split, run_->known()})
        .then([this](round_report& played) { guarded([&] { end_round(std::move(played)); }); },
              [this](const caf::error& /*reason*/) {
                guarded([] { throw run_error("The coordinator has gone."); });
              });
  }

  void end_round(round_report played) {
    utilization_ = played.utilization;
    if (played.failure)
      throw run_error(*played.failure);
    if (played.stopped) {
      run_->take_unfinished(played.round);
      finish(status::interrupted);
      return;
    }
    run_->take(std::move(played.round));
    if (terms_.pauses)
      caf::anon_send(terms_.listener, run_->progress());
    else
      start_round();
  }

  void finish(std::optional<status> unfinished) {
    result found = run_->result(unfinished);
    found.utilization = utilization_;
    caf::anon_send(terms_.listener, std::move(found));
    quit();
  }

  host_terms terms_;
  const run_setup& setup_;
  std::optional<run_state> run_;
  double utilization_ = 0;
};

} // namespace

host_actor spawn_host(caf::actor_system& system, const host_terms& terms) {
  // A protocol may think for seconds, which must not hold up one of the scheduler's threads.
  return system.spawn<protocol_host, caf::detached>(terms);
}

run_failure current_failure() {
  try {
    throw;
  } catch (const run_error& failure) {
    return {false, failure.key(), failure.what()};
  } catch (const error& failure) {
    return {true, failure.key(), failure.what()};
  } catch (const std::exception& failure) {
    return {false, "", failure.what()};
  } catch (...) {
    return {false, "", "Something was thrown that is no std::exception."};
  }
}

} // namespace topcut
