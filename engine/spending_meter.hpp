#pragma once

#include "engine/run_setup.hpp"

#include <map>

namespace topcut {

/// Adds up what a run's pulls have cost and taken, and estimates the price of further ones.
class spending_meter {
public:
  /// `setup` must outlive it.
  explicit spending_meter(const run_setup& setup) : setup_(setup) {}

  /// Enters the costs and extras of a round, whole or not.
  void add(std::span<const arm_details> details, ledger& so_far);

  /// Updates the time spent and the prices after a whole round, which took `seconds`.
  void end_round(const plan& played, double seconds, ledger& so_far) const;

  /// The arms whose pulls gave anything beside their values.
  const std::map<arm_index, arm_details>& by_arm() const { return by_arm_; }

  bool has_costs() const { return all_.cost.count > 0; }

private:
  /// The mean of a figure over an arm's pulls, or over all pulls if the arm has given none.
  double mean_of(arm_index arm, tally arm_details::* figure) const;

  round_time measure_round(const plan& played, double seconds, const ledger& so_far) const;

  const run_setup& setup_;
  std::map<arm_index, arm_details> by_arm_;
  arm_details all_;
};

} // namespace topcut
