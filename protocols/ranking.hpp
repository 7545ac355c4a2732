#pragma once

#include "stats/numbers.hpp"
#include "stats/stream.hpp"

namespace topcut {

/// Orders arms by a score, highest first. Ties fall in an order that the run's seed fixes.
class ranking {
public:
  explicit ranking(std::uint64_t seed) : better_{stream(seed, purpose::ties).seed()} {}

  template <class Score>
  void sort(std::vector<arm_index>& arms, Score score) const {
    auto entries = scored(arms, score);
    std::ranges::sort(entries, better_);
    std::ranges::transform(entries, arms.begin(), &entry::arm);
  }

  /// Moves the best `count` arms to the front in linear time. Both parts keep their order.
  template <class Score>
  void bring_forward(std::vector<arm_index>& arms, std::size_t count, Score score) const {
    if (count == 0 || count >= arms.size())
      return;
    const auto entries = scored(arms, score);
    auto ranked = entries;
    const auto first_out = ranked.begin() + static_cast<std::ptrdiff_t>(count);
    std::ranges::nth_element(ranked, first_out, better_);
    std::size_t front = 0;
    for (const entry& each : entries)
      arms[better_(each, *first_out) ? front++ : count++] = each.arm;
  }

  /// The best `count` arms, in their given order.
  template <class Score>
  std::vector<arm_index> best(std::vector<arm_index> arms, std::size_t count, Score score) const {
    bring_forward(arms, count, score);
    arms.resize(std::min(count, arms.size()));
    return arms;
  }

private:
  struct entry {
    double score;
    arm_index arm;
  };

  template <class Score>
  static std::vector<entry> scored(const std::vector<arm_index>& arms, Score score) {
    std::vector<entry> entries;
    entries.reserve(arms.size());
    for (const arm_index arm : arms)
      entries.push_back({score(arm), arm});
    return entries;
  }

  struct comes_first {
    std::uint64_t key;

    bool operator()(const entry& a, const entry& b) const {
      return a.score != b.score ? a.score > b.score : long_seed(key, a.arm) < long_seed(key, b.arm);
    }
  };

  comes_first better_;
};

/// A score for `ranking`: the mean of an arm's tally. An arm with no pulls comes last.
inline auto by_mean(const std::vector<tally>& tallies) {
  return [&tallies](arm_index arm) { return tallies[arm].count > 0 ? tallies[arm].mean : -infinity; };
}

/// The first list followed by the second.
inline std::vector<arm_index> joined(std::vector<arm_index> first, std::span<const arm_index> second) {
  first.append_range(second);
  return first;
}

/// The entries of `arms` at these positions.
inline std::vector<arm_index> at_positions(std::span<const arm_index> arms,
                                           std::vector<arm_index> positions) {
  for (arm_index& each : positions)
    each = arms[each];
  return positions;
}

/// The arms below `count` that are not in `arms`.
inline std::vector<arm_index> complement(std::size_t count, std::span<const arm_index> arms) {
  std::vector<bool> left_out(count);
  for (const arm_index arm : arms)
    left_out[arm] = true;
  auto others = all_arms(count);
  std::erase_if(others, [&](arm_index arm) { return left_out[arm]; });
  return others;
}

} // namespace topcut
