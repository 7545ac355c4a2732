#pragma once

#include <topcut/protocol.hpp>

namespace topcut {

/// The fit of arm effect + item effect to all values so far.
struct item_fit {
  std::vector<double> scores;   ///< Each arm's effect, up to one constant. Minus infinity if it has no value.
  std::vector<tally> residuals; ///< Each arm's distances from the other arms, on the items that it shares.
};

/// The values of a paired run, in blocks. Within a block, value t of every arm is on the same item, and an
/// arm that lags can catch up. A block grows by items that no arm has seen.
class shared_items {
public:
  /// Both must outlive it.
  shared_items(const problem& problem, const ledger& so_far) : problem_(problem), cells_(so_far.cells) {}

  /// Starts a block and returns its number.
  std::size_t add_block();

  std::size_t blocks() const { return blocks_.size(); }
  std::span<const double> values(std::size_t block, arm_index arm) const;

  /// How many more values an arm can get in a block.
  pull_count room(std::size_t block, arm_index arm) const;

  /// Adds to `jobs` an arm's next `count` values in a block.
  void extend(plan& jobs, std::size_t block, arm_index arm, pull_count count) const;

  /// Stores the values of batches that `extend` made.
  void take(std::size_t block, std::span<const batch> batches, std::span<const double> values);

  /// Whether the values of this many more pulls can be held.
  bool can_hold(pull_count more) const;

  item_fit fit();

private:
  struct value_block {
    std::vector<std::vector<double>> values;
    std::vector<batch> numbers{}; ///< Those of the pulls of its longest arm.
    pull_count length = 0;
  };

  /// A finite set is one block, which the ledger holds, unless its values are timings.
  bool in_ledger() const { return !cells_.empty() && !problem_.timed; }

  item_fit fit_block(std::size_t block) const;

  const problem& problem_;
  const cell_table& cells_;
  std::vector<value_block> blocks_;
  pull_count unseen_ = 0; ///< The first item that no arm has seen.
  pull_count held_ = 0;
  item_fit earlier_fit_; ///< That of the first `fitted_blocks_`, which leave out the last.
  std::size_t fitted_blocks_ = 0;
};

/// The note for a run that `can_hold` has stopped.
inline constexpr const char* out_of_room_note =
    "The run stopped, as its next round would pass the limit of 100,000,000 values that a paired run holds.";

} // namespace topcut
