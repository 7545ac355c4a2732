#include "actors/dispatcher.hpp"

#include "arms/pull_index.hpp"
#include "arms/pull_log.hpp"

#include <algorithm>
#include <utility>

namespace topcut {
namespace {

/// A message gets no further assignment once it or its reply would hold this many entries.
constexpr pull_count most_message_entries = pull_count{1} << 18U;

pull_count message_entries(const assignment& work) {
  constexpr pull_count of_any_assignment = 16;
  const plan& jobs = work.jobs;
  pull_count entries = of_any_assignment + jobs.batches.size() + work.known.values.size();
  if (jobs.keep_values || work.itemize)
    entries += jobs.cost();
  for (const local_job& job : jobs.local_jobs)
    entries += job.arms.size();
  if (jobs.joint)
    entries +=
        jobs.joint->arms.size() * std::min<pull_count>(jobs.joint->count, jobs.joint->arms.size() + 64);
  return entries + (work.trials ? work.trials->count * work.trials->problem.places : 0);
}

/// Agents can be the application's own, so a report is checked before anything indexes into it.
bool answers(const assignment& work, const report& reply) {
  const plan& jobs = work.jobs;
  const outcome& results = reply.results;
  const auto covers = [](const local_job& job, const local_outcome& got) {
    return job.arms.size() == got.tallies.size();
  };
  const bool has_values = jobs.keep_values || (work.itemize && jobs.joint);
  return reply.agent == work.agent &&
         (jobs.local_jobs.empty() ? results.pulls == jobs.cost() : results.pulls <= jobs.cost()) &&
         std::ranges::equal(jobs.batches, results.tallies, {}, &batch::count, &tally::count) &&
         results.values.size() == (has_values ? results.pulls : 0) &&
         std::ranges::equal(jobs.local_jobs, results.local_outcomes, covers) &&
         results.joint_arms.size() == (jobs.joint ? jobs.joint->arms.size() : 0);
}

} // namespace

void dispatcher::add_slot(slot_id slot) {
  if (paces_.add(slot))
    free_.push_back(slot);
}

void dispatcher::remove_slot(slot_id slot) {
  paces_.remove(slot);
  std::erase(free_, slot);
  const auto lost = std::ranges::find(loans_, slot, [](const auto& entry) { return entry.second.slot; });
  if (lost == loans_.end())
    return;
  put_back(lost->second.pieces);
  loans_.erase(lost);
}

void dispatcher::put_back(std::span<work_piece> pieces) {
  for (work_piece& piece : pieces) {
    assignment& work = piece.part.work;
    work.known = pull_index(std::move(work.known)).within(work.jobs);
    waiting_ += size_of(work);
    returned_.push_back(std::move(piece));
  }
}

void dispatcher::begin(work_source& work, double now, spending limit) {
  work_ = &work;
  waiting_ = work.size();
  deadline_ = now + limit.seconds;
  cost_left_ = limit.cost - unscored_cost_;
  costs_.clear();
}

std::optional<std::pair<slot_id, assignments>> dispatcher::next(double now) {
  if (work_ == nullptr || free_.empty())
    return std::nullopt;
  loan lent{.slot = free_.front(), .sent_at = now, .cost_allowed = cost_to_allow()};
  if (lent.cost_allowed <= 0 || has_reached_limit(now))
    fill(lent, 0, oversize::leave); // Work whose pulls are all known takes nothing.
  else
    fill(lent, room_for(lent.slot, lent.cost_allowed, now),
         paces_.has_cheap_pulls(lent.slot) ? oversize::give : oversize::cut);
  if (lent.pieces.empty())
    return std::nullopt;
  free_.pop_front();
  assignments message{
      .ticket = ++last_ticket_, .cost_allowed = lent.cost_allowed, .seconds_allowed = deadline_ - now};
  message.each.reserve(lent.pieces.size());
  for (const work_piece& piece : lent.pieces)
    message.each.push_back(piece.part.work);
  const slot_id slot = lent.slot;
  loans_.emplace(message.ticket, std::move(lent));
  return std::pair(slot, std::move(message));
}

/// The allowances that are out never add up to more than is left, so each slot can pass the limit by only the
/// pull that it has begun.
double dispatcher::cost_to_allow() const {
  double unpromised = cost_left_;
  if (unpromised < infinity)
    for (const auto& [ticket, lent] : loans_)
      unpromised -= std::max(0.0, lent.cost_allowed);
  return unpromised / real(2 * slots());
}

/// Messages shrink as a limit nears, so that few are left unfinished.
double dispatcher::room_for(slot_id slot, double cost_allowed, double now) const {
  double room = paces_.room(slot, waiting_, work_->size(), (deadline_ - now) / 4);
  if (pull_cost_.mean > 0)
    room = std::min(room, cost_allowed / (2 * pull_cost_.mean));
  return std::max(room, 1.0);
}

void dispatcher::fill(loan& lent, double room, oversize first) {
  for (pull_count entries = 0; entries < most_message_entries;) {
    auto piece = next_piece(room - lent.size, lent.size == 0 ? first : oversize::leave);
    if (!piece)
      break;
    lent.size += size_of(piece->part.work);
    entries += message_entries(piece->part.work);
    lent.pieces.push_back(std::move(*piece));
  }
  waiting_ -= lent.size;
}

std::optional<work_piece> dispatcher::next_piece(double room, oversize otherwise) {
  if (returned_.empty())
    return work_->next(room, otherwise);
  if (otherwise == oversize::leave && size_of(returned_.front().part.work) > room)
    return std::nullopt;
  work_piece piece = std::move(returned_.front());
  returned_.pop_front();
  return piece;
}

dispatcher::receipt dispatcher::take(reports&& reply, double now) {
  auto entry = loans_.extract(reply.ticket);
  if (!entry)
    return {};
  loan& lent = entry.mapped();
  receipt got{.taken = true};
  std::size_t accepted = 0;
  for (report& each : reply.each) {
    if (!each.failure && (accepted == lent.pieces.size() || !answers(lent.pieces[accepted].part.work, each)))
      each = {.failure = "An agent's report does not match its assignment. It needs the agent's number, one "
                         "tally of the right count for each batch, and the number of pulls."};
    if (each.failure) {
      got.failure = std::move(each.failure);
      got.node_failed = each.node_failed;
      break;
    }
    accept(lent.pieces[accepted++], each, lent, got);
  }
  put_back(std::span(lent.pieces).subspan(accepted));
  if (got.failure || (accepted < lent.pieces.size() && !reply.allowance_used)) {
    remove_slot(lent.slot);
    return got;
  }
  const double elapsed = now - lent.sent_at;
  if (!reply.allowance_used)
    paces_.measure(lent.slot, lent.size, reply.seconds > 0 ? reply.seconds : elapsed, elapsed);
  free_.push_back(lent.slot);
  return got;
}

void dispatcher::accept(work_piece& piece, report& reply, const loan& lent, receipt& got) {
  // The application's own agents send no copies of their pulls, so only their reports tell the costs.
  if (is_limited() && lent.sequence == 0 && piece.part.work.known.values.empty())
    for (const arm_details& each : reply.results.details) {
      charge(each.cost.mean * real(each.cost.count), each.cost.count);
      add_details(costs_, {each.arm, each.cost});
    }
  got.pulls += reply.results.pulls;
  got.trials += reply.trials.size();
  work_->finish(std::move(piece), std::move(reply));
}

void dispatcher::charge(double cost, pull_count pulls) {
  cost_left_ -= cost;
  if (pulls > 0)
    pull_cost_.merge({pulls, cost / real(pulls)});
}

bool dispatcher::remember(const finished_pulls& message) {
  const auto current = loans_.find(message.ticket);
  if (current == loans_.end()) {
    const auto late = cut_short_.find(message.ticket);
    if (late == cut_short_.end() || message.sequence <= late->second)
      return false;
    late->second = message.sequence;
    return true;
  }
  loan& lent = current->second;
  if (message.sequence <= lent.sequence || message.position >= lent.pieces.size())
    return false;
  lent.sequence = message.sequence;
  lent.pieces[message.position].part.work.known.append(message.log);
  if (is_limited()) {
    const double cost = total_cost(message.log.costs) + message.unscored_cost;
    charge(cost, message.log.values.size());
    lent.cost_allowed -= cost;
    unscored_cost_ += message.unscored_cost;
    add_costs(costs_, message.log);
  }
  return true;
}

void dispatcher::end() {
  // Slots that are still at work get no more, and only their finished pulls are heard.
  for (const auto& [ticket, lent] : std::exchange(loans_, {})) {
    cut_short_.emplace(ticket, lent.sequence);
    paces_.remove(lent.slot);
  }
  returned_.clear();
  work_ = nullptr;
}

} // namespace topcut
