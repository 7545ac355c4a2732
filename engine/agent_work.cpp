#include "engine/agent_work.hpp"

#include "arms/function.hpp"
#include "engine/derive_guarantee.hpp"
#include "engine/gatherer.hpp"
#include "engine/local_steps.hpp"
#include "stats/numbers.hpp"

#include <topcut/error.hpp>

namespace topcut {
namespace {

/// Makes the pulls of an assignment's jobs, under the rules that `pulls` follows.
outcome do_jobs(const assignment& work, puller& pulls) {
  const plan& jobs = work.jobs;
  outcome results;
  results.tallies.resize(jobs.batches.size());
  pulls.begin(work.interleave, work.itemize);
  if (!jobs.batches.empty())
    pulls.pull(jobs.batches, results.tallies, jobs.keep_values, results);
  for (const local_job& job : jobs.local_jobs)
    do_local_job(job, pulls, results);
  if (jobs.joint)
    pulls.observe(*jobs.joint, results);
  pulls.end(results);
  return results;
}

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
    throw node_failure("This process has no protocol named `" + job.protocol + "`.");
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

report do_assignment(assignment work, puller& pulls, const catalogue& protocols, std::exception_ptr* thrown) {
  report reply{.agent = work.agent};
  try {
    pulls.follow(work.rules, std::move(work.known));
    reply.results = do_jobs(work, pulls);
    if (work.trials)
      reply.trials = play_trials(*work.trials, work.rules, pulls, protocols);
  } catch (const pull_cancelled&) {
    throw;
  } catch (const allowance_used&) {
    throw;
  } catch (const node_failure& failure) {
    reply = {.agent = work.agent, .failure = failure.what(), .node_failed = true};
  } catch (const std::bad_alloc&) {
    reply = {.agent = work.agent, .failure = "topcut ran out of memory.", .node_failed = true};
  } catch (const std::exception& failure) {
    reply.failure = failure.what();
    if (thrown != nullptr)
      *thrown = std::current_exception();
  } catch (...) {
    reply.failure = "A pull threw something that is no std::exception.";
  }
  return reply;
}

round_outcome play_inline(const plan& jobs, const split_rule& rule, puller& pulls) {
  plan_splitter parts(jobs, rule);
  gatherer gathered(jobs, rule);
  while (auto part = parts.next()) {
    outcome results = do_jobs(part->work, pulls);
    gathered.add(std::move(*part), std::move(results));
  }
  return gathered.finish();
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
