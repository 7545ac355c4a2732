#include "actors/coordinator.hpp"

#include "arms/pull_index.hpp"

namespace topcut {
namespace {

/// At the end of a run, workers get this long to send their last pulls and let their servers exit.
constexpr std::chrono::seconds farewell_time(3);

class coordinator final : public hub_actor::base {
public:
  coordinator(caf::actor_config& config, slot_pool_config terms, meter* counts)
      : hub_actor::base(config), counts_(*counts), record_(terms.local.on_finished), stop_(terms.local.stop),
        slots_(std::in_place, this, std::move(terms), rota_) {}

  behavior_type make_behavior() override {
    set_down_handler(
        [this](const caf::down_msg& message) { then_advance([&] { slots_->mourn(message.source); }); });
    // An application's agent that answers with an error may live on, but its reports will never come.
    set_error_handler([this](caf::error& /*reason*/) {
      if (const auto sender = caf::actor_cast<caf::actor_addr>(current_sender()); !slots_->is_local(sender))
        then_advance([&] { slots_->mourn(sender); });
    });
    return {
        [this](new_arms& message) { then_advance([&] { slots_->brief(std::move(message)); }); },
        [this](round_order& order) { return play(std::move(order)); },
        [this](assignments& work) { return relay(std::move(work)); },
        [this](reports& reply) { then_advance([&] { take(std::move(reply)); }); },
        [this](finished_pulls& message) { hear(std::move(message)); },
        [this](const hello& message) { slots_->greet(message); },
        [this](const enlist& message) { then_advance([&] { slots_->enlist(message); }); },
        [this](halt) { then_advance([] {}); },
        [this](farewell) { then_advance([&] { slots_->see_off(sender()); }); },
        [this](disband order) { then_advance([&] { wind_up(order); }); },
    };
  }

  /// Lets go of every handle, since slots and workers hold one of the coordinator.
  void on_exit() override {
    slots_.reset();
    on_end_ = nullptr;
  }

private:
  using steady = std::chrono::steady_clock;
  using ending = std::function<void(std::vector<report>, std::optional<std::string> failure)>;

  caf::typed_response_promise<round_report> play(round_order order) {
    auto promise = make_response_promise<round_report>();
    plan_shares parts = split_plan(order.jobs, order.split);
    const pull_index known(std::move(order.known));
    std::vector<assignment> work;
    work.reserve(parts.shares.size());
    for (plan& share : parts.shares) {
      auto paid = known.within(share);
      work.push_back({work.size(), order.rules, std::move(share), std::move(paid)});
    }
    const std::size_t agents = work.size();
    begin(std::move(work),
          [this, promise, agents, jobs = std::move(order.jobs), origins = std::move(parts.origins)](
              std::vector<report> finished, std::optional<std::string> failure) mutable {
            promise.deliver(round_report{gather(jobs, origins, finished, agents), finished.size() < agents,
                                         std::move(failure),
                                         std::min(1.0, busy_seconds_ / std::max(slot_seconds_, 1e-9))});
          });
    return promise;
  }

  caf::typed_response_promise<reports> relay(assignments work) {
    auto promise = make_response_promise<reports>();
    begin(std::move(work.each),
          [promise](std::vector<report> finished, std::optional<std::string> failure) mutable {
            if (failure)
              finished = {{.failure = std::move(failure)}};
            promise.deliver(reports{0, std::move(finished)});
          });
    return promise;
  }

  void begin(std::vector<assignment> work, ending on_end) {
    then_advance([&] {
      on_end_ = std::move(on_end);
      heard_.assign(work.size(), 0);
      rota_.begin(std::move(work));
    });
  }

  caf::actor_addr sender() { return caf::actor_cast<caf::actor_addr>(current_sender()); }

  void hear(finished_pulls message) {
    if (!rota_.remember(message.ticket, message.sequence, message.agent, message.log))
      return;
    if (on_end_) {
      heard_[message.agent] += message.log.values.size();
      counts_.pulls += message.log.values.size();
    }
    record_(std::move(message));
  }

  void take(reports reply) {
    pull_count pulls = 0;
    pull_count heard = 0;
    std::size_t trials = 0;
    for (report& each : reply.each) {
      pulls += each.results.pulls;
      heard += each.agent < heard_.size() ? heard_[each.agent] : 0;
      trials += each.trials.size();
      if (const auto worker = each.failure ? slots_->worker_with(sender()) : std::nullopt)
        each.failure = "On worker " + *worker + ": " + *each.failure;
    }
    const double seconds = reply.seconds;
    if (!rota_.take(std::move(reply)))
      return;
    busy_seconds_ += seconds;
    counts_.trials += trials;
    // Local slots count their pulls as they make them, and those that a lost worker made for them too.
    counts_.pulls += (slots_->is_local(sender()) ? 0 : pulls) - heard;
  }

  void wind_up(disband order) {
    overdue_ = order.overdue;
    if (overdue_)
      return;
    slots_->disband();
    if (slots_->has_workers())
      delayed_anon_send(hub_actor(this), farewell_time, disband{true});
  }

  /// Applies a change, and then does all that it has made possible.
  template <class Change>
  void then_advance(Change change) {
    const auto now = steady::now();
    if (last_change_)
      slot_seconds_ += std::chrono::duration<double>(now - *last_change_).count() * double(rota_.slots());
    change();
    if (last_change_ || (on_end_ && slots_->assembled()))
      last_change_ = now;

    const bool halted = stop_.stop_requested();
    if (on_end_ && (halted || rota_.complete() || rota_.failure() || slots_->extinct())) {
      auto failure = rota_.failure();
      if (!failure && !halted && !rota_.complete())
        failure = "Every agent has gone, so the round cannot be finished.";
      std::exchange(on_end_, nullptr)(rota_.end(), std::move(failure));
    }
    while (auto message = slots_->assembled() ? rota_.next() : std::nullopt)
      send(slots_->slot(message->first), std::move(message->second));
    if (slots_->disbanded() && !slots_->has_local_slots() && (overdue_ || !slots_->has_workers()))
      quit();
  }

  meter& counts_;
  std::function<void(finished_pulls)> record_;
  std::stop_token stop_;
  dispatcher rota_;
  std::optional<slot_pool> slots_;
  ending on_end_;                 ///< Set while a round is being played.
  std::vector<pull_count> heard_; ///< Each agent's pulls that were counted ahead of its report.
  bool overdue_ = false;
  std::optional<steady::time_point> last_change_; ///< Set from the start of the first round.
  double slot_seconds_ = 0;
  double busy_seconds_ = 0;
};

} // namespace

hub_actor spawn_hub(caf::actor_system& system, slot_pool_config terms, meter& counts) {
  return system.spawn<coordinator>(std::move(terms), &counts);
}

} // namespace topcut
