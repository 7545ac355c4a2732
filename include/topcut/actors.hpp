#pragma once

// Runs topcut inside an application's own CAF actor system. Link `topcut::actors`.

#include <topcut/assignment.hpp>
#include <topcut/options.hpp>

#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>
#include <caf/allowed_unsafe_message_type.hpp>
#include <caf/typed_actor.hpp>

namespace topcut {

/// A protocol's reply: its next plan, or none once it is done, and where it stands.
struct step {
  std::optional<plan> next{};
  standing now{};
};

/// A sentence for the user.
struct notice {
  std::string text{};
};

struct run_failure {
  bool bad_input = false; ///< Nothing was pulled.
  std::string key{};      ///< The scenario key at fault, if one is.
  std::string text{};
};

/// Plays the part of one agent after another. `carry_out` does an assignment with a function's pulls.
using agent_actor = caf::typed_actor<caf::replies_to<assignments>::with<reports>>;

/// Decides a run. It gets the problem first, and then the outcome of each plan that it gives.
using protocol_actor =
    caf::typed_actor<caf::replies_to<problem>::with<step>, caf::replies_to<outcome>::with<step>>;

/// Hears `progress` after each round, and at last one `result` or one `run_failure`.
using listener_actor = caf::typed_actor<caf::reacts_to<progress>, caf::reacts_to<notice>,
                                        caf::reacts_to<result>, caf::reacts_to<run_failure>>;

/// Starts a run. It can hold functions, so it is the one message that cannot leave its process.
struct start_run {
  topcut::arms arms{};
  topcut::options options{};
  listener_actor listener{};
  std::vector<agent_actor> agents{}; ///< If any are given, they make all pulls, and the arms need no source.
  protocol_actor protocol{};         ///< If set, it decides in place of `options.protocol`.
};

/// Ends the coordinator's runs, each with its standing so far.
struct stop_runs {};

using coordinator_actor = caf::typed_actor<caf::reacts_to<start_run>, caf::reacts_to<stop_runs>>;

/// The coordinator serves any number of runs, also at once. When it exits, so do they.
coordinator_actor spawn_coordinator(caf::actor_system& system);

/// Needed only if the application's agents, protocol or listener live on other nodes.
void add_message_types(caf::actor_system_config& config);

namespace wire {

/// True for the types that cross the network in topcut's own encoding. CAF 0.17 alters or hangs on some
/// doubles.
template <class T>
inline constexpr bool is_message =
    std::disjunction_v<std::is_same<T, assignments>, std::is_same<T, reports>, std::is_same<T, problem>,
                       std::is_same<T, outcome>, std::is_same<T, step>, std::is_same<T, progress>,
                       std::is_same<T, notice>, std::is_same<T, result>, std::is_same<T, run_failure>,
                       std::is_same<T, stop_runs>>;

template <class T>
std::vector<char> encode(const T& message);

/// False if the bytes are not one whole message of this type.
template <class T>
bool decode(std::span<const char> bytes, T& message);

} // namespace wire

template <class Inspector, class T>
  requires wire::is_message<T>
Inspector::result_type inspect(Inspector& inspector, T& message) {
  if constexpr (std::is_void_v<typename Inspector::result_type>) {
    inspector(caf::meta::type_name("topcut"));
  } else if constexpr (Inspector::reads_state) {
    auto bytes = wire::encode(message);
    return inspector(bytes);
  } else {
    std::vector<char> bytes;
    if (auto failure = inspector(bytes))
      return failure;
    return wire::decode(bytes, message) ? caf::error() : caf::error(caf::sec::invalid_argument);
  }
}

} // namespace topcut

CAF_ALLOW_UNSAFE_MESSAGE_TYPE(topcut::start_run)
