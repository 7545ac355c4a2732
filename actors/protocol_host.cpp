#include "actors/protocol_host.hpp"

#include "engine/run_state.hpp"

#include <topcut/error.hpp>

#include <chrono>
#include <new>
#include <utility>

namespace topcut {
namespace {

class protocol_host {
public:
  protocol_host(caf::scoped_actor& self, const host_config& config) : self_(self), config_(config) {}

  void run() {
    try {
      run_.emplace(*config_.setup, *config_.stored);
      result answer = run_->result(play_rounds());
      answer.utilization = utilization_;
      caf::anon_send(config_.listener, std::move(answer));
    } catch (...) {
      run_failure failure = current_failure();
      failure.bad_input = failure.bad_input && (!run_ || run_->so_far().pulls == 0);
      caf::anon_send(config_.listener, std::move(failure));
    }
  }

private:
  /// Gives a status if the run was stopped before its end.
  std::optional<status> play_rounds() {
    while (const plan* jobs = run_->next()) {
      round_report played = play(*jobs);
      if (played.end == round_end::stopped) {
        run_->take_unfinished(played.round);
        return status::interrupted;
      }
      if (played.end == round_end::limit_reached) {
        run_->take_cut_short(played.round);
        break;
      }
      run_->take(std::move(played.round));
      if (config_.pauses && !report_progress())
        return status::interrupted;
    }
    return std::nullopt;
  }

  round_report play(const plan& jobs) {
    const run_setup& setup = *config_.setup;
    // The time that the protocol took to plan this round has passed already.
    spending limit = run_->left();
    limit.seconds -= std::chrono::duration<double>(clock::now() - last_round_end_).count();
    round_report played;
    self_
        ->request(config_.coordinator, caf::infinite,
                  round_order{jobs, setup.rules, setup.split, run_->known(), limit})
        .receive([&](round_report& reply) { played = std::move(reply); },
                 [&](const caf::error& /*reason*/) { played.failure = "The coordinator has gone."; });
    if (played.failure)
      throw run_error(*played.failure);
    const auto start = std::exchange(last_round_end_, clock::now());
    played.round.seconds = std::chrono::duration<double>(last_round_end_ - start).count();
    utilization_ = played.utilization;
    return played;
  }

  /// False if the answer is to exit.
  bool report_progress() {
    caf::anon_send(config_.listener, run_->progress());
    bool goes_on = false;
    self_->receive([&](proceed) { goes_on = true; }, [](const caf::exit_msg& /*message*/) {});
    return goes_on;
  }

  using clock = std::chrono::steady_clock;

  caf::scoped_actor& self_;
  const host_config& config_;
  std::optional<run_state> run_;
  clock::time_point last_round_end_ = clock::now();
  double utilization_ = 0;
};

} // namespace

actor_thread spawn_protocol_host(caf::actor_system& system, host_config config) {
  // A protocol may think for seconds, which must not hold up one of the scheduler's threads.
  return {system,
          [config = std::move(config)](caf::scoped_actor& self) { protocol_host(self, config).run(); }};
}

run_failure current_failure() {
  try {
    throw;
  } catch (const run_error& failure) {
    return {false, failure.key(), failure.what()};
  } catch (const error& failure) {
    return {true, failure.key(), failure.what()};
  } catch (const std::bad_alloc&) {
    return {false, "", "topcut ran out of memory."};
  } catch (const std::exception& failure) {
    return {false, "", failure.what()};
  } catch (...) {
    return {false, "", "Something was thrown that is no std::exception."};
  }
}

} // namespace topcut
