#pragma once

#include "arms/sampler.hpp"

#include <exception>
#include <vector>

namespace topcut {

/// Why a try gave no value to some of its pulls.
struct attempt_failure {
  std::string cause{};               ///< A clause, such as "the program exited with status 3".
  std::string last_words{};          ///< Whole lines on what it printed.
  std::string advice{};              ///< A whole line that suits this cause alone.
  bool answered = false;             ///< Each pull got a value or a failure of its own.
  std::exception_ptr exception = {}; ///< What a function threw.
};

struct failure_policy {
  std::size_t retries = 0;
  std::optional<double> on_failure{};
};

/// Applies `retries` and `on_failure` to the tries of a derived class.
class retrying_sampler : public sampler {
public:
  void sample(std::span<const pull> pulls, std::span<double> values, std::size_t width) final;
  pull_details take_details() final { return std::move(details_); }
  std::string last_failure() const final { return last_failure_; }

protected:
  retrying_sampler(failure_policy policy, const arms& candidates, std::stop_token stop)
      : candidates_(candidates), stop_(std::move(stop)), policy_(policy) {}

  /// Tries once to get the results. Values that it does not get stay NaN.
  virtual std::optional<attempt_failure> attempt(std::span<const pull> pulls, pull_results results) = 0;

  /// False if each try is of one pull. Otherwise it is of one or more whole observations.
  virtual bool takes_batches() const { return true; }

  /// A whole line on how the user can make these pulls again.
  virtual std::string how_to_repeat(std::span<const pull> /*pulls*/) const { return {}; }

  const arms& candidates_;
  std::stop_token stop_;

private:
  void retry(std::span<const pull> pulls, pull_results results, std::optional<attempt_failure> first_try);
  std::string describe(std::span<const pull> pulls, std::span<const double> values,
                       const attempt_failure& last) const;

  failure_policy policy_;
  pull_details details_;
  std::string last_failure_;
};

} // namespace topcut
