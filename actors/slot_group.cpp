#include "actors/slot_group.hpp"

#include "engine/agent_work.hpp"

#include <chrono>
#include <utility>

namespace topcut {
namespace {

/// What one slot does. Destroying it ends the user's programs.
class slot_work {
public:
  slot_work(const slot_config& config, slot_context context, std::shared_ptr<node_check> node)
      : config_(config), context_(std::move(context)), node_(std::move(node)) {}

  reports do_all(assignments& work) {
    const auto start = std::chrono::steady_clock::now();
    reports reply{work.ticket};
    try {
      do_each(work, reply);
    } catch (const pull_cancelled&) {
      reply.each.clear();
    } catch (const allowance_used&) {
      reply.allowance_used = true;
    } catch (const std::exception& failure) {
      reply.each = {{.failure = failure.what(), .node_failed = true}};
    }
    if (!reply.each.empty() && reply.each.back().failure) {
      sleep_unless_stopped(config_.failure_delay_seconds, config_.stop);
      if (config_.stop.stop_requested())
        reply.each.clear();
    }
    reply.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return reply;
  }

private:
  void do_each(assignments& work, reports& reply) {
    latest_ = {work.ticket};
    records_itself_ = config_.record && work.cost_allowed == infinity && work.seconds_allowed == infinity;
    pulls().allow({work.cost_allowed, work.seconds_allowed});
    for (; latest_.position < work.each.size() && !config_.stop.stop_requested(); ++latest_.position) {
      std::exception_ptr thrown;
      reply.each.push_back(
          do_assignment(std::move(work.each[latest_.position]), pulls(), *config_.protocols, &thrown));
      if (thrown && config_.on_exception)
        config_.on_exception(thrown);
      if (reply.each.back().failure)
        break;
    }
  }

  puller& pulls() {
    if (!puller_) {
      sampler_ = make_sampler(*config_.arms, config_.stop, context_);
      puller_.emplace(*sampler_, config_.arms->roster,
                      pull_watch{.stop = config_.stop,
                                 .on_finished = [this](pull_log log) { pass_on(std::move(log), 0); },
                                 .on_unscored_cost = [this](double cost) { pass_on({}, cost); },
                                 .made = config_.pulls_made,
                                 .node = node_,
                                 .has_peers = config_.has_peers});
    }
    return *puller_;
  }

  void pass_on(pull_log log, double unscored_cost) {
    if (records_itself_)
      config_.record(std::move(log));
    else
      caf::anon_send(config_.coordinator, finished_pulls{latest_.ticket, ++latest_.sequence, latest_.position,
                                                         std::move(log), unscored_cost});
  }

  const slot_config& config_;
  slot_context context_;
  std::shared_ptr<node_check> node_;
  std::unique_ptr<sampler> sampler_;
  std::optional<puller> puller_;
  finished_pulls latest_; ///< Without its pulls.
  bool records_itself_ = false;
};

} // namespace

slot_group::slot_group(caf::actor_system& system, slot_config config, std::size_t count)
    : on_stop_(config.stop, [this] { cancel(); }), config_(std::move(config)) {
  config_.stop = cancel_.get_token();
  const auto node = std::make_shared<node_check>();
  threads_.reserve(count);
  for (slot_context context; context.number < count; ++context.number)
    threads_.emplace_back(system, [this, context, node](caf::scoped_actor& self) {
      slot_work work(config_, context, node);
      bool open = true;
      self->receive_while(open)([&](assignments& given) { return work.do_all(given); },
                                [&](const caf::exit_msg& /*message*/) { open = false; });
    });
}

std::vector<agent_actor> slot_group::slots() const {
  std::vector<agent_actor> handles;
  handles.reserve(threads_.size());
  for (const actor_thread& each : threads_)
    handles.push_back(caf::actor_cast<agent_actor>(each.handle()));
  return handles;
}

void slot_group::request_exit() const {
  for (const actor_thread& each : threads_)
    each.request_exit();
}

} // namespace topcut
