#include "actors/coordinator.hpp"

#include "actors/protocol_host.hpp"
#include "arms/pull_log.hpp"
#include "engine/round_work.hpp"

#include <chrono>
#include <utility>

namespace topcut {
namespace {

/// At the end of a run, workers get this long to send their last pulls and let their servers exit.
constexpr std::chrono::seconds time_to_leave(3);

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Makes the costs of a round that was cut short those of all pulls that it paid for.
void replace_costs(std::vector<arm_details>& details, const std::vector<arm_details>& of_known,
                   const std::vector<arm_details>& of_new) {
  for (arm_details& each : details)
    each.cost = {};
  details.append_range(of_known);
  details.append_range(of_new);
  merge_by_arm(details);
}

class coordinator final : public round_actor::base {
public:
  coordinator(caf::actor_config& actor_config, slot_pool_config config, std::function<void(pull_log)> record,
              progress_counts* counts)
      : round_actor::base(actor_config), counts_(*counts), record_(std::move(record)),
        stop_(config.local.stop), slots_(std::in_place, this, std::move(config), dispatcher_) {}

  behavior_type make_behavior() override {
    set_down_handler(
        [this](const caf::down_msg& message) { update([&] { slots_->on_down(message.source); }); });
    // An application's agent that answers with an error may live on, but its reports will never come.
    set_error_handler([this](caf::error& /*reason*/) {
      if (!slots_->is_local(sender()))
        update([&] { slots_->on_down(sender()); });
    });
    return {
        [this](new_arms& message) { update([&] { slots_->set_arms(std::move(message)); }); },
        [this](round_order& order) { return play_round(std::move(order)); },
        [this](assignments& work) { return do_all(std::move(work)); },
        [this](reports& reply) { update([&] { take_reports(std::move(reply)); }); },
        [this](finished_pulls& message) { update([&] { take_pulls(std::move(message)); }); },
        [this](const worker_joined& message) { update([&] { slots_->add_worker(message); }); },
        [this](const slot_offer& message) { update([&] { slots_->register_slots(message); }); },
        [this](wake_up) { update([] {}); },
        [this](worker_left) { update([&] { slots_->on_worker_left(sender()); }); },
        [this](shut_down order) { update([&] { begin_shutdown(order); }); },
    };
  }

  /// Lets go of every handle, since slots and workers hold one of the coordinator.
  void on_exit() override {
    slots_.reset();
    on_end_ = nullptr;
  }

private:
  caf::typed_response_promise<round_report> play_round(round_order order) {
    auto promise = make_response_promise<round_report>();
    records_ = order.rules.record;
    std::vector<arm_details> known_costs;
    add_costs(known_costs, order.known);
    on_end_ = [this, promise, known_costs = std::move(known_costs)](round_end end) mutable {
      round_report reply{{}, end, failure_, std::min(1.0, busy_seconds_ / std::max(slot_seconds_, 1e-9))};
      if (!failure_)
        reply.round = static_cast<round_work&>(*work_).take_outcome();
      if (end == round_end::limit_reached)
        replace_costs(reply.round.results.details, known_costs, dispatcher_.costs());
      promise.deliver(std::move(reply));
    };
    update([&] {
      work_ = std::make_unique<round_work>(std::move(order.jobs), order.rules, order.split,
                                           std::move(order.known));
      dispatcher_.begin(*work_, seconds_now(), order.limit);
    });
    return promise;
  }

  caf::typed_response_promise<reports> do_all(assignments work) {
    auto promise = make_response_promise<reports>();
    on_end_ = [this, promise](round_end /*end*/) mutable {
      reports reply;
      if (failure_)
        reply.each.push_back({.failure = failure_});
      else
        reply.each = static_cast<assignment_list&>(*work_).take_reports();
      promise.deliver(std::move(reply));
    };
    update([&] {
      work_ = std::make_unique<assignment_list>(std::move(work.each));
      dispatcher_.begin(*work_, seconds_now());
    });
    return promise;
  }

  caf::actor_addr sender() { return caf::actor_cast<caf::actor_addr>(current_sender()); }

  void take_pulls(finished_pulls message) {
    if (dispatcher_.remember(message) && records_ && !message.log.values.empty())
      record_(std::move(message.log));
  }

  void take_reports(reports reply) {
    const double seconds = reply.seconds;
    auto receipt = dispatcher_.take(std::move(reply), seconds_now());
    if (!receipt.taken)
      return;
    busy_seconds_ += seconds;
    // Local slots count their pulls as they make them, since one assignment can take long.
    counts_.pulls += slots_->is_local(sender()) ? 0 : receipt.pulls;
    counts_.trials += receipt.trials;
    if (!receipt.failure || (receipt.node_failed && slots_->drop_node(sender(), *receipt.failure)))
      return;
    const auto worker = slots_->worker_with(sender());
    failure_ = worker ? "On worker " + *worker + ": " + *receipt.failure : *receipt.failure;
  }

  void begin_shutdown(shut_down order) {
    overdue_ = order.overdue;
    if (overdue_)
      return;
    slots_->close();
    if (slots_->has_workers())
      delayed_anon_send(round_actor(this), time_to_leave, shut_down{true});
  }

  /// Applies a change, and then does all that it has made possible.
  template <class Change>
  void update(Change change) {
    const double now = seconds_now();
    if (last_change_)
      slot_seconds_ += (now - *last_change_) * real(dispatcher_.slots());
    try {
      change();
      send_work();
    } catch (...) {
      failure_ = current_failure().text;
    }
    if (last_change_ || (on_end_ && slots_->is_ready()))
      last_change_ = now;
    if (on_end_)
      end_work_if_over();
    if (slots_->is_closed() && !slots_->has_local_slots() && (overdue_ || !slots_->has_workers()))
      quit();
  }

  void send_work() {
    if (failure_ || stop_.stop_requested() || !slots_->is_ready())
      return;
    while (auto message = dispatcher_.next(seconds_now()))
      send(slots_->slot(message->first), std::move(message->second));
  }

  void end_work_if_over() {
    round_end end = round_end::stopped;
    if (!failure_ && work_->complete()) {
      end = round_end::complete;
    } else if (!failure_ && !stop_.stop_requested()) {
      if (dispatcher_.is_exhausted(seconds_now()))
        end = round_end::limit_reached;
      else if (slots_->is_empty_for_good())
        failure_ = "Every agent has gone, so the round cannot be finished.";
      else
        return;
    }
    std::exchange(on_end_, nullptr)(end);
    dispatcher_.end();
    work_.reset();
  }

  progress_counts& counts_;
  std::function<void(pull_log)> record_;
  std::stop_token stop_;
  dispatcher dispatcher_;
  std::optional<slot_pool> slots_;
  std::unique_ptr<work_source> work_;
  std::function<void(round_end)> on_end_; ///< Set while work is being done. It sends the reply.
  bool records_ = false;
  std::optional<std::string> failure_; ///< It ends this work, and all that follows.
  bool overdue_ = false;
  std::optional<double> last_change_; ///< Set from the start of the first round.
  double slot_seconds_ = 0;
  double busy_seconds_ = 0;
};

} // namespace

round_actor spawn_round_actor(caf::actor_system& system, slot_pool_config config,
                              std::function<void(pull_log)> record, progress_counts& counts) {
  return system.spawn<coordinator>(std::move(config), std::move(record), &counts);
}

} // namespace topcut
