#include "engine/split_plan.hpp"

#include "engine/local_steps.hpp"
#include "stats/numbers.hpp"
#include "stats/stream.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace topcut {
namespace {

/// The sizes of parts, which keep every message short. They decide the last bits of the tallies.
constexpr pull_count most_paid_pulls = pull_count{1} << 16U;
constexpr pull_count most_kept_values = pull_count{1} << 20U;
constexpr std::size_t most_batches_in_turn = std::size_t{1} << 16U;

/// An interleaved part has a tally for each batch, which is worth this many rows.
constexpr pull_count rows_for_a_tally = 64;

pull_count pulls_in(std::span<const batch> batches) {
  return std::transform_reduce(batches.begin(), batches.end(), pull_count{0}, std::plus{},
                               [](const batch& job) { return job.count; });
}

} // namespace

split_rule split_rule_for(const problem& problem, const source_traits& source) {
  // Only a C++ function has long seeds, and only its pulls can be so cheap that taking turns would show.
  return {.agents = problem.agents,
          .paid = source.paid,
          .interleave = source.paid && (problem.paired || source.short_seeds),
          .paired = problem.paired,
          .whole_rows = problem.timed && !problem.budget_is_time,
          .seed = problem.seed};
}

pull_count busiest_share(const plan& whole, std::size_t agents) {
  pull_count busiest = ceil_divide(pulls_in(whole.batches), agents);
  if (whole.joint)
    busiest += ceil_divide(whole.joint->count, agents) * whole.joint->arms.size();
  std::vector<pull_count> local(whole.local_jobs.empty() ? 1 : agents);
  for (const local_job& job : whole.local_jobs)
    local[job.agent % agents] += job.budget;
  return busiest + std::ranges::max(local);
}

std::vector<batch> sheet_order(const plan& whole, std::uint64_t seed) {
  std::vector<batch> pulls;
  pulls.reserve(pulls_in(whole.batches));
  for (const batch& job : whole.batches)
    for (pull_count number = job.first; number < job.first + job.count; ++number)
      pulls.push_back({job.arm, 1, number});
  const std::uint64_t key = stream(seed, purpose::interleaving).seed();
  std::ranges::sort(pulls, {}, [&](const batch& each) {
    return std::tuple(each.first, long_seed(long_seed(key, each.first), each.arm));
  });
  return pulls;
}

plan_cutter::plan_cutter(const plan& whole, const split_rule& rule)
    : whole_(whole), whole_rows_(rule.whole_rows), batch_pulls_left_(pulls_in(whole.batches)),
      observations_left_(whole.joint ? whole.joint->count : 0) {
  if (!rule.interleave)
    return;
  rows_.emplace(whole.batches, rule.paired, rule.seed);
  position_in_part_.resize(whole.batches.size());
}

plan_part plan_cutter::take(pull_count pulls) {
  plan_part part;
  if (batch_pulls_left_ == 0) {
    const joint_job& job = *whole_.joint;
    const pull_count count = std::clamp<pull_count>(pulls / job.arms.size(), 1, observations_left_);
    part.work.jobs.joint = joint_job{job.arms, count, job.first + job.count - observations_left_};
    observations_left_ -= count;
    return part;
  }
  part.work.jobs.keep_values = whole_.keep_values;
  if (!rows_)
    take_in_turn(pulls, part);
  else if (taken_ > 0 || (pulls < rows_->members().size() && !whole_rows_))
    take_within_row(pulls, part);
  else
    take_rows(std::max<pull_count>(pulls, rows_->members().size()), part);
  return part;
}

void plan_cutter::add(plan_part& part, std::size_t origin, pull_count first, pull_count count) {
  part.work.jobs.batches.push_back({whole_.batches[origin].arm, count, first});
  part.origins.push_back(origin);
  batch_pulls_left_ -= count;
}

