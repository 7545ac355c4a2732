// Runs in the application's own actor system: with topcut's agents, then its own, then its own protocol.

#include "coins.hpp"

#include <topcut/actors.hpp>

#include <caf/all.hpp>

#include <iostream>

namespace {

topcut::agent_actor::behavior_type agent(const topcut::pull_function& function) {
  return {[function](const topcut::assignments& work) {
    topcut::reports reply{.ticket = work.ticket};
    for (const topcut::assignment& each : work.each)
      reply.each.push_back(topcut::carry_out(each, function));
    return reply;
  }};
}

/// Plans one round, and then leaves the answer to the arms' means.
topcut::protocol_actor::behavior_type one_round(topcut::pull_count pulls_per_arm) {
  return {[pulls_per_arm](const topcut::problem& question) {
            topcut::plan jobs;
            for (topcut::arm_index arm = 0; arm < question.arms; ++arm)
              jobs.pull(arm, pulls_per_arm);
            return topcut::step{.next = jobs};
          },
          [](const topcut::outcome& /*results*/) { return topcut::step{}; }};
}

topcut::listener_actor::behavior_type listener(const std::string& label) {
  return {[](const topcut::progress& /*now*/) {},
          [](const topcut::notice& news) { std::cerr << news.text + '\n'; },
          [label](const topcut::result& result) {
            for (const std::size_t arm : result.answer)
              std::cout << label + ": the best is arm " + result.name(arm) + '\n';
          },
          [](const topcut::run_failure& failure) { std::cerr << failure.text + '\n'; }};
}

} // namespace

int main() {
  caf::actor_system_config config;
  caf::actor_system system(config);
  const topcut::coordinator_actor coordinator = topcut::spawn_coordinator(system);
  const topcut::arms coins = topcut::function_arms(10, toss);
  const topcut::options asked{.top = 1, .budget = 5000, .seed = 1};
  caf::anon_send(coordinator, topcut::start_run{coins, asked, system.spawn(listener, "plain")});

  caf::anon_send(coordinator, topcut::start_run{.arms = {.roster = topcut::numbered(10)},
                                                .options = asked,
                                                .listener = system.spawn(listener, "own agents"),
                                                .agents = {system.spawn(agent, topcut::each_pull(toss))}});

  caf::anon_send(coordinator, topcut::start_run{.arms = coins,
                                                .options = asked,
                                                .listener = system.spawn(listener, "own protocol"),
                                                .protocol = system.spawn(one_round, 500U)});
  // The actor system's destructor waits for the three runs.
}
