#pragma once

#include <topcut/tally.hpp>

#include <span>
#include <vector>

namespace topcut {

/// The cells of a finite item set that a run has seen. A cell is one arm on one item.
///
/// The run shuffles the items once, and the number of a pull picks from that order. Past the last item the
/// numbers go round again, with new seeds.
class cell_table {
public:
  cell_table() = default;
  /// `order` holds the item of each number.
  cell_table(std::size_t arms, std::vector<arm_index> order);

  bool empty() const { return rows_.empty(); }
  std::size_t item_at(pull_count number) const { return order_[number % order_.size()]; }
  pull_count number_of(std::size_t item) const { return numbers_[item]; }

  /// The values of an arm's cells, in the order in which they were asked for. Repeats are left out.
  std::span<const double> values(arm_index arm) const { return rows_[arm].values; }

  /// The item of `values(arm)[position]`.
  std::size_t item(arm_index arm, std::size_t position) const;

  /// True if the arm has been pulled once on each of the first items of the shuffled order, and on no others.
  /// Its values are then a random sample.
  bool is_random_prefix(arm_index arm) const { return rows_[arm].seen.empty(); }

  bool has_repeats(arm_index arm) const { return rows_[arm].repeats; }

  /// True once every arm has been pulled on every item.
  bool complete() const { return !empty() && size_ == rows_.size() * order_.size(); }

  /// Enters the values of an arm's pulls from the number `first` on.
  void add(arm_index arm, pull_count first, std::span<const double> values);

private:
  struct row {
    std::vector<double> values;
    std::vector<arm_index> items; ///< Empty for a random prefix, as is `seen`.
    std::vector<bool> seen;
    bool repeats = false;
  };

  std::vector<arm_index> order_;
  std::vector<arm_index> numbers_;
  std::vector<row> rows_;
  pull_count size_ = 0;
};

} // namespace topcut
