#include "engine/local_steps.hpp"

#include "arms/pull_log.hpp"
#include "protocols/local/procedure.hpp"
#include "stats/numbers.hpp"

#include <algorithm>
#include <utility>

namespace topcut {
namespace {

/// Numbers the pulls of each step, and has `draw(step, numbered, tallies)` make them.
template <class Draw>
class job_arms final : public local_arms {
public:
  job_arms(const local_job& job, Draw draw) : job_(job), draw_(std::move(draw)), tallies_(job.arms.size()) {}

  void pull(std::span<const batch> batches) override {
    const pull_count spent_before = spent_;
    numbered_.clear();
    for (const batch& each : batches) {
      numbered_.push_back({job_.arms[each.arm], each.count, job_.first[each.arm] + tallies_[each.arm].count});
      spent_ += each.count;
    }
    ensure(spent_ <= job_.budget, "a local procedure keeps to its budget");
    if (spent_ == spent_before)
      return;
    drawn_.resize(batches.size());
    draw_(batches, numbered_, drawn_);
    for (std::size_t i = 0; i < batches.size(); ++i)
      tallies_[batches[i].arm].merge(drawn_[i]);
  }

  const std::vector<tally>& tallies() const override { return tallies_; }

private:
  const local_job& job_;
  Draw draw_;
  std::vector<tally> tallies_;
  std::vector<batch> numbered_;
  std::vector<tally> drawn_;
  pull_count spent_ = 0;
};

template <class Draw>
local_outcome run_procedure(const local_job& job, Draw draw) {
  job_arms<Draw> arms(job, std::move(draw));
  auto chosen = find_local_procedure(job.procedure)(job, arms);
  return {arms.tallies(), std::move(chosen)};
}

/// Unwinds a procedure that asks for a step which has not been pulled yet.
struct new_step : std::exception {};

} // namespace

void do_local_job(const local_job& job, puller& pulls, outcome& results) {
  results.local_outcomes.push_back(run_procedure(
      job, [&](std::span<const batch> /*step*/, std::span<const batch> numbered,
               std::vector<tally>& tallies) { pulls.pull(numbered, tallies, false, results); }));
}

bool local_steps::suit(const local_job& job) {
  // The other procedures take a step for every two pulls.
  return job.procedure == "focus" && job.budget <= pull_count{1} << 22U;
}

local_steps::local_steps(local_job job)
    : job_(std::move(job)), results_{.local_outcomes = {{std::vector<tally>(job_.arms.size())}}} {}

std::optional<plan> local_steps::next() {
  plan jobs;
  std::size_t replayed = 0;
  const auto replay = [&](std::span<const batch> step, std::span<const batch> numbered,
                          std::vector<tally>& tallies) {
    if (replayed == steps_.size()) {
      open_step_.assign(step.begin(), step.end());
      jobs.batches.assign(numbered.begin(), numbered.end());
      throw new_step();
    }
    tallies = steps_[replayed++];
  };
  try {
    results_.local_outcomes.front() = run_procedure(job_, replay);
  } catch (const new_step&) {
    return jobs;
  }
  return std::nullopt;
}

void local_steps::take(outcome step) {
  for (std::size_t i = 0; i < open_step_.size(); ++i)
    results_.local_outcomes.front().tallies[open_step_[i].arm].merge(step.tallies[i]);
  results_.pulls += step.pulls;
  results_.failed.append_range(step.failed);
  for (arm_details& each : step.details)
    add_details(results_.details, std::move(each));
  steps_.push_back(std::move(step.tallies));
}

} // namespace topcut
