#pragma once

// "The paper" in this namespace is Karpov, Zhang and Zhou, "Collaborative Top Distribution Identifications
// with Limited Interaction" (2020). docs/paper.md lists every departure from it.

#include "protocols/context.hpp"

namespace topcut::paper {

inline std::string citation(const std::string& part) {
  return "Karpov, Zhang and Zhou (2020), " + part;
}

/// A set that may be the top m, with an estimate for every arm: the paper's pair (S, theta).
struct guess {
  std::vector<arm_index> arms{};
  std::vector<double> means{};  ///< One for each of `arms`.
  std::vector<arm_index> top{}; ///< Positions in `arms`, ascending.

  std::vector<arm_index> top_arms() const;
};

/// The state of a search that accepts and rejects arms for good: the paper's I_r, m_r and Acc_r.
/// It names arms by position and keeps its own tallies, so that it can be one of many independent copies.
///
/// Departure: the paper assumes distinct empirical means. Here sides go by rank, and a seed breaks ties.
class decisions {
public:
  using watcher = std::function<void(const decisions&)>;

  /// `on_decided` is called whenever a round's decisions have been made.
  decisions(std::vector<arm_index> arms, std::size_t places, std::uint64_t seed,
            watcher on_decided = nullptr);

  /// A search among all arms, which keeps the run's answer and open arms up to date.
  static decisions of(context& run);

  /// The undecided positions, best first.
  const std::vector<arm_index>& open() const { return open_; }
  std::size_t places_left() const { return places_ - accepted_.size(); }
  bool decided() const { return places_left() == 0 || places_left() == open_.size(); }

  /// The mean of the open arm that has `rank` others ahead of it.
  double mean_at(std::size_t rank) const { return tallies_[open_[rank]].mean; }

  /// By position: how far an arm is above the cut, or was when it left.
  const std::vector<double>& margins() const { return margins_; }

  std::vector<arm_index> arms_at(std::span<const arm_index> positions) const;

  /// The accepted arms and the best open ones.
  guess best_guess() const;

  /// Plays one round that pulls each open arm `count` times.
  task<done> pull_open(pull_count count);

  /// Adds pulls that were made elsewhere. The ranks follow at the next `decide`.
  void add(arm_index position, const tally& pulls) { tallies_[position].merge(pulls); }

  /// Drops the pulls of the open arms, for a step whose proof needs fresh ones.
  void forget_open();

  /// Takes two disjoint lists of open positions out of the search.
  void decide(std::span<const arm_index> accepted, std::span<const arm_index> rejected);

  /// Accepts the `best` first open arms and rejects the `worst` last.
  void decide_ends(std::size_t best, std::size_t worst);

  /// Settles the arms with the largest gaps until `count` are open. The two beside the cut always stay.
  void keep_nearest(std::size_t count);

  /// Writes the answer and the open arms of a `top` task.
  void show(standing& now) const;

private:
  void rank();

  std::vector<arm_index> arms_;
  std::size_t places_;
  ranking order_;
  watcher on_decided_;
  std::vector<tally> tallies_;
  std::vector<double> margins_;
  std::vector<arm_index> open_;
  std::vector<arm_index> accepted_;
};

} // namespace topcut::paper
