#include "actors/slot_pool.hpp"

#include "text/display.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace topcut {

slot_pool::slot_pool(round_actor::pointer self, slot_pool_config config, dispatcher& work)
    : self_(self), config_(std::move(config)), dispatcher_(work), ready_(config_.workers_to_await == 0) {}

slot_id slot_pool::add_slot(const agent_actor& slot) {
  slots_.emplace(++last_slot_, slot);
  dispatcher_.add_slot(last_slot_);
  return last_slot_;
}

void slot_pool::remove_slot(slot_id id) {
  dispatcher_.remove_slot(id);
  slots_.erase(id);
}

void slot_pool::remove_slot_at(const caf::actor_addr& actor) {
  const auto slot = std::ranges::find(slots_, actor, [](const auto& each) { return each.second.address(); });
  if (slot != slots_.end())
    remove_slot(slot->first);
}

void slot_pool::remove_all_slots() {
  if (const auto group = std::exchange(local_group_, nullptr))
    group->request_exit();
  while (!slots_.empty())
    remove_slot(slots_.begin()->first);
}

void slot_pool::close() {
  closed_ = true;
  remove_all_slots();
  for (const auto& [address, each] : workers_)
    caf::anon_send(each.handle, release_worker{config_.local.stop.stop_requested()});
}

void slot_pool::set_arms(new_arms message) {
  remove_all_slots();
  arms_ = std::make_shared<const new_arms>(std::move(message));
  encoded_arms_.clear();
  ++arms_number_;
  slot_config local = config_.local;
  local.arms = {arms_, &arms_->arms};
  local.coordinator = round_actor(self_);
  local_group_ = std::make_shared<slot_group>(self_->system(), std::move(local), config_.local_slots);
  for (const agent_actor& slot : local_group_->slots()) {
    local_.emplace(slot.address(), local_group_);
    self_->monitor(slot);
    add_slot(slot);
  }
  for (const agent_actor& slot : config_.own_agents) {
    self_->monitor(slot);
    add_slot(slot);
  }
  for (const auto& [address, each] : workers_)
    send_arms(each.handle);
}

void slot_pool::send_arms(const caf::actor& to) {
  constexpr std::size_t part_bytes = std::size_t{1} << 20U;
  if (encoded_arms_.empty())
    encoded_arms_ = wire::encode(*arms_);
  for (std::span<const char> left = encoded_arms_; !left.empty();) {
    const auto part = left.first(std::min(part_bytes, left.size()));
    left = left.subspan(part.size());
    caf::anon_send(to, arms_part{arms_number_, {part.begin(), part.end()}, left.empty()});
  }
}

void slot_pool::add_worker(const worker_joined& message) {
  if (closed_)
    return;
  workers_.insert_or_assign(message.worker.address(), worker{message.worker, message.name});
  self_->monitor(message.worker);
  if (arms_)
    send_arms(message.worker);
}

void slot_pool::register_slots(const slot_offer& message) {
  const auto entry = workers_.find(message.worker.address());
  if (entry == workers_.end() || message.arms_number != arms_number_ || closed_)
    return;
  worker& joined = entry->second;
  // A study sends its workers new arms for each cell, and the user hears only of changes.
  const bool is_new = std::exchange(joined.slots, {}).empty();
  const bool new_refusal = std::exchange(joined.refusal, message.refusal) != message.refusal;
  for (const agent_actor& slot : message.slots)
    joined.slots.push_back(add_slot(slot));
  ready_ = ready_ || ready_workers() >= config_.workers_to_await;
  if (const std::size_t count = message.slots.size(); count > 0 && is_new)
    config_.notify(
        fmt::format("Worker {} joined with {}.{}", joined.name, counted(count, "slot"), waiting_notice()));
  else if (count == 0 && new_refusal)
    config_.notify(
        fmt::format("Worker {} cannot take part. {}{}", joined.name, message.refusal, waiting_notice()));
}

void slot_pool::on_down(const caf::actor_addr& actor) {
  local_.erase(actor);
  remove_slot_at(actor);
  remove_worker(actor, "was lost");
}

void slot_pool::on_worker_left(const caf::actor_addr& actor) {
  if (const auto entry = workers_.find(actor); entry != workers_.end() && !closed_)
    caf::anon_send(entry->second.handle, release_worker{});
  remove_worker(actor, "left");
}

void slot_pool::remove_worker(const caf::actor_addr& actor, std::string_view what_happened) {
  const auto gone = workers_.extract(actor);
  if (!gone || gone.mapped().slots.empty() || closed_)
    return;
  for (const slot_id id : gone.mapped().slots)
    remove_slot(id);
  const std::string waiting = waiting_notice();
  config_.notify(fmt::format("Worker {} {}.{}", gone.mapped().name, what_happened,
                             waiting.empty() ? " Its assignments go to others." : waiting));
}

bool slot_pool::drop_node(const caf::actor_addr& slot, const std::string& reason) {
  const auto on_other_node = [&](const auto& each) { return each.second.node() != slot.node(); };
  if (config_.own_agents.empty() ? std::ranges::none_of(slots_, on_other_node) : dispatcher_.slots() == 0)
    return false;
  std::string name = "One of the application's agents";
  if (const auto address = worker_on_node_of(slot)) {
    worker& broken = workers_.at(*address);
    name = "Worker " + broken.name;
    for (const slot_id id : std::exchange(broken.slots, {}))
      remove_slot(id);
    caf::anon_send(broken.handle, worker_dropped{reason});
  } else if (is_local(slot)) {
    name = "The run's own node";
    local_group_->cancel();
    for (const agent_actor& each : local_group_->slots())
      remove_slot_at(each.address());
  }
  config_.notify(
      fmt::format("{} was dropped, as no pull works there. Its assignments go to others.\n{}", name, reason));
  return true;
}

std::size_t slot_pool::ready_workers() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(workers_, [](const auto& each) { return !each.second.slots.empty(); }));
}

std::string slot_pool::waiting_notice() const {
  if (!ready_) {
    const std::size_t missing = config_.workers_to_await - ready_workers();
    return fmt::format(" The run waits for {}.", counted(missing, "more worker"));
  }
  return ready_workers() == 0 && dispatcher_.slots() == 0
             ? " No worker is left, so the run waits for one to join."
             : "";
}

std::optional<caf::actor_addr> slot_pool::worker_on_node_of(const caf::actor_addr& slot) const {
  for (const auto& [address, each] : workers_)
    if (address.node() == slot.node())
      return address;
  return std::nullopt;
}

std::optional<std::string> slot_pool::worker_with(const caf::actor_addr& slot) const {
  const auto address = worker_on_node_of(slot);
  return address ? std::optional(workers_.at(*address).name) : std::nullopt;
}

} // namespace topcut
