// The coordinator that an application spawns in its own actor system.

#include "actors/node.hpp"
#include "actors/protocol_host.hpp"
#include "api/execute_run.hpp"
#include "engine/check.hpp"

#include <topcut/error.hpp>

namespace topcut {
namespace {

/// Asks the application's actor in the place of a protocol. It runs on the protocol actor's own thread.
class actor_protocol final : public protocol {
public:
  actor_protocol(caf::actor_system& system, protocol_actor decider, const problem& problem)
      : self_(system), decider_(std::move(decider)) {
    self_->monitor(decider_);
    consult(problem);
  }

  std::optional<plan> ask() override { return std::move(last_.next); }
  void tell(outcome&& results) override { consult(std::move(results)); }
  standing current() const override { return last_.now; }

private:
  /// A `request` would wait for ever on an actor whose node is lost, or that exits while it owes its reply.
  void consult(auto message) {
    self_->send(decider_, std::move(message));
    self_->receive([&](step& reply) { last_ = std::move(reply); },
                   [&](const caf::error& reason) {
                     throw run_error("The protocol actor failed: " + self_->system().render(reason));
                   },
                   [](const caf::down_msg& /*news*/) {
                     throw run_error("The protocol actor exited before the run's end.");
                   });
  }

  caf::scoped_actor self_;
  protocol_actor decider_;
  step last_;
};

void name_as_protocol(caf::actor_system& system, const protocol_actor& decider, options& options) {
  auto protocols = std::make_shared<catalogue>(catalogue_of(options));
  options.protocol = {"actor"};
  protocols->add({.name = options.protocol.name,
                  .summary = "An actor of the application's.",
                  .tasks = {task_kind::top, task_kind::select, task_kind::correlated},
                  .needs = options.confidence ? stop_rule::confidence : stop_rule::budget,
                  .pulls = pairing::either,
                  .make = [&system, decider](const problem& problem, const ledger& /*so_far*/) {
                    return std::make_unique<actor_protocol>(system, decider, problem);
                  }});
  options.protocols = std::move(protocols);
}

/// Tells the listener, as well as any callback that the options have.
template <class Message, class News>
void also_send(std::function<void(const News&)>& callback, const listener_actor& listener) {
  callback = [own = std::move(callback), listener](const News& news) {
    if (own)
      own(news);
    caf::anon_send(listener, Message{news});
  };
}

/// A blocking actor has a thread of its own, on which it waits for one run.
void wait_for_run(caf::blocking_actor* self, start_run order, const std::stop_token& stop) {
  try {
    if (!order.agents.empty() && (order.options.listen || !order.options.store.empty()))
      throw error("A run on the application's own agents can have neither workers nor a run file.");
    if (order.protocol)
      name_as_protocol(self->system(), order.protocol, order.options);
    also_send<progress>(order.options.on_round, order.listener);
    also_send<notice>(order.options.on_notice, order.listener);
    const hosting host{self->system(), std::move(order.agents)};
    caf::anon_send(order.listener, run_at(&host, std::move(order.arms), order.options, stop));
  } catch (...) {
    caf::anon_send(order.listener, current_failure());
  }
}

class embedded_coordinator final : public coordinator_actor::base {
public:
  explicit embedded_coordinator(caf::actor_config& config) : coordinator_actor::base(config) {}

  behavior_type make_behavior() override {
    return {[this](start_run& order) { system().spawn(wait_for_run, std::move(order), stop_.get_token()); },
            [this](stop_runs) { std::exchange(stop_, {}).request_stop(); }};
  }

  void on_exit() override {
    // Dropping the last handle gives no exit reason, and is no request to stop: the runs then go on.
    if (fail_state())
      stop_.request_stop();
  }

private:
  std::stop_source stop_;
};

} // namespace

coordinator_actor spawn_coordinator(caf::actor_system& system) {
  return system.spawn<embedded_coordinator>();
}

} // namespace topcut
