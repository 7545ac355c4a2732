#pragma once

#include <topcut/protocol.hpp>

namespace topcut {

/// The fit of arm effect + item effect to all values so far.
struct item_fit {
  std::vector<double> scores;   ///< Each arm's effect, up to one constant. Minus infinity if it has no value.
  std::vector<tally> residuals; ///< Each arm's distances from the other arms, on the items that it shares.
};

/// The values of a paired run, in blocks. Within a block, value t of every arm is on the same item.
///
/// The first block of a finite set holds its items in order, and an arm can catch up there later. Any other
/// block takes items that no arm has seen, so that its arms are measured side by side in time.
class shared_items {
public:
  explicit shared_items(const problem& problem) : problem_(problem) {}

  /// Starts a block and returns its number.
  std::size_t add_block();

  std::size_t blocks() const { return blocks_.size(); }
  std::span<const double> values(std::size_t block, arm_index arm) const { return blocks_[block][arm]; }

  /// How many more values an arm can get in a block.
  pull_count room(std::size_t block, arm_index arm) const;

  /// Adds to `jobs` an arm's next `count` values in a block.
  void extend(plan& jobs, std::size_t block, arm_index arm, pull_count count) const;

  /// Stores the values of batches that `extend` made.
  void take(std::size_t block, std::span<const batch> batches, std::span<const double> values);

  /// Whether the values of this many more pulls can be held.
  bool can_hold(pull_count more) const;

  item_fit fit() const;

private:
  pull_count next_item(std::size_t block, arm_index arm) const;

  const problem& problem_;
  std::vector<std::vector<std::vector<double>>> blocks_;
  pull_count unseen_ = 0; ///< The first item that no arm has seen.
  pull_count held_ = 0;
};

/// The note for a run that `can_hold` has stopped.
inline constexpr const char* out_of_room_note =
    "The run stopped, as its next round would pass the limit of 100,000,000 values that a paired run holds.";

} // namespace topcut
