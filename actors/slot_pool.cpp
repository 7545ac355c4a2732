#include "actors/slot_pool.hpp"

#include <fmt/core.h>

namespace topcut {

slot_pool::slot_pool(hub_actor::pointer self, slot_pool_config terms, dispatcher& rota)
    : self_(self), terms_(std::move(terms)), rota_(rota), assembled_(terms_.workers_to_await == 0) {}

dispatcher::slot_id slot_pool::add_slot(const agent_actor& slot) {
  slots_.emplace(++last_slot_, slot);
  rota_.add_slot(last_slot_);
  return last_slot_;
}

void slot_pool::remove_slot(dispatcher::slot_id id) {
  rota_.remove_slot(id);
  slots_.erase(id);
}

void slot_pool::dismiss_slots() {
  for (const auto& [address, slot] : local_)
    self_->send_exit(slot, caf::exit_reason::user_shutdown);
  while (!slots_.empty())
    remove_slot(slots_.begin()->first);
}

void slot_pool::disband() {
  disbanded_ = true;
  dismiss_slots();
  for (const auto& [address, each] : workers_)
    caf::anon_send(each.handle, release{terms_.local.stop.stop_requested()});
}

void slot_pool::brief(new_arms message) {
  dismiss_slots();
  arms_ = std::make_shared<const new_arms>(std::move(message));
  encoded_arms_.clear();
  ++briefings_;
  terms_.local.arms = {arms_, &arms_->arms};
  for (std::size_t i = 0; i < terms_.local_slots; ++i) {
    const auto slot = spawn_slot(self_->system(), terms_.local);
    local_.emplace(slot.address(), slot);
    self_->monitor(slot);
    add_slot(slot);
  }
  for (const agent_actor& slot : terms_.own_agents) {
    self_->monitor(slot);
    add_slot(slot);
  }
  for (const auto& [address, each] : workers_)
    send_briefing(each.handle);
}

void slot_pool::send_briefing(const caf::actor& to) {
  constexpr std::size_t part_bytes = std::size_t{1} << 20U;
  if (encoded_arms_.empty())
    encoded_arms_ = wire::encode(*arms_);
  for (std::span<const char> left = encoded_arms_; !left.empty();) {
    const auto part = left.first(std::min(part_bytes, left.size()));
    left = left.subspan(part.size());
    caf::anon_send(to, briefing{briefings_, {part.begin(), part.end()}, left.empty()});
  }
}

void slot_pool::greet(const hello& message) {
  if (disbanded_)
    return;
  workers_.insert_or_assign(message.worker.address(), worker{message.worker, message.name});
  self_->monitor(message.worker);
  if (arms_)
    send_briefing(message.worker);
}

void slot_pool::enlist(const topcut::enlist& message) {
  const auto found = workers_.find(message.worker.address());
  if (found == workers_.end() || message.briefing != briefings_ || disbanded_)
    return;
  worker& joined = found->second;
  // A study briefs its workers for each cell, and the user hears only of changes.
  const bool is_new = std::exchange(joined.slots, {}).empty();
  const bool new_refusal = std::exchange(joined.refusal, message.refusal) != message.refusal;
  for (const agent_actor& slot : message.slots)
    joined.slots.push_back(add_slot(slot));
  assembled_ = assembled_ || ready_workers() >= terms_.workers_to_await;
  if (const std::size_t count = message.slots.size(); count > 0 && is_new)
    terms_.notify(fmt::format("Worker {} joined with {} slot{}.{}", joined.name, count, count == 1 ? "" : "s",
                              outlook()));
  else if (count == 0 && new_refusal)
    terms_.notify(fmt::format("Worker {} cannot take part. {}{}", joined.name, message.refusal, outlook()));
}

void slot_pool::mourn(const caf::actor_addr& actor) {
  local_.erase(actor);
  if (const auto slot =
          std::ranges::find(slots_, actor, [](const auto& each) { return each.second.address(); });
      slot != slots_.end())
    remove_slot(slot->first);
  drop_worker(actor, "was lost");
}

void slot_pool::see_off(const caf::actor_addr& actor) {
  if (const auto found = workers_.find(actor); found != workers_.end() && !disbanded_)
    caf::anon_send(found->second.handle, release{});
  drop_worker(actor, "left");
}

void slot_pool::drop_worker(const caf::actor_addr& actor, std::string_view controls) {
  const auto gone = workers_.extract(actor);
  if (!gone || gone.mapped().slots.empty() || disbanded_)
    return;
  for (const dispatcher::slot_id id : gone.mapped().slots)
    remove_slot(id);
  const std::string wait = outlook();
  terms_.notify(fmt::format("Worker {} {}.{}", gone.mapped().name, controls,
                            wait.empty() ? " Its assignments go to others." : wait));
}

std::size_t slot_pool::ready_workers() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(workers_, [](const auto& each) { return !each.second.slots.empty(); }));
}

std::string slot_pool::outlook() const {
  if (!assembled_) {
    const std::size_t missing = terms_.workers_to_await - ready_workers();
    return fmt::format(" The run waits for {} more worker{}.", missing, missing == 1 ? "" : "s");
  }
  return ready_workers() == 0 && rota_.slots() == 0 ? " No worker is left, so the run waits for one to join."
                                                    : "";
}

std::optional<std::string> slot_pool::worker_with(const caf::actor_addr& slot) const {
  for (const auto& [address, each] : workers_)
    if (address.node() == slot.node())
      return each.name;
  return std::nullopt;
}

} // namespace topcut
