#pragma once

// An estimate of the chance that an answer is right. It is empirical Bayes, and no guarantee: the arms share
// a prior that is fitted to all of them. docs/results.md has its measured calibration.

#include <topcut/tally.hpp>

#include <optional>
#include <vector>

namespace topcut {

/// On the protocols' scale, where larger is better.
struct chance_question {
  std::span<const arm_index> answer{};
  std::size_t places = 0; ///< m
  bool select = false;    ///< The answer is the one arm in place m, and not the best m.
  double tolerance = 0;
};

struct chances {
  double answer = 0;          ///< That it is right within the tolerance. At most 0.99.
  std::vector<double> arms{}; ///< That each arm belongs in the answer. At most 0.99.
};

/// For independent pulls. It gives nothing where the pulls are too few to show their spread.
std::optional<chances> chances_from_tallies(std::span<const tally> pulls, bool binary,
                                            const chance_question& question);

/// For shared items or seeds: scores from which the items' effects were taken, with their standard errors.
/// It gives nothing unless all are finite.
std::optional<chances> chances_from_scores(std::span<const double> scores, std::span<const double> errors,
                                           const chance_question& question);

} // namespace topcut
