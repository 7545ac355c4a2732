#pragma once

// The messages and interfaces of topcut's own actors. Those that applications see are in <topcut/actors.hpp>.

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
};

/// Its reply. A round that was stopped gives the outcome of its first agents.
struct round_report {
  round_outcome round{};
  bool stopped = false;
  std::optional<std::string> failure{};
  double utilization = 0; ///< Since the first round.
};

/// To the coordinator: the arms that are pulled from now on.
struct new_arms {
  topcut::arms arms{};
};

/// Coordinator to worker: part of an encoded `new_arms`, which may hold a table of any size.
struct briefing {
  std::uint64_t number = 0;
  std::vector<char> part{};
  bool last = false;
};

/// Remote slot to coordinator: a copy of finished pulls, for the run file and for whoever may take over.
struct finished_pulls {
  std::uint64_t ticket = 0;
  std::uint64_t sequence = 0; ///< Rises from 1 within a ticket.
  std::size_t agent = 0;
  pull_log log{};
};

/// To the protocol actor: play on.
struct proceed {};

/// To the coordinator or a worker: a stop has been asked for.
struct halt {};

/// To the coordinator: exit, once the local slots have and the workers have said farewell.
struct disband {
  bool overdue = false; ///< The workers have had their time.
};

/// Coordinator to worker: your part in the run is over.
struct release {
  bool at_once = false; ///< Pulls may be under way, and are cancelled.
};

/// Worker to coordinator: its slots have exited, so all their finished pulls went before this.
struct farewell {};

/// Worker to coordinator, on connecting.
struct hello {
  caf::actor worker{};
  std::string name{};
};

/// Worker to coordinator, after a briefing: its slots, or why it has none.
struct enlist {
  caf::actor worker{};
  std::uint64_t briefing = 0;
  std::vector<agent_actor> slots{};
  std::string refusal{};
};

template <class Inspector>
typename Inspector::result_type inspect(Inspector& inspector, hello& message) {
  return inspector(message.worker, message.name);
}

template <class Inspector>
typename Inspector::result_type inspect(Inspector& inspector, enlist& message) {
  return inspector(message.worker, message.briefing, message.slots, message.refusal);
}

// clang-format off
template <> inline constexpr bool wire::is_message<round_order> = true;
template <> inline constexpr bool wire::is_message<round_report> = true;
template <> inline constexpr bool wire::is_message<new_arms> = true;
template <> inline constexpr bool wire::is_message<briefing> = true;
template <> inline constexpr bool wire::is_message<finished_pulls> = true;
template <> inline constexpr bool wire::is_message<proceed> = true;
template <> inline constexpr bool wire::is_message<halt> = true;
template <> inline constexpr bool wire::is_message<disband> = true;
template <> inline constexpr bool wire::is_message<release> = true;
template <> inline constexpr bool wire::is_message<farewell> = true;

/// The coordinator as topcut's own actors see it. A study hands it whole assignments, as if it were one slot.
using hub_actor = caf::typed_actor<
    caf::reacts_to<new_arms>,
    caf::replies_to<round_order>::with<round_report>,
    caf::replies_to<assignments>::with<reports>,
    caf::reacts_to<reports>,
    caf::reacts_to<finished_pulls>,
    caf::reacts_to<hello>,
    caf::reacts_to<enlist>,
    caf::reacts_to<farewell>,
    caf::reacts_to<halt>,
    caf::reacts_to<disband>>;
// clang-format on

using host_actor = caf::typed_actor<caf::reacts_to<proceed>>;

/// What two nodes must agree on: the version, and a digest of the layout of all messages.
std::string dialect();

} // namespace topcut
