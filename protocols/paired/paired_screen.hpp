#pragma once

#include "protocols/paired/paired_comparison.hpp"

namespace topcut {

/// Settles the clear pairs of a large race from a few figures for each arm. Whatever it shows, the bet or the
/// Student bound of `paired_comparison` would show too. docs/guarantees.md has the bounds.
class paired_screen {
public:
  /// `rows` holds each arm's values on the same items, the best first. With `lowest`, lower values are
  /// better. The values must outlive its use.
  paired_screen(const paired_design& design, std::span<const paired_comparison::values> rows, bool lowest);

  /// False may only mean that the pair needs the full test.
  bool beats(std::size_t better, std::size_t worse, double slack) const;

  /// A rank from which on `better` beats all rows.
  std::size_t beaten_from(std::size_t better, double slack) const;

  /// A number of first rows that all beat `worse`.
  std::size_t first_to_beat(std::size_t worse) const;

  /// A slack with which the first `leaders` rows beat all others. Infinity if it shows none.
  double slack_for_all(std::size_t leaders) const;

private:
  /// An arm's values, less the items' averages. For two arms, the figures other than the mean add up to
  /// bounds on those of their differences.
  struct outline {
    double mean = 0;
    double spread = 0; ///< The root of the sum of squared deviations.
    double widest = 0; ///< The largest deviation.
    double stray = 0;  ///< The farthest that the running sum of deviations gets from 0.

    /// A stand-in for both, with the given mean.
    outline joined(const outline& other, double worse_mean) const;
  };

  /// On a finite set a lead counts for more as the items run out: by the number of all over those left.
  struct item_weights {
    double first = 0;
    double last = 0;
    double mean = 0;
  };

  bool beats(const outline& x, const outline& y, double slack) const;
  bool wins_bet(const outline& differences, double slack) const;

  paired_design design_;
  double count_;
  double level_; ///< The logarithm of the wealth that wins the bet, or the Student radius of a spread of 1.
  item_weights weights_;
  std::vector<paired_comparison::values> read_; ///< Each row without its unread values.
  std::vector<outline> as_winner_;
  std::vector<outline> as_loser_;
  std::vector<outline> weakest_up_to_;  ///< For each rank, a stand-in for it and all before it.
  std::vector<outline> strongest_from_; ///< The same for all after it.
};

} // namespace topcut
