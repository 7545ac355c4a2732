#pragma once

// What every rule under `rewards: normal` waits for before it judges an arm. Real values have spikes and long
// tails, which a few pulls do not show. The guards only withhold decisions, so no proof depends on them.

#include <topcut/protocol.hpp>

namespace topcut {

/// The pulls that any arm needs: 60, falling to 16 where there are so many arms that more would be dear.
pull_count least_normal_pulls(const problem& problem);

/// The pulls that an arm needs to be put on the side of the cut that the user keeps: up to 100.
pull_count least_kept_pulls(const problem& problem);

/// The pulls that a test needs to show that the mean is high: 25 G^2 if `all` has a skewness G below 0, as a
/// test on fewer may have missed the low tail. To show that a mean is low, pass the mirrored tally.
double pulls_for_low_tail(const tally& all);

/// An arm that has given only one value may be waiting for its first spike, whatever its rivals do.
bool is_flat(std::span<const double> values);

/// Names the arms that were taken as `constant`, and those that the skew guard has `held` for long.
std::vector<arm_note> normal_guard_notes(std::vector<arm_index> constant, std::vector<arm_index> held);

/// The share of pulls below which a spike is missed by `pulls` with a chance above `delta`.
double unseen_spike_share(pull_count pulls, double delta);

} // namespace topcut
