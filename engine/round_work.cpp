#include "engine/round_work.hpp"

#include "arms/pull_log.hpp"
#include "arms/puller.hpp"
#include "engine/local_steps.hpp"
#include "stats/numbers.hpp"

#include <utility>

namespace topcut {
namespace {

/// A piece may come back with a value and details for each pull.
constexpr pull_count most_pulls_in_piece = pull_count{1} << 16U;

/// Batches or observations that are being pulled in pieces.
struct pieces_of {
  pieces_of(plan whole, const split_rule& rule)
      : jobs(std::move(whole)), cutter(jobs, rule), gathered(jobs, rule, true) {}

  bool complete() const { return cutter.done() && gathered.merged() == given; }

  /// What one slot would have reported, from the values of all pieces.
  outcome fold() {
    outcome results = gathered.finish().results;
    std::span<const double> values(results.values);
    if (jobs.joint) {
      results.joint = {};
      results.joint_arms.clear();
      add_observations(values, jobs.joint->arms.size(), results);
    }
    for (std::size_t i = 0; i < jobs.batches.size(); ++i) {
      results.tallies[i] = tally_in_blocks(values.first(jobs.batches[i].count));
      values = values.subspan(jobs.batches[i].count);
    }
    return results;
  }

  plan jobs;
  plan_cutter cutter;
  gatherer gathered;
  std::size_t given = 0;
};

} // namespace

struct round_work::cut_part {
  plan_part part{};
  std::optional<local_steps> steps{}; ///< Set for a local job.
  plan waiting{};                     ///< What is to be cut next.
  std::optional<pieces_of> pieces{};
};

round_work::round_work(plan jobs, const pull_rules& rules, const split_rule& rule, pull_log known)
    : jobs_(std::move(jobs)), rules_(rules), rule_(rule),
      size_(real(jobs_.cost()) - real(known.values.size())), known_(std::move(known)), splitter_(jobs_, rule),
      gatherer_(jobs_, rule) {
  advance();
}

round_work::~round_work() = default;

void round_work::advance() {
  upcoming_ = splitter_.next();
  if (upcoming_)
    prepare(upcoming_->work);
}

void round_work::prepare(assignment& work) const {
  work.rules = rules_;
  work.known = known_.within(work.jobs);
}

bool round_work::can_cut(const plan& jobs) const {
  return rule_.paid && (jobs.local_jobs.empty() || local_steps::suit(jobs.local_jobs.front()));
}

std::optional<work_piece> round_work::next(double room, oversize otherwise) {
  while (cutting_ == nullptr && upcoming_) {
    const bool fits = size_of(upcoming_->work) <= room;
    if (!fits && otherwise == oversize::leave)
      return std::nullopt;
    plan_part part = std::move(*upcoming_);
    ++parts_;
    advance();
    if (fits || otherwise == oversize::give || !can_cut(part.work.jobs))
      return work_piece{std::move(part)};
    start_cutting(std::move(part));
  }
  if (cutting_ == nullptr && !next_steps_.empty()) {
    cutting_ = next_steps_.front();
    next_steps_.pop_front();
  }
  if (cutting_ == nullptr || (room < 1 && otherwise == oversize::leave))
    return std::nullopt;
  return next_piece(room);
}

void round_work::start_cutting(plan_part part) {
  const std::size_t index = part.index;
  part.work.known = {};
  cut_part& cut = *(cut_[index] = std::make_unique<cut_part>());
  cut.part = std::move(part);
  const plan& jobs = cut.part.work.jobs;
  if (jobs.local_jobs.empty())
    cut.waiting = jobs;
  else
    cut.steps.emplace(jobs.local_jobs.front());
  if (!cut.steps || take_next_step(cut))
    cutting_ = &cut;
}

work_piece round_work::next_piece(double room) {
  cut_part& cut = *cutting_;
  if (!cut.pieces) {
    split_rule rule = rule_;
    rule.interleave = cut.part.work.interleave;
    cut.waiting.keep_values = true;
    cut.pieces.emplace(std::move(cut.waiting), rule);
  }
  plan_part piece =
      cut.pieces->cutter.take(std::clamp<pull_count>(floor_count(room), 1, most_pulls_in_piece));
  piece.index = cut.pieces->given++;
  piece.work.agent = cut.part.work.agent;
  piece.work.itemize = true;
  prepare(piece.work);
  if (cut.pieces->cutter.done())
    cutting_ = nullptr;
  return {std::move(piece), cut.part.index};
}

void round_work::finish(work_piece piece, report reply) {
  piece.part.work.known = {};
  if (!piece.parent) {
    gatherer_.add(std::move(piece.part), std::move(reply.results));
    return;
  }
  cut_part& cut = *cut_.at(*piece.parent);
  cut.pieces->gathered.add(std::move(piece.part), std::move(reply.results));
  if (!cut.pieces->complete())
    return;
  outcome results = cut.pieces->fold();
  cut.pieces.reset();
  if (!cut.steps) {
    close(cut.part.index, std::move(results));
    return;
  }
  cut.steps->take(std::move(results));
  if (take_next_step(cut))
    next_steps_.push_back(&cut);
}

/// If the local job has no more, it closes the part.
bool round_work::take_next_step(cut_part& cut) {
  auto step = cut.steps->next();
  if (step)
    cut.waiting = std::move(*step);
  else
    close(cut.part.index, std::move(cut.steps->results()));
  return step.has_value();
}

void round_work::close(std::size_t index, outcome results) {
  merge_by_arm(results.details);
  gatherer_.add(std::move(cut_.extract(index).mapped()->part), std::move(results));
}

round_outcome round_work::take_outcome() {
  while (!cut_.empty()) {
    auto& [index, cut] = *cut_.begin();
    outcome results = cut->pieces ? cut->pieces->gathered.finish().results : outcome{};
    if (cut->steps && cut->pieces)
      cut->steps->take(std::exchange(results, {}));
    close(index, cut->steps ? std::move(cut->steps->results()) : std::move(results));
  }
  return gatherer_.finish();
}

} // namespace topcut
