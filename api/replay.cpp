#include "api/replay.hpp"

#include "engine/agent_work.hpp"

namespace topcut {
namespace {

/// Pretends to make a few pulls, noting which they are, and then stops the round.
class pretending_sampler final : public sampler {
public:
  pretending_sampler(std::size_t count, double value) : count_(count), value_(value) {}

  void sample(std::span<const pull> pulls, std::span<double> values, std::size_t /*width*/) override {
    if (seen.size() >= count_)
      throw pull_cancelled();
    seen.append_range(pulls);
    std::ranges::fill(values, value_);
  }

  bool one_at_a_time() const override { return true; }

  std::vector<pull> seen;

private:
  std::size_t count_;
  double value_;
};

std::optional<round_outcome> play_with(sampler& source, const run_setup& setup, const plan& jobs,
                                       pull_log known) {
  puller pulls(source, setup.arms.roster, {});
  pulls.follow(setup.rules, std::move(known));
  try {
    return play_inline(jobs, setup.split, pulls);
  } catch (const pull_cancelled&) {
    return std::nullopt;
  }
}

} // namespace

std::optional<round_outcome> replay_round(const run_setup& setup, const plan& jobs, pull_log known) {
  pretending_sampler none(0, 0);
  return play_with(none, setup, jobs, std::move(known));
}

std::vector<pull> first_pulls(const run_setup& setup, const plan& jobs, std::size_t count) {
  pretending_sampler source(count, setup.rules.rewards ? setup.rules.rewards->max : 1);
  play_with(source, setup, jobs, {});
  source.seen.resize(std::min(count, source.seen.size()));
  return source.seen;
}

} // namespace topcut
