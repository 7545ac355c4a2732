#pragma once

// Instances for tests of correlated arms.

#include "tests/support/play.hpp"

namespace topcut::testing {

/// A correlation matrix whose entry for two different arms is `entry(j, l)`.
std::vector<double> matrix_of(std::size_t count,
                              const std::function<double(std::size_t, std::size_t)>& entry);

/// `inside` among the first `block` arms, and `outside` elsewhere.
std::vector<double> block_matrix(std::size_t count, std::size_t block, double inside, double outside);

arms normal_vectors(std::vector<double> matrix);

/// `rows` draws of such vectors, as columns.
std::vector<std::vector<double>> normal_columns(std::vector<double> matrix, std::size_t rows,
                                                std::uint64_t seed = 1);

/// Six arms. The first two are 0 but in this `share` of observations, and then nearly equal. The next two
/// have a correlation of 0.8.
arms sparse_pair(double share);

arms table_of(std::vector<std::vector<double>> columns);

/// The answer is the first `places` arms.
struct correlated_instance {
  std::string name;
  std::size_t places;
  std::vector<double> matrix;
};

/// The seven instances that docs/correlated.md describes.
const std::vector<correlated_instance>& correlated_instances();
const correlated_instance& correlated_instance_named(std::string_view name);

/// Plays the seeds 1 to `trials` on arms whose first ones are the answer.
trial_summary repeat_correlated(const arms& candidates, options asked, std::size_t trials);

} // namespace topcut::testing
