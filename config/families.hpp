#pragma once

#include "config/setting.hpp"

#include <topcut/arms.hpp>
#include <topcut/options.hpp>

namespace topcut {

/// The arms of `{family: ...}`, named a1, a2 and so on from the highest mean down.
roster family_of(const setting& keys, const options& options);

} // namespace topcut
