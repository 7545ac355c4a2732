#include "actors/node.hpp"
#include "actors/run_actors.hpp"
#include "actors/slot_group.hpp"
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

/// A worker's part in one run, from its first message to the end of the connection.
class worker_session {
public:
  worker_session(caf::actor_system& system, round_actor coordinator, const worker_options& options,
                 const catalogue& protocols)
      : self_(system), coordinator_(std::move(coordinator)), options_(options), protocols_(protocols) {}
  worker_session(const worker_session&) = delete;
  worker_session& operator=(const worker_session&) = delete;

  ~worker_session() { cancel_slots(); }

  void work() {
    const std::stop_callback on_stop(options_.stop,
                                     [own = caf::actor(self_)] { caf::anon_send(own, wake_up{}); });
    self_->monitor(coordinator_);
    caf::anon_send(coordinator_, worker_joined{self_, worker_name()});
    bool over = false;
    bool lost = false;
    const auto on_release = [&](release_worker order) {
      over = true;
      if (order.at_once)
        cancel_slots();
    };
    while (!over && !lost)
      self_->receive([&](const arms_part& message) { read(message); }, on_release,
                     [&](const worker_dropped& message) { stop_working(message.reason); },
                     [&](wake_up) { over = true; },
                     [&](const caf::down_msg& /*coordinator*/) { lost = true; },
                     // The user may have installed the missing program by now.
                     caf::after(1s) >> [&] { offer_slots(); });
    if (over)
      leave();
    if (arms_number_ > 0 && !options_.stop.stop_requested())
      notify(lost ? "The connection to the run was lost." : "The run has ended.");
  }

private:
  void notify(const std::string& text) const {
    if (options_.on_notice)
      options_.on_notice(text);
  }

  void read(const arms_part& message) {
    bytes_.append_range(message.bytes);
    if (!message.last)
      return;
    if (std::exchange(arms_number_, message.arms_number) == 0)
      notify(fmt::format("Joined the run at {}.", options_.address));
    slots_.reset();
    new_arms received;
    if (!wire::decode(std::exchange(bytes_, {}), received))
      throw run_error("The coordinator's arms could not be read. Run the same build of topcut on both.");
    adapt_to_worker(received.arms.source, options_.function);
    arms_ = std::make_shared<const arms>(std::move(received.arms));
    offer_slots();
  }

  /// Starts slots for the last arms if it has none yet, or tells the coordinator why it cannot.
  void offer_slots() {
    if (!arms_ || slots_)
      return;
    std::string refusal;
    try {
      const std::size_t count = slots_for(arms_->source, options_.jobs);
      check_pullable(*arms_, count);
      slots_.emplace(self_->system(),
                     slot_config{.arms = arms_,
                                 .protocols = &protocols_,
                                 .stop = options_.stop,
                                 .coordinator = coordinator_,
                                 .has_peers = true,
                                 .failure_delay_seconds = 0.25},
                     count);
    } catch (const error& failure) {
      refusal = failure.what();
    }
    if (std::exchange(refusal_, refusal) != refusal)
      notify(refusal.empty() ? "This worker can now take part." : "This worker cannot take part. " + refusal);
    caf::anon_send(coordinator_, slot_offer{self_, arms_number_,
                                            slots_ ? slots_->slots() : std::vector<agent_actor>(), refusal});
  }

  void stop_working(const std::string& reason) {
    cancel_slots();
    arms_ = nullptr;
    notify("The run has dropped this worker, as no pull works here. Mend that, and start it again.\n" +
           reason);
  }

  void cancel_slots() {
    if (slots_)
      slots_->cancel();
    slots_.reset();
  }

  /// Holds the connection open until the coordinator has all that the slots sent.
  void leave() {
    slots_.reset();
    self_->send(coordinator_, worker_left{});
    self_->receive([](release_worker) {}, [](const caf::down_msg& /*coordinator*/) {},
                   caf::after(3s) >> [] {});
  }

  caf::scoped_actor self_;
  round_actor coordinator_;
  const worker_options& options_;
  const catalogue& protocols_;
  std::vector<char> bytes_;       ///< The parts of some arms so far.
  std::uint64_t arms_number_ = 0; ///< That of the last whole ones.
  std::shared_ptr<const arms> arms_;
  std::string refusal_;
  std::optional<slot_group> slots_;
};

/// Each connection gets an actor system of its own, so that nothing of one run can reach the next.
void work_one_connection(const worker_options& options, const catalogue& protocols) {
  const tls_link link(options.address, {options.key_file, wire_version()}, options.stop);
  node own(true);
  round_actor coordinator = own.reach(link.socket());
  if (!coordinator)
    throw unreachable("it did not answer");
  worker_session(own.system(), std::move(coordinator), options, protocols).work();
}

} // namespace

void serve(const worker_options& options) {
  if (slots_for({}, options.jobs) == 0)
    throw error("jobs", "`jobs` is 0, but a worker needs at least one slot.");
  require_system_threads();
  const catalogue protocols = options.protocols ? *options.protocols : catalogue();
  constexpr double shortest_pause_seconds = 0.05;
  constexpr double longest_pause_seconds = 1;
  double pause_seconds = shortest_pause_seconds;
  bool waiting = false;
  while (!options.stop.stop_requested()) {
    try {
      work_one_connection(options, protocols);
      if (options.once)
        return;
      pause_seconds = shortest_pause_seconds;
      waiting = false;
    } catch (const unreachable& failure) {
      if (!std::exchange(waiting, true) && options.on_notice && !options.stop.stop_requested())
        options.on_notice(fmt::format("Waiting for a run at {} ({}).", options.address, failure.what()));
      pause_seconds = std::min(1.5 * pause_seconds, longest_pause_seconds);
    }
    sleep_unless_stopped(pause_seconds, options.stop);
  }
}

} // namespace topcut
