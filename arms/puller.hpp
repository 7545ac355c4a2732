#pragma once

#include "arms/pull_rules.hpp"
#include "arms/requester.hpp"

namespace topcut {

/// The tally of a batch's values, with the same bits as a puller's.
tally tally_in_blocks(std::span<const double> values);

/// Adds observations of `width` values to an outcome's joint tallies, with the same bits as a puller does.
void add_observations(std::span<const double> values, std::size_t width, outcome& results);

/// Turns numbered jobs into tallies on the protocols' scale, for one slot.
///
/// A batch's values are folded in pull order and in fixed blocks, so a tally does not depend on the size of
/// the requests, on interleaving, or on which pulls were already known.
class puller {
public:
  puller(sampler& source, std::shared_ptr<const roster> names, pull_watch watch);

  /// Follows these rules from now on, and makes none of the known pulls again.
  void follow(const pull_rules& rules, pull_log known);

  /// From now on it throws `allowance_used` once its pulls have taken this much.
  void allow(spending allowance) { requester_.meter().allow(allowance); }

  /// Begins some jobs. The flags are those of an `assignment`.
  void begin(bool interleave, bool itemize);

  /// From now on a job's arm `i` is the source's arm `labels[i]`. Empty labels undo that.
  void relabel(std::vector<arm_index> labels) { labels_ = std::move(labels); }

  /// Writes one tally for each batch. It adds to the outcome's pulls, failures and details, and values if
  /// they are kept.
  void pull(std::span<const batch> batches, std::span<tally> tallies, bool keep_values, outcome& results);

  void observe(const joint_job& job, outcome& results);

  /// Completes the details of the jobs that were begun.
  void end(outcome& results);

private:
  struct block {
    tally* into;
    std::size_t size;
  };

  std::size_t label(arm_index arm) const { return labels_.empty() ? arm : labels_[arm]; }
  bool summarize(const batch& job, tally& into);
  void pull_in_turn(std::span<const batch> batches, std::span<tally> tallies, bool keep_values,
                    outcome& results);
  std::vector<double> pull_interleaved(std::span<const batch> batches, outcome& results);
  void enqueue(arm_index arm, pull_count first, std::size_t count);
  std::span<const double> fetch(std::size_t width, outcome& results);
  void take_details(outcome& results) const;
  void fold_blocks(bool keep_values, outcome& results);

  sampler& source_;
  requester requester_;
  pull_rules rules_;
  pull_maker maker_;
  pull_index known_;
  bool interleave_ = false;
  bool itemize_ = false;
  std::vector<arm_index> labels_;
  pull_window window_;
  std::vector<block> blocks_;
};

} // namespace topcut
