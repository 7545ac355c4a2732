#include "actors/agent.hpp"

#include "engine/agent_work.hpp"

namespace topcut {
namespace {

/// What a slot does, whichever kind of actor it is. Destroying it ends the user's programs.
class slot_work {
public:
  explicit slot_work(slot_terms terms) : terms_(std::move(terms)) {}

  reports do_all(assignments& work) {
    const auto start = std::chrono::steady_clock::now();
    ticket_ = work.ticket;
    reports reply{work.ticket};
    try {
      for (assignment& each : work.each) {
        agent_ = each.agent;
        if (terms_.stop.stop_requested())
          break;
        reply.each.push_back(do_assignment(std::move(each), pulls(), *terms_.protocols));
        if (reply.each.back().failure)
          break;
      }
    } catch (const pull_cancelled&) {
      reply.each.clear();
    } catch (const std::exception& failure) {
      reply.each = {{.agent = agent_, .failure = failure.what()}};
    }
    if (!reply.each.empty() && reply.each.back().failure) {
      sleep_unless_stopped(terms_.failure_delay_seconds, terms_.stop);
      if (terms_.stop.stop_requested())
        reply.each.clear();
    }
    reply.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return reply;
  }

private:
  puller& pulls() {
    if (!puller_) {
      sampler_ = make_sampler(*terms_.arms, terms_.stop);
      const auto pass_on = [this](pull_log log) {
        terms_.on_finished({ticket_, ++sequence_, agent_, std::move(log)});
      };
      puller_.emplace(*sampler_, terms_.arms->roster, pull_watch{terms_.stop, pass_on, terms_.pulls_made});
    }
    return *puller_;
  }

  slot_terms terms_;
  std::unique_ptr<sampler> sampler_;
  std::optional<puller> puller_;
  std::uint64_t ticket_ = 0;
  std::uint64_t sequence_ = 0;
  std::size_t agent_ = 0;
};

class slot final : public agent_actor::base {
public:
  slot(caf::actor_config& config, slot_terms terms) : agent_actor::base(config), work_(std::move(terms)) {}

  behavior_type make_behavior() override {
    return {[this](assignments& given) { return work_->do_all(given); }};
  }

  /// Ends the user's programs before anyone hears that this slot is down.
  void on_exit() override { work_.reset(); }

private:
  std::optional<slot_work> work_;
};

/// A detached actor's thread lasts until its last handle is gone. CAF 0.17 now and then keeps the handle of
/// one that has used the network, and its system then never shuts down. A blocking actor's thread simply
/// ends.
class remote_slot final : public caf::blocking_actor {
public:
  remote_slot(caf::actor_config& config, slot_terms terms)
      : caf::blocking_actor(config), terms_(std::move(terms)) {}

  void act() override {
    slot_work work(std::exchange(terms_, {}));
    bool open = true;
    receive_while(open)([&](assignments& given) { return work.do_all(given); },
                        [&](const caf::exit_msg& /*message*/) { open = false; });
  }

private:
  slot_terms terms_;
};

} // namespace

agent_actor spawn_remote_slot(caf::actor_system& system, const slot_terms& terms) {
  return caf::actor_cast<agent_actor>(system.spawn<remote_slot>(terms));
}

agent_actor spawn_slot(caf::actor_system& system, const slot_terms& terms) {
  // A pull may block for hours, which must not hold up one of the scheduler's threads.
  return system.spawn<slot, caf::detached>(terms);
}

} // namespace topcut
