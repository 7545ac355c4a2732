#pragma once

// The rounds of a race that has few of them and no last round that is sure to certify. Round 1 is a pilot,
// whose variances fix the later counts. No later test reads the pilot, so the proofs hold as they stand.

#include <topcut/tally.hpp>

#include <vector>

namespace topcut {

/// About the pulls with which a test at level `alpha` nearly always shows a lead of `margin`, if one
/// difference has this variance.
double pulls_to_show(double margin, double variance, double alpha);

/// The counts after each of `rounds` rounds, of which the pilot is the first. They reach at least `last`.
std::vector<pull_count> grid_after_pilot(pull_count pilot, double last, std::size_t rounds);

} // namespace topcut
