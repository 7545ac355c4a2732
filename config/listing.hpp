#pragma once

#include "config/setting.hpp"
#include "tables/listing.hpp"

#include <topcut/options.hpp>

namespace topcut {

/// `options` give some families their defaults.
listing read_arms(const setting& value, const options& options, table_columns& columns);

listing read_items(const setting& value, table_columns& columns);

} // namespace topcut
