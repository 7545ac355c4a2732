#include "actors/run_actors.hpp"

#include "actors/coordinator.hpp"
#include "actors/node.hpp"
#include "actors/protocol_host.hpp"
#include "actors/tls.hpp"
#include "actors/usable_cores.hpp"
#include "text/display.hpp"

#include <topcut/error.hpp>
#include <topcut/limits.hpp>

#include <fmt/core.h>

#include <exception>
#include <mutex>

namespace topcut {
namespace {

using steady_clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds tick(100);

/// Calls a function when it goes out of scope.
template <class Function>
struct at_exit {
  Function function;
  ~at_exit() { function(); }
};

/// The exceptions behind the failures of local slots, which messages carry only as text.
class kept_exceptions {
public:
  void keep(std::exception_ptr thrown) {
    const std::scoped_lock lock(mutex_);
    kept_.push_back(std::move(thrown));
  }

  /// Throws the `run_error` that has this text, if there is one.
  void rethrow(const std::string& text) {
    const std::scoped_lock lock(mutex_);
    for (const std::exception_ptr& each : kept_)
      try {
        std::rethrow_exception(each);
      } catch (const run_error& failure) {
        if (failure.what() == text)
          throw;
      } catch (...) { // NOLINT(bugprone-empty-catch): the caller throws a `run_error` in its place.
      }
  }

private:
  std::mutex mutex_;
  std::vector<std::exception_ptr> kept_;
};

} // namespace

std::shared_ptr<const hosting> make_hosting() {
  struct own_hosting {
    node own{false};
    hosting host{own.system()};
  };
  const auto whole = std::make_shared<own_hosting>();
  return {whole, &whole->host};
}

bool brings_agents(const hosting* host) {
  return host != nullptr && !host->agents.empty();
}

std::size_t slots_for(const source& values, std::optional<std::size_t> jobs) {
  if (jobs > limits::jobs)
    throw error("jobs", fmt::format("`jobs` is {}, above the limit of {}.", *jobs, limits::jobs));
  return jobs.value_or(traits_of(values).one_slot ? 1 : usable_cores());
}

struct run_actors::state {
  state(const hosting* host, const options& run_options)
      : controls(run_options),
        own_node(host == nullptr || controls.listen ? std::make_unique<node>(controls.listen.has_value())
                                                    : nullptr),
        self(own_node ? own_node->system() : host->system) {}
  state(const state&) = delete;
  state& operator=(const state&) = delete;

  ~state() {
    release_logger();
    if (!coordinator)
      return;
    caf::anon_send(coordinator, shut_down{});
    self->wait_for(coordinator);
  }

  // NOLINTNEXTLINE(readability-make-member-function-const): the standard does not make request_stop const.
  void stop() {
    cancel.request_stop();
    caf::anon_send(coordinator, wake_up{});
  }

  void notify(const std::string& text) const {
    if (controls.on_notice)
      controls.on_notice(text);
  }

  /// Handles messages until `finished`, and calls `on_tick` about ten times a second.
  template <class... Handlers>
  void wait(const bool& finished, const std::function<void()>& on_tick, Handlers... handlers) {
    auto next_tick = steady_clock::now() + tick;
    while (!finished) { // NOLINT(bugprone-infinite-loop): a handler sets it.
      self->receive(
          handlers..., [&](const notice& message) { notify(message.text); }, caf::after(tick) >> [] {});
      if (!finished && steady_clock::now() >= next_tick) {
        caf::anon_send(coordinator, wake_up{});
        on_tick();
        next_tick = steady_clock::now() + tick;
      }
    }
  }

