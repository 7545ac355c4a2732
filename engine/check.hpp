#pragma once

#include "engine/run_setup.hpp"

namespace topcut {

/// Checks a scenario and fills in its defaults. Throws `error`, with the key at fault, if it cannot be run.
run_setup check(arms candidates, options options, std::vector<pull_count> raised_budgets = {},
                std::span<const spending> raised_limits = {});

/// The catalogue that these options choose from.
const catalogue& catalogue_of(const options& options);

} // namespace topcut
