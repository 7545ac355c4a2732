#pragma once

#include "arms/source_traits.hpp"
#include "engine/split_plan.hpp"

#include <topcut/options.hpp>

namespace topcut {

/// A scenario that has been checked, in the forms that the parts of a run need.
struct run_setup {
  topcut::arms arms{};
  topcut::options options{}; ///< With every default filled in.
  protocol_info protocol{};
  topcut::problem problem{};
  pull_rules rules{};
  split_rule split{};
  std::string assumes{}; ///< What a guarantee rests on, in words. Empty if none can be given.

  source_traits source() const { return traits_of(arms.source); }
};

} // namespace topcut
