#pragma once

#include "protocols/correlated/survivors.hpp"

namespace topcut {

protocol_info correlated_halving_info();

/// Spends what is left of the budget and the rounds on ever fewer of the survivors. After a raise it first
/// brings back as many arms as the new pulls can examine.
task<done> narrow_down(context& run, survivors& remaining);

} // namespace topcut
