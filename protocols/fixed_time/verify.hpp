#pragma once

#include "protocols/decisions.hpp"

namespace topcut::paper {

/// Algorithm 2, VerifyTopM: whether fresh pulls confirm that `claimed.top` is the top `places`. It takes at
/// most one round, and pulls nothing if the estimates contradict the set or the test would cost over
/// `budget`.
task<bool> verify(guess claimed, std::size_t places, double gamma, pull_count budget);

/// What `verify` costs at the least, which is when every gap is 1.
double cheapest_verification(std::size_t arms, double gamma);

/// A bound on the chance that `verify` passes a wrong set, for values in [0, 1].
double verification_risk(std::size_t arms, double gamma);

/// The gamma at which that bound is `risk`.
double gamma_for_risk(std::size_t arms, double risk);

} // namespace topcut::paper
