#pragma once

// The messages and interfaces of topcut's own actors. Those that applications see are in <topcut/actors.hpp>.

#include "actors/dispatcher.hpp"
#include "engine/split_plan.hpp"

#include <topcut/actors.hpp>

#include <caf/all.hpp>

namespace topcut {

/// Protocol actor to coordinator: play this round.
struct round_order {
  plan jobs{};
  pull_rules rules{};
  split_rule split{};
  pull_log known{};
  spending limit{infinity, infinity}; ///< What its new pulls may take.
};

enum class round_end { complete, stopped, limit_reached };

/// Its reply. A round that is not complete gives the outcome of its first pulls.
struct round_report {
  round_outcome round{};
  round_end end = round_end::complete;
  std::optional<std::string> failure{};
  double utilization = 0; ///< Since the first round.
};

/// To the coordinator: the arms that are pulled from now on.
struct new_arms {
  topcut::arms arms{};
};

/// Coordinator to worker: part of an encoded `new_arms`, which may hold a table of any size.
struct arms_part {
  std::uint64_t arms_number = 0; ///< Counts the `new_arms`, from 1.
  std::vector<char> bytes{};
  bool last = false;
};

/// To the protocol actor: play on.
struct proceed {};

/// To the coordinator or a worker: time has passed, or a stop has been asked for.
struct wake_up {};

/// To the coordinator: exit, once the local slots have and the workers have left.
struct shut_down {
  bool overdue = false; ///< The workers have had their time.
};

/// Coordinator to worker: your part in the run is over.
struct release_worker {
  bool at_once = false; ///< Pulls may be under way, and are cancelled.
};

/// Coordinator to worker: no pull works on your node, so it gets no more of these arms.
struct worker_dropped {
  std::string reason{};
};

/// Worker to coordinator: its slots have exited, so all their finished pulls went before this.
struct worker_left {};

/// Worker to coordinator, on connecting.
struct worker_joined {
  caf::actor worker{};
  std::string name{};
};

/// Worker to coordinator, once it has the arms: its slots, or why it has none.
struct slot_offer {
  caf::actor worker{};
  std::uint64_t arms_number = 0;
  std::vector<agent_actor> slots{};
  std::string refusal{};
};

template <class Inspector>
Inspector::result_type inspect(Inspector& inspector, worker_joined& message) {
  return inspector(message.worker, message.name);
}

template <class Inspector>
Inspector::result_type inspect(Inspector& inspector, slot_offer& message) {
  return inspector(message.worker, message.arms_number, message.slots, message.refusal);
}

// clang-format off
template <> inline constexpr bool wire::is_message<round_order> = true;
template <> inline constexpr bool wire::is_message<round_report> = true;
template <> inline constexpr bool wire::is_message<new_arms> = true;
template <> inline constexpr bool wire::is_message<arms_part> = true;
template <> inline constexpr bool wire::is_message<finished_pulls> = true;
template <> inline constexpr bool wire::is_message<proceed> = true;
template <> inline constexpr bool wire::is_message<wake_up> = true;
template <> inline constexpr bool wire::is_message<shut_down> = true;
template <> inline constexpr bool wire::is_message<release_worker> = true;
template <> inline constexpr bool wire::is_message<worker_dropped> = true;
template <> inline constexpr bool wire::is_message<worker_left> = true;

/// The coordinator as topcut's own actors see it. A study hands it whole assignments, as if it were one slot.
using round_actor = caf::typed_actor<
    caf::reacts_to<new_arms>,
    caf::replies_to<round_order>::with<round_report>,
    caf::replies_to<assignments>::with<reports>,
    caf::reacts_to<reports>,
    caf::reacts_to<finished_pulls>,
    caf::reacts_to<worker_joined>,
    caf::reacts_to<slot_offer>,
    caf::reacts_to<worker_left>,
    caf::reacts_to<wake_up>,
    caf::reacts_to<shut_down>>;
// clang-format on

/// What two nodes must agree on: the version, and a digest of the layout of all messages.
std::string wire_version();

} // namespace topcut
