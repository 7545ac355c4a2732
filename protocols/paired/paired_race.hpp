#pragma once

#include "protocols/context.hpp"

namespace topcut {

protocol_info paired_race_info();

/// It takes over the cells that the ledger has, if every arm has seen the same first items. Where those
/// chose this rule, `pilot` gives their number, and no bet rests on them.
task<done> paired_race(context& run, pull_count pilot = 0);

} // namespace topcut
