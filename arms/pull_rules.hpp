#pragma once

// What a run's `pull_rules` mean for one pull: its seed, its item, and the values that it may have.

#include "stats/stream.hpp"

#include <topcut/assignment.hpp>
#include <topcut/options.hpp>

namespace topcut {

/// The part of the rules that gives pulls their seeds and items, for options whose seed and pairing are
/// resolved.
pull_rules seeding_of(const arms& candidates, const options& resolved);

/// Gives each numbered pull its seed and item.
class pull_maker {
public:
  /// Cheap if the seed and the items are those of the last call.
  void follow(const pull_rules& rules);

  /// Describes the pulls of `arm` from the number `first` on.
  void make(std::size_t arm, pull_count first, std::span<pull> pulls) const;

  /// The stream from which a simulated batch's tally is drawn.
  stream tally_stream(std::size_t arm, pull_count first) const {
    return stream(long_seed(long_seed(tally_key_, arm), first));
  }

private:
  std::optional<std::uint64_t> seed_;
  bool paired_ = false;
  bool short_seeds_ = false;
  pull_count seed_offset_ = 0;
  std::uint64_t pull_key_ = 0;
  std::uint64_t tally_key_ = 0;
  std::vector<arm_index> item_order_;
};

bool all_allowed(std::span<const double> values, const pull_rules& rules);

/// Ends the sentence "The value is ..." with the rule that `value` breaks and the way out.
std::string why_not_allowed(double value, const pull_rules& rules);

} // namespace topcut
