#include "actors/dispatcher.hpp"
#include "engine/agent_work.hpp"
#include "tests/support/catch.hpp"

namespace topcut {
namespace {

using pull_counts = std::map<std::pair<arm_index, pull_count>, int>;

/// Slots behind a network that delays and repeats messages, and loses those of a slot that it cuts off.
/// As on a connection, a slot's messages first arrive in order.
class faulty_network {
public:
  explicit faulty_network(std::uint64_t seed) : random_(seed) {
    for (int count = 0; count < 3; ++count)
      add_slot();
  }

  round_outcome play(const plan& jobs, const split_rule& rule, const pull_rules& rules) {
    const plan_shares parts = split_plan(jobs, rule);
    std::vector<assignment> work;
    work.reserve(parts.shares.size());
    for (const plan& share : parts.shares)
      work.push_back({work.size(), rules, share});
    rota_.begin(std::move(work));
    for (int step = 0; step < 100'000 && !rota_.complete(); ++step) {
      while (auto message = rota_.next())
        do_work(message->first, std::move(message->second));
      disturb();
    }
    auto finished = rota_.end();
    REQUIRE(finished.size() == rule.agents);
    return gather(jobs, parts.origins, finished, rule.agents);
  }

  const arms candidates = function_arms(4, [](pull which) { return stream(which.seed).normal(); });
  pull_counts recorded;
  std::size_t dropped = 0;

private:
  using delivery = std::function<bool()>;

  void add_slot() {
    rota_.add_slot(in_flight_.size());
    in_flight_.emplace_back();
  }

  bool record(std::uint64_t ticket, std::uint64_t sequence, std::size_t agent, const pull_log& log) {
    if (!rota_.remember(ticket, sequence, agent, log))
      return false;
    pull_index(log).for_each([&](arm_index arm, pull_count number, double) { ++recorded[{arm, number}]; });
    return true;
  }

  void do_work(dispatcher::slot_id slot, assignments work) {
    reports reply{work.ticket, {}, 0.02 * random_.uniform()};
    std::uint64_t sequence = 0;
    const auto source = make_sampler(candidates, {});
    for (assignment& each : work.each) {
      const auto pass_on = [&](const pull_log& log) {
        in_flight_[slot].emplace_back(
            std::bind_front(&faulty_network::record, this, work.ticket, ++sequence, each.agent, log));
      };
      puller pulls(*source, nullptr, {.on_finished = pass_on});
      pulls.follow(each.rules, each.known);
      reply.each.push_back({each.agent, do_jobs(each.jobs, pulls)});
    }
    in_flight_[slot].emplace_back([this, reply] { return rota_.take(reports(reply)); });
  }

  void disturb() {
    const std::size_t slot =
        in_flight_.size() - 1 - random_.below(std::min<std::size_t>(in_flight_.size(), 6));
    const double luck = random_.uniform();
    if (luck < 0.05) {
      // Its messages are lost, or come late.
      const std::size_t victim = in_flight_.size() - 3;
      rota_.remove_slot(victim);
      if (luck < 0.025)
        in_flight_[victim].clear();
      add_slot();
    } else if (luck < 0.2 && !delivered_.empty()) {
      dropped += delivered_[random_.below(delivered_.size())]() ? 0 : 1;
    } else if (!in_flight_[slot].empty()) {
      dropped += delivered_.emplace_back(std::move(in_flight_[slot].front()))() ? 0 : 1;
      in_flight_[slot].pop_front();
    }
  }

  stream random_;
  dispatcher rota_;
  std::vector<std::deque<delivery>> in_flight_;
  std::vector<delivery> delivered_;
};

std::vector<assignment> assignments_of(pull_count pulls, std::size_t agents) {
  std::vector<assignment> work;
  for (const plan& share : split_plan({.batches = {{0, pulls, 0}}}, {.agents = agents}).shares)
    work.push_back({work.size(), {}, share});
  return work;
}

} // namespace

TEST_CASE("dispatcher: through lost, late and repeated messages each pull counts once") {
  for (std::uint64_t seed = 1; seed <= 300; ++seed) {
    INFO("seed " << seed);
    faulty_network network(seed);
    const pull_rules rules{.seed = seed, .record = true};
    const split_rule rule{.agents = 1 + seed % 12};
    const auto source = make_sampler(network.candidates, {});
    puller inline_pulls(*source, nullptr, {});
    inline_pulls.follow(rules, {});
    for (const pull_count first : {0, 10, 20}) {
      const plan jobs{.batches = {{0, 10, first}, {1, 7, first}, {3, 3, first}}, .keep_values = true};
      const outcome got = network.play(jobs, rule, rules).results;
      const outcome expected = play_inline(jobs, rule, inline_pulls).results;
      REQUIRE(got.values == expected.values);
      REQUIRE(std::ranges::equal(got.tallies, expected.tallies, {}, &tally::m3, &tally::m3));
    }
    REQUIRE(network.recorded.size() == 60);
    REQUIRE(std::ranges::all_of(network.recorded, [](const auto& each) { return each.second == 1; }));
    REQUIRE(network.dropped > 0);
  }
}

TEST_CASE("dispatcher: a few pulls among many agents are spread over all slots") {
  dispatcher rota;
  for (dispatcher::slot_id slot = 0; slot < 4; ++slot)
    rota.add_slot(slot);
  const auto zero = each_pull([](pull) { return 0; });
  for (int round = 0; round < 2; ++round) {
    rota.begin(assignments_of(4, 1024));
    std::vector<reports> replies;
    while (const auto message = rota.next()) {
      replies.push_back({message->second.ticket, {}, 1e-6});
      for (const assignment& each : message->second.each)
        replies.back().each.push_back(carry_out(each, zero));
    }
    CHECK(replies.size() == 4);
    for (reports& reply : replies)
      rota.take(std::move(reply));
    CHECK(rota.end().size() == 1024);
  }
}

TEST_CASE("dispatcher: pulls that arrive after a round was cut short are taken once") {
  dispatcher rota;
  rota.add_slot(1);
  rota.begin(assignments_of(4, 1));
  const std::uint64_t ticket = rota.next().value().second.ticket;
  CHECK(rota.end().empty());
  const pull_log log{{{0, 1, 0}}, {0.5}};
  CHECK(rota.remember(ticket, 1, 0, log));
  CHECK_FALSE(rota.remember(ticket, 1, 0, log));
  CHECK_FALSE(rota.take({ticket}));
}

} // namespace topcut
