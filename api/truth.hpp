#pragma once

// What is known of an instance apart from its pulls.

#include "engine/run_setup.hpp"

namespace topcut {

/// Nothing unless the source knows its means or its correlations.
std::optional<complexity> complexity_of(const run_setup& setup);

/// Says whether an answer is right, within the tolerance.
using judge = std::function<bool(std::span<const arm_index>)>;

/// For a source that does not know its means, the arms' field `truth` gives them. Throws `error` if nothing
/// does.
judge make_judge(const run_setup& setup, const std::string& truth);

} // namespace topcut
