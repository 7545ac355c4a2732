#pragma once

#include "protocols/decisions.hpp"
#include "protocols/fixed_time/step_budget.hpp"

namespace topcut {

protocol_info collab_info();

namespace paper {

/// The options that `collab` reads. Protocols that run it take them too.
std::vector<protocol_option> collab_options();

/// The most rounds that `collab` takes on this many arms, if nothing caps them.
std::size_t collab_rounds(const context& run, std::size_t arms);

/// Algorithm 1, CollabTopM, with the estimates of Lemma 14. It needs one pull of each arm and one round.
task<guess> collab(context& run, decisions open_arms, step_budget limit, stream random);

} // namespace paper
} // namespace topcut
