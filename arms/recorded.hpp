#pragma once

#include "arms/sampler.hpp"

namespace topcut {

std::unique_ptr<sampler> sampler_for(const replay_source& values);

/// The columns that have no two different values, in rising order.
std::vector<arm_index> constant_columns(const table_source& table);

/// A table's values with their items forgotten, for drawing with replacement. Missing cells are left out.
replay_source without_items(const table_source& table);

} // namespace topcut
