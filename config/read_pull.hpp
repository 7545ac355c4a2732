#pragma once

#include "config/tables.hpp"

namespace topcut {

/// Whether `pull` is `bernoulli` or `normal`.
bool is_simulated(const setting& pull);

/// The source that `pull` describes. One that names its own arms or items adds them to `listed`.
source read_pull(const setting& pull, listings& listed, const options& options);

} // namespace topcut
