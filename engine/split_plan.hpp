#pragma once

// Splits a plan over the agents, and joins their outcomes.

#include "arms/source_traits.hpp"

#include <topcut/assignment.hpp>

namespace topcut {

struct split_rule {
  std::size_t agents = 1;
  bool interleave = false;  ///< Values may drift: pulls go item by item, shuffled within each item.
  bool whole_items = false; ///< One agent makes all interleaved pulls of an item.
  std::uint64_t seed = 0;
};

split_rule split_rule_for(const problem& problem, const source_traits& source);

/// The pulls of a plan's batches as a sheet lists them, each a batch of one: by their numbers, and shuffled
/// within each. Sheets that were handed out depend on this order, so it never changes.
std::vector<batch> sheet_order(const plan& whole, std::uint64_t seed);

struct plan_shares {
  std::vector<plan> shares; ///< One for each agent.
  std::vector<std::size_t>
      origins; ///< For the shares' batches in order: the plan's batch that each is part of.
};

/// Lays a numbered plan's pulls end to end, and cuts them into equal shares.
plan_shares split_plan(const plan& whole, const split_rule& rule);

/// The most pulls that `split` gives one agent, unless it keeps items whole.
pull_count busiest_share(const plan& whole, std::size_t agents);

/// What one round gave.
struct round_outcome {
  outcome results{};
  pull_count time = 0; ///< The pulls of the busiest agent.
  double seconds = 0; ///< Since the last round ended, or the run began. 0 for a round that was played inline.
};

/// Merges the reports of the first agents, or of all, in the order of the jobs.
round_outcome gather(const plan& whole, std::span<const std::size_t> origins, std::span<report> reports,
                     std::size_t agents);

} // namespace topcut
