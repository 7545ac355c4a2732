#include "arms/simulated.hpp"

#include "arms/source_definition.hpp"
#include "stats/numbers.hpp"

#include <topcut/limits.hpp>

#include <algorithm>

namespace topcut {
namespace {

class bernoulli_sampler final : public independent_sampler {
public:
  explicit bernoulli_sampler(const bernoulli_source& coins) : coins_(coins) {}

  std::optional<tally> summarize(std::size_t arm, pull_count count, stream& random) override {
    const double rate = real(random.binomial(count, coins_.means[arm])) / real(count);
    const double m2 = real(count) * rate * (1 - rate);
    return tally{count, rate, m2, m2 * (1 - 2 * rate)};
  }

private:
  double draw(std::size_t arm, stream& random) override {
    return random.uniform() < coins_.means[arm] ? 1 : 0;
  }

  const bernoulli_source& coins_;
};

class normal_sampler final : public independent_sampler {
public:
  explicit normal_sampler(const normal_source& laws) : laws_(laws) {}

  /// The third moment is left at its expectation of 0. Only the skew guard reads it, which these values
  /// do not need.
  std::optional<tally> summarize(std::size_t arm, pull_count count, stream& random) override {
    const double sd = laws_.sds[arm];
    const double mean = laws_.means[arm] + sd * random.normal() / std::sqrt(real(count));
    return tally{count, mean, square(sd) * random.chi_squared(real(count - 1))};
  }

private:
  double draw(std::size_t arm, stream& random) override {
    return laws_.means[arm] + laws_.sds[arm] * random.normal();
  }

  const normal_source& laws_;
};

bool all_within(const std::vector<double>& values, std::size_t count, double least, double most) {
  return values.size() == count &&
         std::ranges::all_of(values, [&](double value) { return value >= least && value <= most; });
}

void check_coins(const bernoulli_source& coins, std::size_t arms) {
  require_each_arm(all_within(coins.means, arms, 0, 1), "a mean from 0 to 1");
}

void check_normal_laws(const normal_source& laws, std::size_t arms) {
  require_each_arm(all_within(laws.means, arms, -limits::magnitude, limits::magnitude) &&
                       all_within(laws.sds, arms, 0, limits::magnitude),
                   "a mean, and an sd of at least 0");
}

} // namespace

void independent_sampler::sample(std::span<const pull> pulls, std::span<double> values,
                                 std::size_t /*width*/) {
  for (std::size_t i = 0; i < pulls.size(); ++i) {
    stream random(long_seed(pulls[i].seed, pulls[i].arm));
    values[i] = draw(pulls[i].arm, random);
  }
}

std::unique_ptr<sampler> sampler_for(const bernoulli_source& values) {
  return std::make_unique<bernoulli_sampler>(values);
}

std::unique_ptr<sampler> sampler_for(const normal_source& values) {
  return std::make_unique<normal_sampler>(values);
}

source_definition definition_of(const bernoulli_source& coins) {
  static const std::vector<std::vector<double>> sides{{0, 1}};
  return {.check = [&](const arms& candidates) { check_coins(coins, candidates.size()); },
          .make_sampler = [&](const auto&... /*context*/) { return sampler_for(coins); },
          .true_means = [&] { return coins.means; },
          .possible_values = &sides};
}

source_definition definition_of(const normal_source& laws) {
  return {.traits = {.unbounded = true},
          .check = [&](const arms& candidates) { check_normal_laws(laws, candidates.size()); },
          .make_sampler = [&](const auto&... /*context*/) { return sampler_for(laws); },
          .true_means = [&] { return laws.means; }};
}

} // namespace topcut
