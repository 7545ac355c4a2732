#pragma once

#include "store/stored_run.hpp"

#include <string>
#include <vector>

namespace topcut {

/// The runs that a new one names under `reuse`. With none, it does nothing.
class earlier_runs {
public:
  /// Reads their files. Throws `error` if one cannot be read, or measured something else.
  earlier_runs(const arms& candidates, const options& options);

  /// Gives a run that is not yet checked the seed and the order of items under which most old pulls serve.
  void line_up(arms& candidates, options& options) const;

  /// Puts the old pulls that serve a checked run into `stored`, under that run's arms and numbers.
  void copy_pulls(const run_setup& setup, stored_run& stored) const;

private:
  struct earlier_run {
    std::string path;
    stored_run run;
  };

  std::vector<earlier_run> runs_; ///< The one with the most pulls is first.
};

} // namespace topcut
