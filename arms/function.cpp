#include "arms/function.hpp"

#include "arms/record.hpp"
#include "arms/retrying.hpp"
#include "arms/source_definition.hpp"
#include "stats/numbers.hpp"

#include <algorithm>
#include <cmath>

namespace topcut {
namespace {

class function_sampler final : public sampler {
public:
  explicit function_sampler(const pull_function& function) : function_(function) {}

  void sample(std::span<const pull> pulls, std::span<double> values, std::size_t /*width*/) override {
    details_ = {};
    function_(pulls, {values, &details_});
  }

  pull_details take_details() override { return std::move(details_); }

private:
  const pull_function& function_;
  pull_details details_;
};

class retried_function_sampler final : public retrying_sampler {
public:
  retried_function_sampler(const function_source& values, const arms& candidates, std::stop_token stop)
      : retrying_sampler({values.retries, values.on_failure}, candidates, std::move(stop)),
        function_(values.function) {}

private:
  std::optional<attempt_failure> attempt(std::span<const pull> pulls, pull_results results) override {
    std::optional<attempt_failure> failure;
    try {
      function_(pulls, results);
    } catch (const bad_record&) {
      throw;
    } catch (const pull_cancelled&) {
      throw;
    } catch (const std::exception& thrown) {
      failure = {.cause = thrown.what(), .exception = std::current_exception()};
    }
    std::ranges::replace_if(results, [](double value) { return std::isinf(value); }, not_a_number);
    if (!failure && std::ranges::any_of(results, lacks_value))
      failure = {.cause = "the function gave no finite number", .answered = true};
    return failure;
  }

  const pull_function& function_;
};

void check_function_given(const function_source& values) {
  if (!values.function)
    throw error("pull", "Nothing here can make the pulls. Give a `command`, a `server` or another `pull`, or "
                        "from C++ or Python the function that makes them.");
}

} // namespace

std::unique_ptr<sampler> sampler_for(const function_source& values) {
  return std::make_unique<function_sampler>(values.function);
}

source_definition definition_of(const function_source& values) {
  return {.traits = {.pull_is = "one call of a function",
                     .paid = true,
                     .function = true,
                     .short_seeds = values.short_seeds,
                     .one_slot = true,
                     .on_failure = values.on_failure},
          .check_machine = [&](const auto&... /*context*/) { check_function_given(values); },
          .make_sampler = [&](const arms& candidates, const std::stop_token& stop,
                              const slot_context& /*slot*/) -> std::unique_ptr<sampler> {
            if (values.retries == 0 && !values.on_failure)
              return sampler_for(values);
            return std::make_unique<retried_function_sampler>(values, candidates, stop);
          }};
}

pull_function each_observation(joint_function function) {
  return [function = std::move(function)](std::span<const pull> pulls, std::span<double> values) {
    std::vector<std::size_t> observed;
    for (std::size_t first = 0; first < pulls.size(); first += observed.size()) {
      observed.clear();
      for (std::size_t i = first; i < pulls.size() && pulls[i].seed == pulls[first].seed; ++i)
        observed.push_back(pulls[i].arm);
      function(observed, pulls[first].seed, values.subspan(first, observed.size()));
    }
  };
}

arms batched_arms(std::size_t count, pull_function function) {
  return {.roster = numbered(count), .source = function_source{std::move(function)}};
}

arms joint_arms(std::size_t count, joint_function function) {
  return batched_arms(count, each_observation(std::move(function)));
}

} // namespace topcut
