#pragma once

#include <topcut/plan.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace topcut {

/// Goes through interleaved batches row by row. A row has at most one pull of each batch: in a paired run
/// those of one number, and otherwise the k-th of each.
///
/// Whole rows that are cut out and walked on their own come in the same order.
class row_walk {
public:
  /// `batches` must outlive it.
  row_walk(std::span<const batch> batches, bool paired, std::uint64_t seed);

  bool done() const { return members_.empty(); }

  /// The positions of the batches that have a pull in this row.
  std::span<const std::uint32_t> members() const { return members_; }

  /// The same in the order of their pulls, which is drawn anew for each row.
  std::span<const std::uint32_t> shuffled();

  /// The number of a member's pull.
  pull_count number(std::size_t member) const { return paired_ ? row_ : batches_[member].first + row_; }

  /// How many rows, from this one on, have the same members.
  pull_count rows_alike() const { return next_change_ - row_; }

  /// Moves on by at most `rows_alike`.
  void advance(pull_count rows);

private:
  pull_count first_row(std::size_t position) const { return paired_ ? batches_[position].first : 0; }
  pull_count end_row(std::size_t position) const { return first_row(position) + batches_[position].count; }
  void update_members();

  std::span<const batch> batches_;
  bool paired_;
  std::uint64_t key_;
  std::vector<std::uint32_t> waiting_; ///< The batches that have not begun, with the next one last.
  std::vector<std::uint32_t> members_;
  std::vector<std::uint32_t> shuffled_;
  pull_count row_ = 0;
  pull_count next_change_ = 0;
};

} // namespace topcut
