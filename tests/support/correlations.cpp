#include "tests/support/correlations.hpp"

#include "arms/simulated.hpp"

namespace topcut::testing {
namespace {

std::vector<double> one_factor_matrix(std::size_t count, const std::function<double(double)>& loading) {
  return matrix_of(count, [&](auto j, auto l) { return loading(real(j + 1)) * loading(real(l + 1)); });
}

} // namespace

std::vector<double> matrix_of(std::size_t count,
                              const std::function<double(std::size_t, std::size_t)>& entry) {
  std::vector<double> matrix;
  for (std::size_t j = 0; j < count; ++j)
    for (std::size_t l = 0; l < count; ++l)
      matrix.push_back(j == l ? 1 : entry(std::min(j, l), std::max(j, l)));
  return matrix;
}

std::vector<double> block_matrix(std::size_t count, std::size_t block, double inside, double outside) {
  return matrix_of(count, [&](auto /*j*/, auto l) { return l < block ? inside : outside; });
}

arms normal_vectors(std::vector<double> matrix) {
  const std::size_t count = floor_count(std::sqrt(real(matrix.size())));
  return {.roster = numbered(count), .source = correlation_source{std::move(matrix)}};
}

std::vector<std::vector<double>> normal_columns(std::vector<double> matrix, std::size_t rows,
                                                std::uint64_t seed) {
  const arms law = normal_vectors(std::move(matrix));
  const auto source = make_sampler(law, {});
  std::vector<std::vector<double>> columns(law.size());
  std::vector<pull> pulls(law.size());
  std::vector<double> values(law.size());
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t arm = 0; arm < law.size(); ++arm)
      pulls[arm] = {arm, long_seed(seed, row), row};
    source->sample(pulls, values, law.size());
    for (std::size_t arm = 0; arm < law.size(); ++arm)
      columns[arm].push_back(values[arm]);
  }
  return columns;
}

arms sparse_pair(double share) {
  return joint_arms(6, [share](auto arms, std::uint64_t seed, std::span<double> values) {
    stream common(seed);
    const bool spikes = common.uniform() < share;
    const double shared = common.normal();
    for (std::size_t i = 0; i < arms.size(); ++i) {
      const double own = common.fork(arms[i]).normal();
      if (arms[i] < 2)
        values[i] = spikes ? 10 + own : 0;
      else
        values[i] = own + (arms[i] < 4 ? 2 * shared : 0);
    }
  });
}

arms table_of(std::vector<std::vector<double>> columns) {
  return {.roster = numbered(columns.size()),
          .items = numbered(columns.front().size()),
          .source = table_source{std::move(columns)}};
}

const std::vector<correlated_instance>& correlated_instances() {
  const auto rivals = [](std::size_t j, std::size_t l) {
    return j / 4 == l / 4 ? 0.6 - 0.05 * real(j / 4) : 0.1;
  };
  const auto line = [](std::size_t j, std::size_t l) {
    return std::exp(-0.001 * (square(real(l + 1)) - square(real(j + 1))));
  };
  const auto paper = [](double i) { return i <= 3 ? 1 : i == 4 ? 0.9 : 0.85 - 0.04 * (i - 5); };
  static const std::vector<correlated_instance> all{
      {"block50", 5, block_matrix(50, 5, 0.8, 0.3)},
      {"weak30", 3, block_matrix(30, 3, 0.2, 0.05)},
      {"rivals40", 4, matrix_of(40, rivals)},
      {"line40", 3, matrix_of(40, line)},
      {"paper20", 4, one_factor_matrix(20, paper)},
      {"factor100", 5, one_factor_matrix(100, [](double i) { return 0.98 - 0.008 * (i - 1); })},
      {"pair200", 2, one_factor_matrix(200, [](double i) { return 0.9 * std::pow(i, -0.15); })}};
  return all;
}

const correlated_instance& correlated_instance_named(std::string_view name) {
  return *std::ranges::find(correlated_instances(), name, &correlated_instance::name);
}

trial_summary repeat_correlated(const arms& candidates, options asked, std::size_t trials) {
  trial_summary summary;
  for (std::size_t seed = 1; seed <= trials; ++seed) {
    asked.seed = seed;
    const auto result = play(candidates, asked);
    const bool wrong = std::ranges::max(result.answer) >= result.places;
    summary.wrong += wrong ? 1 : 0;
    summary.certified += result.status == status::certified ? 1 : 0;
    summary.false_guarantees += wrong && result.status == status::certified ? 1 : 0;
    summary.mean_pulls += real(result.pulls) / real(trials);
    summary.most_rounds = std::max(summary.most_rounds, result.rounds);
  }
  return summary;
}

} // namespace topcut::testing
