#pragma once

#include "arms/pull_index.hpp"
#include "engine/gatherer.hpp"
#include "engine/work_source.hpp"

#include <deque>
#include <map>
#include <memory>

namespace topcut {

/// One round's work, in assignments of whatever size the slots have room for.
///
/// A part that is too long for a slot is cut into pieces. Those come back as single values, which are folded
/// as the one slot would have, so the outcome has the same bits however the work was shared.
class round_work final : public work_source {
public:
  round_work(plan jobs, const pull_rules& rules, const split_rule& rule, pull_log known);
  round_work(const round_work&) = delete;
  round_work& operator=(const round_work&) = delete;
  ~round_work() override;

  std::optional<work_piece> next(double room, oversize otherwise) override;
  void finish(work_piece piece, report reply) override;
  bool complete() const override { return !upcoming_ && gatherer_.merged() == parts_; }
  double size() const override { return std::max(0.0, size_); }

  /// What the round gave. If it is not complete, that is as for `gatherer::finish`.
  round_outcome take_outcome();

private:
  struct cut_part;

  void advance();
  void prepare(assignment& work) const;
  bool can_cut(const plan& jobs) const;
  void start_cutting(plan_part part);
  work_piece next_piece(double room);
  bool take_next_step(cut_part& cut);
  void close(std::size_t index, outcome results);

  plan jobs_;
  pull_rules rules_;
  split_rule rule_;
  double size_;
  pull_index known_;
  plan_splitter splitter_;
  gatherer gatherer_;
  std::optional<plan_part> upcoming_;
  std::size_t parts_ = 0; ///< Those that have been handed out, or cut.
  std::map<std::size_t, std::unique_ptr<cut_part>> cut_;
  cut_part* cutting_ = nullptr;
  std::deque<cut_part*> next_steps_; ///< They wait until every part has begun, so all jobs end at about once.
};

} // namespace topcut
