#include "actors/agent.hpp"
#include "actors/node.hpp"
#include "actors/run_actors.hpp"
#include "actors/tls.hpp"
#include "arms/sampler.hpp"

#include <topcut/cluster.hpp>
#include <topcut/error.hpp>

#include <fmt/core.h>

#include <unistd.h>

namespace topcut {
namespace {

using namespace std::chrono_literals;

std::string worker_name() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return fmt::format("{}/{}", host.data(), getpid());
}

/// A worker's part in one run, from its greeting to the end of the connection.
class shift {
public:
  shift(caf::actor_system& system, hub_actor hub, const worker_options& controls, const catalogue& protocols)
      : self_(system), hub_(std::move(hub)), how_(controls), protocols_(protocols) {}
  shift(const shift&) = delete;
  shift& operator=(const shift&) = delete;

  ~shift() {
    cancel_.request_stop();
    dismiss();
  }

  void work() {
    const std::stop_callback on_stop(how_.stop, [this, own = caf::actor(self_)] {
      cancel_.request_stop();
      caf::anon_send(own, halt{});
    });
    self_->monitor(hub_);
    caf::anon_send(hub_, hello{self_, worker_name()});
    bool over = false;
    bool lost = false;
    const auto on_release = [&](release order) {
      over = true;
      if (order.at_once)
        cancel_.request_stop();
    };
    while (!over && !lost)
      self_->receive([&](const briefing& message) { read(message); }, on_release, [&](halt) { over = true; },
                     [&](const caf::down_msg& /*hub*/) { lost = true; },
                     // The user may have installed the missing program by now.
                     caf::after(1s) >> [&] { offer_slots(); });
    if (over)
      take_leave();
    if (briefing_ > 0 && !how_.stop.stop_requested())
      notify(lost ? "The connection to the run was lost." : "The run has ended.");
  }

private:
  void notify(const std::string& text) const {
    if (how_.on_notice)
      how_.on_notice(text);
  }

  void read(const briefing& message) {
    bytes_.insert(bytes_.end(), message.part.begin(), message.part.end());
    if (!message.last)
      return;
    if (std::exchange(briefing_, message.number) == 0)
      notify(fmt::format("Joined the run at {}.", how_.address));
    dismiss();
    new_arms briefed;
    if (!wire::decode(std::exchange(bytes_, {}), briefed))
      throw run_error("The coordinator's briefing could not be read. Run the same build of topcut on both.");
    if (auto* program = std::get_if<program_source>(&briefed.arms.source))
      program->folder.clear();
    if (auto* function = std::get_if<function_source>(&briefed.arms.source))
      function->function = how_.function;
    arms_ = std::make_shared<const arms>(std::move(briefed.arms));
    offer_slots();
  }

  /// Starts slots for the last briefing if it has none yet, or tells the coordinator why it cannot.
  void offer_slots() {
    if (!arms_ || !slots_.empty())
      return;
    std::string refusal;
    try {
      check_pullable(*arms_);
      const slot_terms terms{
          .arms = arms_,
          .protocols = &protocols_,
          .stop = cancel_.get_token(),
          .on_finished = [hub = hub_](finished_pulls message) { caf::anon_send(hub, std::move(message)); },
          .failure_delay_seconds = 0.25};
      for (std::size_t count = slots_for(arms_->source, how_.jobs); count > 0; --count)
        slots_.push_back(spawn_remote_slot(self_->system(), terms));
    } catch (const error& failure) {
      refusal = failure.what();
    }
    if (std::exchange(refusal_, refusal) != refusal)
      notify(refusal.empty() ? "This worker can now take part." : "This worker cannot take part. " + refusal);
    caf::anon_send(hub_, enlist{self_, briefing_, slots_, refusal});
  }

  /// Waits for the slots to exit. Unless they were cancelled, their servers see the end of their input.
  void dismiss() {
    for (const agent_actor& slot : slots_)
      self_->send_exit(slot, caf::exit_reason::user_shutdown);
    self_->wait_for(slots_);
    slots_.clear();
  }

  /// Holds the connection open until the coordinator has all that the slots sent.
  void take_leave() {
    dismiss();
    self_->send(hub_, farewell{});
    self_->receive([](release) {}, [](const caf::down_msg& /*hub*/) {}, caf::after(3s) >> [] {});
  }

  caf::scoped_actor self_;
  hub_actor hub_;
  const worker_options& how_;
  const catalogue& protocols_;
  std::vector<char> bytes_;    ///< The parts of a briefing so far.
  std::uint64_t briefing_ = 0; ///< The number of the last whole one.
  std::shared_ptr<const arms> arms_;
  std::string refusal_;
  std::stop_source cancel_;
  std::vector<agent_actor> slots_;
};

/// Each connection gets an actor system of its own, so that nothing of one run can reach the next.
void work_one_connection(const worker_options& controls, const catalogue& protocols) {
  const tls_link link(controls.address, {controls.key_file, dialect()}, controls.stop);
  node own(true);
  hub_actor hub = own.reach(link.socket());
  if (!hub)
    throw unreachable("it did not answer");
  shift(own.system(), std::move(hub), controls, protocols).work();
}

} // namespace

void serve(const worker_options& controls) {
  if (slots_for({}, controls.jobs) == 0)
    throw error("jobs", "`jobs` is 0, but a worker needs at least one slot.");
  const catalogue protocols = controls.protocols ? *controls.protocols : catalogue();
  constexpr double shortest_pause_seconds = 0.05;
  constexpr double longest_pause_seconds = 1;
  double pause_seconds = shortest_pause_seconds;
  bool waiting = false;
  while (!controls.stop.stop_requested()) {
    try {
      work_one_connection(controls, protocols);
      if (controls.once)
        return;
      pause_seconds = shortest_pause_seconds;
      waiting = false;
    } catch (const unreachable& failure) {
      if (!std::exchange(waiting, true) && controls.on_notice && !controls.stop.stop_requested())
        controls.on_notice(fmt::format("Waiting for a run at {} ({}).", controls.address, failure.what()));
      pause_seconds = std::min(1.5 * pause_seconds, longest_pause_seconds);
    }
    sleep_unless_stopped(pause_seconds, controls.stop);
  }
}

} // namespace topcut