void plan_cutter::take_in_turn(pull_count pulls, plan_part& part) {
  while (pulls > 0 && batch_pulls_left_ > 0 && part.origins.size() < most_batches_in_turn) {
    const batch& job = whole_.batches[batch_];
    const pull_count count = std::min(pulls, job.count - taken_);
    if (count > 0)
      add(part, batch_, job.first + taken_, count);
    pulls -= count;
    taken_ += count;
    if (taken_ == job.count) {
      ++batch_;
      taken_ = 0;
    }
  }
}

void plan_cutter::take_rows(pull_count pulls, plan_part& part) {
  part.work.interleave = true;
  while (!rows_->done() && pulls >= rows_->members().size()) {
    const auto members = rows_->members();
    const pull_count count = std::min(rows_->rows_alike(), pulls / members.size());
    for (const std::uint32_t origin : members) {
      std::size_t& position = position_in_part_[origin];
      if (position >= part.origins.size() || part.origins[position] != origin) {
        position = part.origins.size();
        add(part, origin, rows_->number(origin), 0);
      }
      part.work.jobs.batches[position].count += count;
    }
    part.widest_row = std::max(part.widest_row, members.size());
    pulls -= count * members.size();
    batch_pulls_left_ -= count * members.size();
    rows_->advance(count);
  }
}

void plan_cutter::take_within_row(pull_count pulls, plan_part& part) {
  if (taken_ == 0)
    row_order_ = rows_->shuffled();
  for (; taken_ < row_order_.size() && part.origins.size() < pulls; ++taken_)
    add(part, row_order_[taken_], rows_->number(row_order_[taken_]), 1);
  if (taken_ == row_order_.size()) {
    taken_ = 0;
    rows_->advance(1);
  }
}

plan_splitter::plan_splitter(const plan& whole, const split_rule& rule)
    : whole_(whole), rule_(rule), cutter_(whole, rule), batch_pulls_(cutter_.batch_pulls_left()) {}

std::optional<plan_part> plan_splitter::next() {
  plan_part part;
  if (cutter_.batch_pulls_left() > 0 && rule_.interleave) {
    part =
        cutter_.take(std::clamp(rows_for_a_tally * whole_.batches.size(), most_paid_pulls, most_kept_values));
    part.work.agent = parts_ % rule_.agents;
  } else if (cutter_.batch_pulls_left() > 0) {
    // A simulated batch may be drawn as one tally, and must then stay whole.
    part = next_share(batch_pulls_, 1,
                      rule_.paid ? most_paid_pulls : (whole_.keep_values ? most_kept_values : most_pulls));
    if (cutter_.batch_pulls_left() == 0)
      agents_begun_ = 0;
  } else if (local_jobs_ < whole_.local_jobs.size()) {
    const local_job& job = whole_.local_jobs[local_jobs_];
    part.work = {.agent = job.agent % rule_.agents,
                 .jobs = {.local_jobs = {job}},
                 .interleave = rule_.interleave && local_steps::suit(job)};
    part.origins = {local_jobs_++};
  } else if (cutter_.observations_left() > 0) {
    // Fewer observations than arms would take less room than their sums, and come back unsummed.
    const pull_count width = whole_.joint->arms.size();
    part = next_share(whole_.joint->count, width,
                      rule_.paid ? std::max(most_kept_values / width, width) : most_pulls / width);
  } else {
    return std::nullopt;
  }
  part.index = parts_++;
  return part;
}

/// At most `most` units of the next agent's even share of `total`. A unit is `unit` pulls.
plan_part plan_splitter::next_share(pull_count total, pull_count unit, pull_count most) {
  if (share_left_ == 0)
    share_left_ = even_share(total, rule_.agents, agents_begun_++);
  plan_part part = cutter_.take(std::min(share_left_, most) * unit);
  share_left_ -= part.work.jobs.cost() / unit;
  part.work.agent = agents_begun_ - 1;
  return part;
}

} // namespace topcut
