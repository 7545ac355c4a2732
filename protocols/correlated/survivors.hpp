#pragma once

// What all protocols for correlated arms share. A vector is one joint observation of all surviving arms.

#include "protocols/context.hpp"
#include "stats/pair_distances.hpp"
#include "stats/subset_search.hpp"

namespace topcut {

/// Offers the estimators up to `last`.
protocol_option estimator_option(estimator last);
protocol_option work_limit_option();
protocol_option max_vectors_option();

/// The arms that are still observed, what they showed, and the best subset among them. It keeps the run's
/// standing up to date. A position is a place in `arms()`.
class survivors {
public:
  /// Starts with all arms. Throws `error` if a table has too few rows.
  explicit survivors(context& run);

  /// Starts without the columns that a table shows to be constant, as far as more than h arms are left.
  static survivors that_vary(context& run);

  const std::vector<arm_index>& arms() const { return arms_; }
  std::size_t size() const { return arms_.size(); }
  estimator kind() const { return kind_; }
  const joint_tally& seen() const { return seen_; }
  pair_weights distances() const { return latest_.among(arms_); }
  std::uint64_t work_limit() const;

  /// The positions of the answer.
  std::vector<arm_index> best() const { return positions_of(run_->standing.answer); }

  /// The vectors in `seen()`.
  pull_count vectors() const { return vectors_; }

  /// The rows of a finite set that are still unread, and otherwise `most_pulls`.
  pull_count rows_left() const;

  /// The most vectors that one round can draw for this many pulls.
  pull_count vectors_for(pull_count pulls) const;

  /// `count` rounded up so that it idles no agent under `time`.
  pull_count in_whole_turns(pull_count count) const;

  /// Whether the values are known to be normal, as the proofs assume.
  bool provable() const;

  /// Throws `error`, naming the minimum, unless each agent's time, or the budget, is at least `least`.
  void require_budget(pull_count least) const;

  /// The same for a budget that cannot give every pair an estimate.
  void require_first_round() const;

  /// Whether reaching `count` vectors would pass `max_vectors`. If so, it tells the user.
  bool stops_before(pull_count count) const;

  /// Plays a round of `count` more vectors, unless that is none, and finds the best subset again.
  task<done> observe(pull_count count);

  /// Drops all but the arms at these positions, which are in rising order.
  void keep(const std::vector<arm_index>& positions);

  /// Brings back the arms of an earlier round, with all that was seen of each pair. It needs a raised budget.
  void reopen(std::vector<arm_index> arms);

  /// The arms of each round so far, and its vectors. They are kept only if the budget is to be raised.
  struct past_round {
    std::vector<arm_index> arms;
    joint_tally seen;
    pull_count vectors = 0;
  };
  const std::vector<past_round>& past() const { return past_; }

  /// A copy whose drops prove nothing, and so leave the run's open arms as they are.
  survivors side_copy() const;

  /// Skips the rows that a side copy has read.
  void skip_rows_of(const survivors& copy) { rows_read_ = std::max(rows_read_, copy.rows_read_); }

  /// Records that a search which decided what to drop ran out of work.
  void doubt_search();

  /// Ends a run whose stopping rule was met. Without a proof it stays uncertified, for the given reason.
  void finish(const char* unproved_because = nullptr);

private:
  std::vector<arm_index> positions_of(const std::vector<arm_index>& arms) const;
  void estimate();
  void choose_answer();
  void note_arms() const;

  context* run_;
  estimator kind_;
  std::vector<arm_index> arms_;
  joint_tally seen_;
  pair_weights latest_; ///< Of all arms: each pair's estimate when it was last observed.
  std::vector<arm_index> constant_;
  std::vector<arm_index> duplicates_;
  std::vector<past_round> past_;
  pull_count vectors_ = 0;
  pull_count rows_read_ = 0;
  bool drops_exact_ = true;
  bool on_the_side_ = false;
};

} // namespace topcut
