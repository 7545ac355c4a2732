#pragma once

#include "arms/pull_index.hpp"
#include "arms/source_traits.hpp"
#include "engine/split_plan.hpp"

#include <topcut/options.hpp>

namespace topcut {

/// How long a round took, under a deadline.
struct round_time {
  double elapsed = 0;                 ///< The seconds of the whole run at its end.
  std::vector<double> pull_seconds{}; ///< What one more pull of each arm would add to them.
};

/// A scenario that has been checked, in the forms that the parts of a run need.
struct run_setup {
  topcut::arms arms{};
  topcut::options options{}; ///< With every default filled in.
  protocol_info protocol{};
  topcut::problem problem{};
  pull_rules rules{};
  split_rule split{};
  pull_index reused{}; ///< Pulls of earlier runs, under this run's arms and numbers. They are free.
  std::vector<round_time> round_times{};                   ///< Those of the rounds that were played before.
  std::function<void(const round_time&)> on_round_timed{}; ///< Gets those of the others.

  source_traits source() const { return traits_of(arms.source); }
};

} // namespace topcut
