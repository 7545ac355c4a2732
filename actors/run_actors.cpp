#include "actors/run_actors.hpp"

#include "actors/coordinator.hpp"
#include "actors/node.hpp"
#include "actors/protocol_host.hpp"
#include "actors/tls.hpp"

#include <topcut/error.hpp>
#include <topcut/limits.hpp>

#include <fmt/core.h>

#include <sched.h>

namespace topcut {
namespace {

using steady_clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds tick(100);

std::size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<std::size_t>(CPU_COUNT(&cores)) : 1;
}

/// Calls a function when it goes out of scope.
template <class Function>
struct at_exit {
  Function function;
  ~at_exit() { function(); }
};

template <class Function>
at_exit(Function) -> at_exit<Function>;

} // namespace

std::shared_ptr<const hosting> make_hosting() {
  struct own_hosting {
    node own{false};
    hosting place{own.system()};
  };
  const auto whole = std::make_shared<own_hosting>();
  return {whole, &whole->place};
}

bool brings_agents(const hosting* place) {
  return place != nullptr && !place->agents.empty();
}

std::size_t slots_for(const source& values, std::optional<std::size_t> jobs) {
  if (jobs > limits::jobs)
    throw error("jobs", fmt::format("`jobs` is {}, above the limit of {}.", *jobs, limits::jobs));
  const auto* program = std::get_if<program_source>(&values);
  // Timings disturb each other, and a function need not be safe to call from several threads.
  const bool alone =
      std::holds_alternative<function_source>(values) || (program != nullptr && program->timed());
  return jobs.value_or(alone ? 1 : usable_cores());
}

struct run_actors::state {
  state(const hosting* place, const options& options)
      : controls(options),
        own(place == nullptr || controls.listen ? std::make_unique<node>(controls.listen.has_value())
                                                : nullptr),
        self(own ? own->system() : place->system) {}
  state(const state&) = delete;
  state& operator=(const state&) = delete;

  ~state() {
    if (!hub)
      return;
    caf::anon_send(hub, disband{});
    self->wait_for(hub);
  }

  // NOLINTNEXTLINE(readability-make-member-function-const): the standard does not make request_stop const.
  void stop() {
    cancel.request_stop();
    caf::anon_send(hub, halt{});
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
        on_tick();
        next_tick = steady_clock::now() + tick;
      }
    }
  }

  const options& controls;
  std::unique_ptr<node> own;
  caf::scoped_actor self;
  const catalogue protocols = controls.protocols ? *controls.protocols : catalogue();
  meter counts;
  std::stop_source cancel;
  hub_actor hub;
  std::optional<tls_gate> gate;
  std::optional<std::stop_callback<std::function<void()>>> on_stop;
};

run_actors::run_actors(const hosting* place, const options& controls, std::size_t slots,
                       std::function<void(pull_log)> record)
    : state_(std::make_unique<state>(place, controls)) {
  state& own = *state_;
  const auto notify = [listener = caf::actor(own.self)](std::string text) {
    caf::anon_send(listener, notice{std::move(text)});
  };
  const auto on_finished = [record = std::move(record)](finished_pulls message) {
    if (record)
      record(std::move(message.log));
  };
  slot_pool_config terms{{nullptr, &own.protocols, own.cancel.get_token(), on_finished, &own.counts.pulls},
                         slots,
                         place != nullptr ? place->agents : std::vector<agent_actor>(),
                         controls.listen ? controls.listen->workers : 0,
                         controls.listen.has_value(),
                         notify};
  own.hub = spawn_hub(own.self->system(), std::move(terms), own.counts);
  own.on_stop.emplace(controls.stop, [&own] { own.stop(); });
  if (!controls.listen)
    return;
  own.gate.emplace(
      controls.listen->address, credentials{controls.listen->key_file, dialect()},
      [&own](int socket) { own.own->offer(socket, own.hub); }, notify);
  const std::size_t awaited = controls.listen->workers;
  own.notify(fmt::format(
      "Listening on {}{}.", own.gate->address(),
      awaited > 0 ? fmt::format(", and waiting for {} worker{}", awaited, awaited > 1 ? "s" : "") : ""));
}

run_actors::~run_actors() = default;

void run_actors::set_arms(const arms& candidates) {
  caf::anon_send(state_->hub, new_arms{candidates});
}

result run_actors::run(const run_setup& setup, const pull_index& stored) {
  state& own = *state_;
  const options& controls = own.controls;
  const auto start = steady_clock::now();
  const auto seconds = [&] { return std::chrono::duration<double>(steady_clock::now() - start).count(); };
  const auto host = spawn_host(own.self->system(),
                               {&setup, &stored, own.hub, own.self, controls.on_round || controls.on_tick});
  result found;
  bool finished = false;
  // The host reads `setup`, so it must be gone before this returns, also when a callback throws.
  const at_exit wind_down{[&] {
    if (!finished)
      own.stop();
    own.self->send_exit(host, caf::exit_reason::user_shutdown);
    own.self->wait_for(host);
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
    caf::anon_send(host, proceed{});
  };
  const auto on_result = [&](result& message) {
    found = std::move(message);
    finished = true;
  };
  const auto on_failure = [](const run_failure& failure) {
    if (failure.bad_input)
      throw error(failure.key, failure.text);
    throw run_error(failure.key, failure.text);
  };
  caf::anon_send(host, proceed{});
  own.wait(finished, on_tick, after_round, on_result, on_failure);
  found.seconds = seconds();
  return found;
}

std::vector<report> run_actors::do_all(std::vector<assignment> work,
                                       const std::function<void(std::size_t)>& on_tick) {
  state& own = *state_;
  std::vector<report> done;
  bool finished = false;
  const at_exit wind_down{[&] {
    if (!finished)
      own.stop();
  }};
  own.self->send(own.hub, assignments{0, std::move(work)});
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
