#pragma once

// A local job's procedure asks for its pulls in steps, and sees each step's tallies before the next.

#include "arms/puller.hpp"

#include <optional>
#include <vector>

namespace topcut {

/// Runs a local job with one slot's pulls, and adds what it gave to `results`.
void do_local_job(const local_job& job, puller& pulls, outcome& results);

/// Runs a local job whose steps are pulled elsewhere, so that many slots can share each. The procedure is run
/// again from its start for every step.
class local_steps {
public:
  /// True if that costs little, and the values of a step take little memory.
  static bool suit(const local_job& job);

  explicit local_steps(local_job job);

  /// The next step's numbered batches, or nothing once the procedure has ended.
  std::optional<plan> next();

  /// Takes what that step gave, or the start of it.
  void take(outcome step);

  /// The job's outcome so far.
  outcome& results() { return results_; }

private:
  local_job job_;
  std::vector<std::vector<tally>> steps_;
  std::vector<batch> open_step_; ///< Its arms are positions in the job.
  outcome results_;
};

} // namespace topcut
