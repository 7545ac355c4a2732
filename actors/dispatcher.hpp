#pragma once

#include "actors/slot_paces.hpp"
#include "engine/work_source.hpp"
#include "stats/numbers.hpp"

#include <deque>
#include <map>

namespace topcut {

/// Slot to coordinator: a copy of finished pulls, for the run file, for the limit on cost, and for whoever
/// may take over.
struct finished_pulls {
  std::uint64_t ticket = 0;
  std::uint64_t sequence = 0; ///< Rises from 1 within a ticket.
  std::size_t position = 0;   ///< Of their assignment in its message.
  pull_log log{};
  double unscored_cost = 0; ///< What checks of the node have cost since the last message.
};

/// Hands work to free slots, and gathers exactly one report for each assignment, through any loss of slots.
/// It sends nothing itself, and is told the time in seconds.
class dispatcher {
public:
  void add_slot(slot_id slot);

  /// Its assignments go back in the queue, and whatever it sends later is dropped.
  void remove_slot(slot_id slot);

  std::size_t slots() const { return paces_.count(); }

  /// `work` must last until `end`. No pull starts once new ones have taken `limit`.
  void begin(work_source& work, double now, spending limit = {infinity, infinity});

  /// The next message to send, if a slot is free and work is waiting.
  std::optional<std::pair<slot_id, assignments>> next(double now);

  /// What came of a slot's reply.
  struct receipt {
    bool taken = false; ///< False if it was late or repeated.
    pull_count pulls = 0;
    std::size_t trials = 0;
    std::optional<std::string> failure{};
    bool node_failed = false;
  };

  receipt take(reports&& reply, double now);

  /// Notes pulls that a slot has finished, so that no other slot makes them again. False if they were
  /// dropped. Those of a round that was cut short are still taken, as they were paid for.
  bool remember(const finished_pulls& message);

  /// True if the limit is reached, and no pull is under way.
  bool is_exhausted(double now) const { return has_reached_limit(now) && loans_.empty(); }

  /// Under a limit, the costs of the work's new pulls.
  const std::vector<arm_details>& costs() const { return costs_; }

  void end();

private:
  /// The work of one message.
  struct loan {
    slot_id slot = 0;
    std::vector<work_piece> pieces{};
    double size = 0;
    double sent_at = 0;
    double cost_allowed = 0; ///< What is left of it.
    std::uint64_t sequence = 0;
  };

  bool is_limited() const { return cost_left_ < infinity || deadline_ < infinity; }
  bool has_reached_limit(double now) const { return cost_left_ <= 0 || now >= deadline_; }
  double cost_to_allow() const;
  double room_for(slot_id slot, double cost_allowed, double now) const;
  void fill(loan& lent, double room, oversize first);
  std::optional<work_piece> next_piece(double room, oversize otherwise);
  void put_back(std::span<work_piece> pieces);
  void charge(double cost, pull_count pulls);
  void accept(work_piece& piece, report& reply, const loan& lent, receipt& got);

  slot_paces paces_;
  std::deque<slot_id> free_;
  std::map<std::uint64_t, loan> loans_;              ///< By ticket.
  std::map<std::uint64_t, std::uint64_t> cut_short_; ///< The sequences of tickets that outlasted their round.
  std::uint64_t last_ticket_ = 0;
  work_source* work_ = nullptr;
  std::deque<work_piece> returned_;
  double waiting_ = 0;
  double deadline_ = infinity;
  double cost_left_ = infinity;
  double unscored_cost_ = 0; ///< Of all rounds. The run does not know of it.
  tally pull_cost_;
  std::vector<arm_details> costs_;
};

} // namespace topcut
