#pragma once

#include "actors/agent.hpp"
#include "actors/dispatcher.hpp"

namespace topcut {

struct slot_pool_config {
  slot_terms local{}; ///< Without the arms, which come with each briefing.
  std::size_t local_slots = 0;
  std::vector<agent_actor> own_agents{};
  std::size_t workers_to_await = 0;
  bool listening = false;
  std::function<void(std::string)> notify{};
};

/// The slots that a coordinator can use: its own, the application's, and those of workers that come and go.
class slot_pool {
public:
  slot_pool(hub_actor::pointer self, slot_pool_config terms, dispatcher& rota);

  /// Replaces all slots with ones that pull these arms.
  void brief(new_arms message);

  void greet(const hello& message);
  void enlist(const topcut::enlist& message);
  void mourn(const caf::actor_addr& actor);

  /// Lets a worker go that has said farewell.
  void see_off(const caf::actor_addr& actor);

  /// Tells the local slots to exit, and the workers to leave.
  void disband();

  /// True once the awaited workers have joined.
  bool assembled() const { return assembled_; }

  /// True if no slot is left and none can come.
  bool extinct() const { return rota_.slots() == 0 && !terms_.listening; }

  bool disbanded() const { return disbanded_; }
  bool has_local_slots() const { return !local_.empty(); }
  bool has_workers() const { return !workers_.empty(); }
  bool is_local(const caf::actor_addr& actor) const { return local_.contains(actor); }
  const agent_actor& slot(dispatcher::slot_id id) const { return slots_.at(id); }

  /// The name of the worker that has this slot, if one does.
  std::optional<std::string> worker_with(const caf::actor_addr& slot) const;

private:
  struct worker {
    caf::actor handle;
    std::string name;
    std::vector<dispatcher::slot_id> slots{}; ///< Those of its last briefing, even once that is replaced.
    std::string refusal{};
  };

  dispatcher::slot_id add_slot(const agent_actor& slot);
  void remove_slot(dispatcher::slot_id id);
  void dismiss_slots();
  void send_briefing(const caf::actor& to);
  void drop_worker(const caf::actor_addr& actor, std::string_view controls);
  std::size_t ready_workers() const;

  /// A sentence on what the run is waiting for, after a space, or nothing if it can go on.
  std::string outlook() const;

  hub_actor::pointer self_;
  slot_pool_config terms_;
  dispatcher& rota_;
  std::map<dispatcher::slot_id, agent_actor> slots_;
  dispatcher::slot_id last_slot_ = 0;
  std::map<caf::actor_addr, agent_actor> local_; ///< Those that have not yet exited.
  std::map<caf::actor_addr, worker> workers_;
  std::shared_ptr<const new_arms> arms_;
  std::vector<char> encoded_arms_;
  std::uint64_t briefings_ = 0;
  bool assembled_;
  bool disbanded_ = false;
};

} // namespace topcut
