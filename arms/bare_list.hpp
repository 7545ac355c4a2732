#pragma once

#include <topcut/arms.hpp>

namespace topcut {

/// Throws `error` if the arms or the items came from a file with one column of untyped cells, under another
/// header than `arm` or `item`, unless `has_header` knows better. A bare list of names reads like that, less
/// its first name.
void refuse_bare_lists(const arms& candidates, const std::function<bool(const roster&)>& has_header);

/// Whether one column has a word above a number, which a bare list would not.
bool has_header_over_numbers(const roster& rows);

} // namespace topcut