  const options& controls;
  std::unique_ptr<node> own_node;
  caf::scoped_actor self;
  const catalogue protocols = controls.protocols ? *controls.protocols : catalogue();
  progress_counts counts;
  kept_exceptions exceptions;
  std::stop_source cancel;
  round_actor coordinator;
  std::optional<tls_gate> gate;
  std::optional<std::stop_callback<std::function<void()>>> on_stop;
};

run_actors::run_actors(const hosting* host, const options& controls, std::size_t slots,
                       std::function<void(pull_log)> record)
    : state_(std::make_unique<state>(host, controls)) {
  state& own = *state_;
  const auto notify = [listener = caf::actor(own.self)](std::string text) {
    caf::anon_send(listener, notice{std::move(text)});
  };
  const bool listens = controls.listen.has_value();
  // Where another node may take over a slot's work, the coordinator must know which pulls are finished.
  slot_pool_config config{.local = {.protocols = &own.protocols,
                                    .stop = own.cancel.get_token(),
                                    .record = listens ? nullptr : record,
                                    .on_exception = std::bind_front(&kept_exceptions::keep, &own.exceptions),
                                    .pulls_made = &own.counts.pulls,
                                    .has_peers = listens},
                          .local_slots = slots,
                          .own_agents = host != nullptr ? host->agents : std::vector<agent_actor>(),
                          .workers_to_await = listens ? controls.listen->workers : 0,
                          .listening = listens,
                          .notify = notify};
  own.coordinator = spawn_round_actor(own.self->system(), std::move(config), std::move(record), own.counts);
  own.on_stop.emplace(controls.stop, [&own] { own.stop(); });
  if (!controls.listen)
    return;
  own.gate.emplace(
      controls.listen->address, credentials{controls.listen->key_file, wire_version()},
      [&own](int socket) { own.own_node->offer(socket, own.coordinator); }, notify);
  const std::size_t awaited = controls.listen->workers;
  own.notify(fmt::format("Listening on {}{}.", own.gate->address(),
                         awaited > 0 ? ", and waiting for " + counted(awaited, "worker") : ""));
}

run_actors::~run_actors() = default;

void run_actors::set_arms(const arms& candidates) {
  caf::anon_send(state_->coordinator, new_arms{candidates});
}

result run_actors::run(const run_setup& setup, const pull_index& stored) {
  state& own = *state_;
  const options& controls = own.controls;
  const auto start = steady_clock::now();
  const auto seconds = [&] { return std::chrono::duration<double>(steady_clock::now() - start).count(); };
  // It reads `setup`, so it must be gone before this returns, also when a callback throws.
  const actor_thread protocol_host =
      spawn_protocol_host(own.self->system(), {&setup, &stored, own.coordinator, own.self,
                                               controls.on_round || controls.on_tick});
  result answer;
  bool finished = false;
  const at_exit stop_unless_finished{[&] {
    if (!finished)
      own.stop();
  }};

  progress now{.open = setup.problem.arms};
  const auto on_tick = [&] {
    now.pulls = own.counts.pulls;
    now.seconds = seconds();
    if (controls.on_tick)
      controls.on_tick(now);
  };
  const auto after_round = [&](progress& message) {
    now = std::move(message);
    now.seconds = seconds();
    if (controls.on_round)
      controls.on_round(now);
    caf::anon_send(protocol_host.handle(), proceed{});
  };
  const auto on_result = [&](result& message) {
    answer = std::move(message);
    finished = true;
  };
  const auto on_failure = [&](const run_failure& failure) {
    own.exceptions.rethrow(failure.text);
    if (failure.bad_input)
      throw error(failure.key, failure.text);
    throw run_error(failure.key, failure.text);
  };
  own.wait(finished, on_tick, after_round, on_result, on_failure);
  answer.seconds = seconds();
  return answer;
}

std::vector<report> run_actors::do_all(std::vector<assignment> work,
                                       const std::function<void(std::size_t)>& on_tick) {
  state& own = *state_;
  std::vector<report> done;
  bool finished = false;
  const at_exit stop_unless_finished{[&] {
    if (!finished)
      own.stop();
  }};
  own.self->send(own.coordinator, assignments{0, std::move(work)});
  own.wait(
      finished, [&] { on_tick(own.counts.trials); },
      [&](reports& reply) {
        if (!reply.each.empty() && reply.each.front().failure)
          throw run_error(*reply.each.front().failure);
        done = std::move(reply.each);
        finished = true;
      });
  return done;
}

} // namespace topcut
