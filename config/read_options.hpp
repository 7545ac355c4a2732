#pragma once

#include "config/setting.hpp"

#include <topcut/scenario.hpp>

namespace topcut {

/// `asked` with the options that are keys taken from `root`, or at their defaults.
options read_options(const setting& root, options options);

study_plan read_study(const setting& study);

} // namespace topcut
