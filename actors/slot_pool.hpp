#pragma once

#include "actors/dispatcher.hpp"
#include "actors/slot_group.hpp"

namespace topcut {

struct slot_pool_config {
  slot_config local{}; ///< Without the arms and the coordinator.
  std::size_t local_slots = 0;
  std::vector<agent_actor> own_agents{};
  std::size_t workers_to_await = 0;
  bool listening = false;
  std::function<void(std::string)> notify{};
};

/// The slots that a coordinator can use: its own, the application's, and those of workers that come and go.
class slot_pool {
public:
  slot_pool(round_actor::pointer self, slot_pool_config config, dispatcher& work);

  /// Replaces all slots with ones that pull these arms. Throws `run_error` if they cannot be started.
  void set_arms(new_arms message);

  void add_worker(const worker_joined& message);
  void register_slots(const slot_offer& message);
  void on_down(const caf::actor_addr& actor);
  void on_worker_left(const caf::actor_addr& actor);

  /// Takes all slots of this slot's node out of the run, unless no other node has any. True if it did.
  bool drop_node(const caf::actor_addr& slot, const std::string& reason);

  /// Tells the local slots to exit, and the workers to leave.
  void close();

  /// True once the awaited workers have joined.
  bool is_ready() const { return ready_; }

  /// True if no slot is left and none can come.
  bool is_empty_for_good() const { return dispatcher_.slots() == 0 && !config_.listening; }

  bool is_closed() const { return closed_; }
  bool has_local_slots() const { return !local_.empty(); }
  bool has_workers() const { return !workers_.empty(); }
  bool is_local(const caf::actor_addr& actor) const { return local_.contains(actor); }
  const agent_actor& slot(slot_id id) const { return slots_.at(id); }

  /// The name of the worker that has this slot, if one does.
  std::optional<std::string> worker_with(const caf::actor_addr& slot) const;

private:
  struct worker {
    caf::actor handle;
    std::string name;
    std::vector<slot_id> slots{}; ///< Those for the last arms that it got, even once those are replaced.
    std::string refusal{};
  };

  slot_id add_slot(const agent_actor& slot);
  void remove_slot(slot_id id);
  void remove_slot_at(const caf::actor_addr& actor);
  void remove_all_slots();
  void send_arms(const caf::actor& to);
  void remove_worker(const caf::actor_addr& actor, std::string_view what_happened);
  std::optional<caf::actor_addr> worker_on_node_of(const caf::actor_addr& slot) const;
  std::size_t ready_workers() const;

  /// A sentence on what the run is waiting for, after a space, or nothing if it can go on.
  std::string waiting_notice() const;

  round_actor::pointer self_;
  slot_pool_config config_;
  dispatcher& dispatcher_;
  std::map<slot_id, agent_actor> slots_;
  slot_id last_slot_ = 0;
  std::map<caf::actor_addr, std::shared_ptr<slot_group>> local_; ///< The slots that have not yet exited.
  std::shared_ptr<slot_group> local_group_;                      ///< Those for the present arms.
  std::map<caf::actor_addr, worker> workers_;
  std::shared_ptr<const new_arms> arms_;
  std::vector<char> encoded_arms_;
  std::uint64_t arms_number_ = 0;
  bool ready_;
  bool closed_ = false;
};

} // namespace topcut
