#include "arms/function.hpp"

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

} // namespace

std::unique_ptr<sampler> sampler_for(const function_source& values) {
  return std::make_unique<function_sampler>(values.function);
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
