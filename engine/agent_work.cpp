#include "engine/agent_work.hpp"

#include "arms/function.hpp"
#include "engine/derive_guarantee.hpp"
#include "protocols/local/procedure.hpp"

#include <topcut/error.hpp>

namespace topcut {
namespace {

class job_arms final : public local_arms {
public:
  job_arms(const local_job& job, puller& pulls, outcome& results)
      : job_(job), pulls_(pulls), results_(results), tallies_(job.arms.size()) {}

  void pull(std::span<const batch> batches) override {
    numbered_.clear();
    for (const batch& each : batches) {
      numbered_.push_back({job_.arms[each.arm], each.count, job_.first[each.arm] + tallies_[each.arm].count});
      spent_ += each.count;
    }
    ensure(spent_ <= job_.budget, "a local procedure keeps to its budget");
    drawn_.resize(batches.size());
    pulls_.pull(numbered_, drawn_, false, results_);
    for (std::size_t i = 0; i < batches.size(); ++i)
      tallies_[batches[i].arm].merge(drawn_[i]);
  }

  const std::vector<tally>& tallies() const override { return tallies_; }

private:
  const local_job& job_;
  puller& pulls_;
  outcome& results_;
  std::vector<tally> tallies_;
  std::vector<batch> numbered_;
  std::vector<tally> drawn_;
  pull_count spent_ = 0;
};

/// The arms of a trial that stand for `originals`. Both lists are in rising order.
std::vector<arm_index> arms_labelled(std::span<const arm_index> originals,
                                     std::span<const arm_index> labels) {
  std::vector<arm_index> arms;
  for (arm_index arm = 0; arms.size() < originals.size(); ++arm)
    if (std::ranges::binary_search(originals, labels[arm]))
      arms.push_back(arm);
  return arms;
}

/// `setup` comes with the trial's seed and the source's own constant arms.
trial_outcome play_trial(run_setup& setup, puller& pulls) {
  problem& problem = setup.problem;
  setup.rules.seed = problem.seed;
  const auto labels = permutation(problem.arms, stream(problem.seed, purpose::instance));
  pulls.relabel(labels);
  problem.constant_arms = arms_labelled(problem.constant_arms, labels);
  run_state run(setup);
  play_to_end(run, pulls);
  pulls.relabel({});

  standing end = run.current();
  // Intervals can only certify where a confidence was asked for, and they are dear.
  const bool certified =
      problem.delta ? derive_guarantee(problem, run, end).status != status::uncertified : end.certified;
  for (arm_index& arm : end.answer)
    arm = labels[arm];
  return {std::move(end.answer), certified, run.so_far().pulls, run.so_far().time, run.so_far().rounds};
}

std::vector<trial_outcome> play_trials(const trial_job& job, const pull_rules& rules, puller& pulls,
                                       const catalogue& protocols) {
  const protocol_info* entry = protocols.find(job.protocol);
  if (entry == nullptr)
    throw run_error("This process has no protocol named `" + job.protocol + "`.");
  const stream seeds(rules.seed, purpose::trials);
  run_setup setup{.protocol = *entry, .rules = rules, .split = {.agents = job.problem.agents}};
  std::vector<trial_outcome> outcomes;
  for (std::uint64_t trial = job.first; trial < job.first + job.count; ++trial) {
    setup.problem = job.problem;
    setup.problem.seed = seeds.fork(trial).seed();
    outcomes.push_back(play_trial(setup, pulls));
  }
  return outcomes;
}

} // namespace

outcome do_jobs(const plan& jobs, puller& pulls) {
  outcome results;
  results.tallies.resize(jobs.batches.size());
  pulls.pull(jobs.batches, results.tallies, jobs.keep_values, results);
  for (const local_job& job : jobs.local_jobs) {
    job_arms arms(job, pulls, results);
    auto chosen = find_local_procedure(job.procedure)(job, arms);
    results.local_outcomes.push_back({arms.tallies(), std::move(chosen)});
  }
  if (jobs.joint)
    pulls.observe(*jobs.joint, results);
  return results;
}

report do_assignment(assignment work, puller& pulls, const catalogue& protocols) {
  report reply{.agent = work.agent};
  try {
    pulls.follow(work.rules, std::move(work.known));
    reply.results = do_jobs(work.jobs, pulls);
    if (work.trials)
      reply.trials = play_trials(*work.trials, work.rules, pulls, protocols);
  } catch (const pull_cancelled&) {
    throw;
  } catch (const std::exception& failure) {
    reply.failure = failure.what();
  } catch (...) {
    reply.failure = "A pull threw something that is no std::exception.";
  }
  return reply;
}

round_outcome play_inline(const plan& jobs, const split_rule& rule, puller& pulls) {
  const plan_shares parts = split_plan(jobs, rule);
  std::vector<report> reports(rule.agents);
  for (std::size_t agent = 0; agent < rule.agents; ++agent)
    reports[agent].results = do_jobs(parts.shares[agent], pulls);
  return gather(jobs, parts.origins, reports, rule.agents);
}

bool play_to_end(run_state& run, const std::function<std::optional<round_outcome>(const plan&)>& play) {
  while (const plan* jobs = run.next()) {
    auto round = play(*jobs);
    if (!round)
      return false;
    run.take(std::move(*round));
  }
  return true;
}

void play_to_end(run_state& run, puller& pulls) {
  play_to_end(run, [&](const plan& jobs) {
    pulls.follow(run.setup().rules, run.known());
    return play_inline(jobs, run.setup().split, pulls);
  });
}

report carry_out(const assignment& work, const pull_function& function) {
  if (!function)
    return {.agent = work.agent, .failure = "The agent was given no function to pull with."};
  static const catalogue built_in;
  const function_source values{std::cref(function)};
  const auto source = sampler_for(values);
  puller pulls(*source, nullptr, {});
  return do_assignment(work, pulls, built_in);
}

} // namespace topcut
