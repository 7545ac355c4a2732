#pragma once

#include "config/setting.hpp"

#include <topcut/scenario.hpp>

namespace topcut {

/// Does what `vary` does many times over, in a time that does not grow with the sweep.
class scenario_variations {
public:
  explicit scenario_variations(scenario base);

  /// The scenario has no `text`, and its sweep has only the first value of each key.
  scenario with(const key_values& settings) const;

private:
  scenario base_;
  setting root_;
};

} // namespace topcut
