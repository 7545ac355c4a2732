#include "engine/spending_meter.hpp"

#include "stats/numbers.hpp"

#include <topcut/error.hpp>

namespace topcut {

void spending_meter::add(std::span<const arm_details> details, ledger& so_far) {
  for (const arm_details& more : details) {
    arm_details& own = by_arm_[more.arm];
    for (arm_details* into : {&own, &all_}) {
      into->cost.merge(more.cost);
      into->seconds.merge(more.seconds);
    }
    for (const auto& [name, values] : more.extras)
      own.extras[name].merge(values);
    so_far.spent.cost += more.cost.mean * real(more.cost.count);
  }
}

double spending_meter::mean_of(arm_index arm, tally arm_details::* figure) const {
  const auto own = by_arm_.find(arm);
  return (own != by_arm_.end() && (own->second.*figure).count > 0 ? own->second.*figure : all_.*figure).mean;
}

/// Shares the round's elapsed time among its pulls by their own times, which allows for the number of slots.
round_time spending_meter::measure_round(const plan& played, double seconds, const ledger& so_far) const {
  round_time measured{so_far.spent.seconds + seconds, std::vector<double>(so_far.totals.size())};
  for (arm_index arm = 0; arm < measured.pull_seconds.size(); ++arm)
    measured.pull_seconds[arm] = mean_of(arm, &arm_details::seconds) + 1e-12;
  double busy = 1e-12;
  for (const batch& job : played.batches)
    busy += real(job.count) * measured.pull_seconds[job.arm];
  for (double& each : measured.pull_seconds)
    each *= seconds / busy;
  if (setup_.on_round_timed)
    setup_.on_round_timed(measured);
  return measured;
}

void spending_meter::end_round(const plan& played, double seconds, ledger& so_far) const {
  if (setup_.problem.limits.empty())
    return;
  const spending limit = setup_.problem.limits.back();
  if (limit.cost < infinity && !has_costs() && so_far.pulls > so_far.reused)
    throw run_error(
        "`max_cost` needs the cost of each pull, but no pull gave one. Have it give a record such as "
        "{\"value\": 1, \"cost\": 0.02}, or limit the run with a `budget` of pulls.");
  so_far.prices.resize(so_far.totals.size());
  for (arm_index arm = 0; arm < so_far.prices.size(); ++arm)
    so_far.prices[arm].cost = mean_of(arm, &arm_details::cost);
  if (limit.seconds == infinity)
    return;
  // A resumed run takes the times that were stored, so that it makes the same plans again.
  const round_time time = so_far.rounds <= setup_.round_times.size() ? setup_.round_times[so_far.rounds - 1]
                                                                     : measure_round(played, seconds, so_far);
  so_far.spent.seconds = time.elapsed;
  for (arm_index arm = 0; arm < so_far.prices.size(); ++arm)
    so_far.prices[arm].seconds = time.pull_seconds.at(arm);
}

} // namespace topcut
