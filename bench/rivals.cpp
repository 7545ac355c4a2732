// topcut-bench-rivals: two rules that decide after every pull, beside topcut on the same normal arms.

#include <topcut/topcut.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <numbers>
#include <numeric>
#include <random>

namespace {

constexpr double tolerance = 0.1;
constexpr double delta = 0.05;

double real(std::size_t count) {
  return static_cast<double>(count);
}

std::size_t highest(const std::vector<double>& values) {
  return static_cast<std::size_t>(std::ranges::max_element(values) - values.begin());
}

double standard_normal() {
  thread_local std::mt19937_64 random(std::random_device{}());
  thread_local std::normal_distribution<double> normal;
  return normal(random);
}

std::vector<double> normal_values(std::size_t count, double sd) {
  std::vector<double> values(count);
  std::ranges::generate(values, [&] { return sd * standard_normal(); });
  return values;
}

struct ending {
  std::size_t answer = 0;
  std::size_t pulls = 0;
  std::size_t rounds = 0;
};

/// The fully sequential procedure of Kim and Nelson (2001), for arms with a standard deviation of 1.
ending kim_nelson(const std::vector<double>& means, std::size_t first_pulls) {
  const std::size_t arms = means.size();
  const double degrees = real(first_pulls - 1);
  const double h2 = degrees * (std::pow(2 * delta / real(arms - 1), -2 / degrees) - 1);
  std::vector<std::vector<double>> deviations;
  std::vector<double> sums;
  for (const double mean : means) {
    auto& noise = deviations.emplace_back(normal_values(first_pulls, 1));
    const double average = std::reduce(noise.begin(), noise.end()) / real(first_pulls);
    sums.push_back((mean + average) * real(first_pulls));
    for (double& each : noise)
      each -= average;
  }
  // How far a sum may trail another at the start. The allowance shrinks by half the tolerance with each pull.
  std::vector<double> allowances;
  for (const auto& x : deviations)
    for (const auto& y : deviations) {
      const double m2 = std::inner_product(x.begin(), x.end(), y.begin(), 0.0, std::plus{},
                                           [](double a, double b) { return (a - b) * (a - b); });
      allowances.push_back(h2 * m2 / degrees / (2 * tolerance));
    }

  std::vector<std::size_t> open(arms);
  std::ranges::iota(open, 0);
  ending end{.pulls = arms * first_pulls, .rounds = 1};
  for (std::size_t count = first_pulls;; ++count, ++end.rounds) {
    const auto rivals = open;
    std::erase_if(open, [&](std::size_t arm) {
      return std::ranges::any_of(rivals, [&](std::size_t rival) {
        return sums[rival] - sums[arm] >
               std::max(0.0, allowances[arm * arms + rival] - real(count) * tolerance / 2);
      });
    });
    end.answer = open.front();
    if (open.size() == 1)
      return end;
    for (const std::size_t arm : open)
      sums[arm] += means[arm] + standard_normal();
    end.pulls += open.size();
  }
}

/// The knowledge gradient of Frazier, Powell and Dayanik (2008). It knows the prior and the noise.
std::size_t knowledge_gradient(const std::vector<double>& means, double prior_sd, std::size_t budget) {
  std::vector<double> beliefs(means.size());
  std::vector<double> variances(means.size(), prior_sd * prior_sd);
  std::vector<double> gains(means.size());
  for (std::size_t pull = 0; pull < budget; ++pull) {
    const std::size_t leader = highest(beliefs);
    double second = -HUGE_VAL;
    for (std::size_t arm = 0; arm < means.size(); ++arm)
      second = arm == leader ? second : std::max(second, beliefs[arm]);
    for (std::size_t arm = 0; arm < means.size(); ++arm) {
      const double step = variances[arm] / std::sqrt(variances[arm] + 1);
      const double z = std::abs(beliefs[arm] - (arm == leader ? second : beliefs[leader])) / step;
      // The logarithm of step * (phi(z) - z * Phi(-z)), by a bound that is exact at 0 and for large z.
      gains[arm] = std::log(step / (1 + z * std::sqrt(std::numbers::pi / 2) + z * z)) - z * z / 2;
    }
    const std::size_t arm = highest(gains);
    variances[arm] = 1 / (1 / variances[arm] + 1);
    beliefs[arm] += variances[arm] * (means[arm] + standard_normal() - beliefs[arm]);
  }
  return highest(beliefs);
}

ending topcut_run(const std::vector<double>& means, topcut::options options) {
  static const topcut::runtime shared;
  options.top = 1;
  options.rewards = topcut::rewards::normal();
  const auto value = [&](topcut::pull pull) { return means[pull.arm] + standard_normal(); };
  const auto result = shared.run(topcut::function_arms(means.size(), value), options);
  return {result.answer.at(0), result.pulls, result.rounds};
}

struct averages {
  double pulls = 0;
  double rounds = 0;
  double errors = 0;
};

/// An answer is an error if it is more than `allowed` below the best.
averages average_of(std::size_t trials, double allowed, const auto& draw_means, const auto& rule) {
  averages all;
  for (std::size_t trial = 0; trial < trials; ++trial) {
    const std::vector<double> means = draw_means();
    const ending end = rule(means);
    all.pulls += real(end.pulls) / real(trials);
    all.rounds += real(end.rounds) / real(trials);
    all.errors += means[end.answer] < means[highest(means)] - allowed ? 1 / real(trials) : 0;
  }
  return all;
}

void beside_kim_nelson(const std::string& name, std::size_t trials, const auto& draw_means) {
  const auto rival = [&](std::size_t first_pulls) {
    return average_of(trials, tolerance, draw_means,
                      [&](const auto& means) { return kim_nelson(means, first_pulls); });
  };
  const averages theirs = std::ranges::min({rival(20), rival(100)}, {}, &averages::pulls);
  const averages ours = average_of(trials, tolerance, draw_means, [](const auto& means) {
    return topcut_run(means, {.confidence = 1 - delta, .tolerance = tolerance});
  });
  fmt::print("| {} | {:.0f} | {:.0f} | {:.0f} | {:.0f} | {:.2f} |\n", name, ours.pulls, ours.rounds,
             theirs.pulls, theirs.rounds, ours.pulls / theirs.pulls);
}

void certificates() {
  fmt::print(
      "\n| arms | topcut's pulls | rounds | KN's pulls | rounds | ratio |\n|---|---|---|---|---|---|\n");
  for (const std::size_t arms : {10, 100, 1000}) {
    const std::size_t trials = 4000 / arms;
    std::vector<double> means(arms);
    beside_kim_nelson(fmt::format("{}, all equal", arms), trials, [&] { return means; });
    means.back() = tolerance;
    beside_kim_nelson(fmt::format("{}, one ahead by the tolerance", arms), trials, [&] { return means; });
    beside_kim_nelson(fmt::format("{}, random", arms), 5 * trials, [&] { return normal_values(arms, 0.5); });
  }
}

void budgets() {
  constexpr double prior_sd = 0.5;
  constexpr std::size_t trials = 3000;
  fmt::print("\n| arms | pulls an arm | `focus` wrong | knowledge gradient wrong |\n|---|---|---|---|\n");
  for (const std::size_t arms : {10, 100})
    for (const std::size_t each : {10, 15, 20, 30, 40}) {
      const auto draw = [&] { return normal_values(arms, prior_sd); };
      const averages ours = average_of(trials, tolerance, draw, [&](const auto& means) {
        return topcut_run(means, {.budget = each * arms});
      });
      const averages theirs = average_of(trials, tolerance, draw, [&](const auto& means) {
        return ending{.answer = knowledge_gradient(means, prior_sd, each * arms)};
      });
      fmt::print("| {} | {} | {:.1f}% | {:.1f}% |\n", arms, each, 100 * ours.errors, 100 * theirs.errors);
    }
}

} // namespace

int main(int count, char** arguments) try {
  const std::string part = count == 2 ? arguments[1] : "";
  if (part != "certificates" && part != "budgets") {
    std::cerr << "usage: topcut-bench-rivals certificates | budgets\n";
    return 2;
  }
  part == "budgets" ? budgets() : certificates();
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
