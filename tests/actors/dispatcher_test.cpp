#include "actors/codec.hpp"
#include "actors/dispatcher.hpp"
#include "engine/agent_work.hpp"
#include "engine/round_work.hpp"
#include "protocols/local/local_focus.hpp"
#include "tests/support/catch.hpp"

#include <deque>
#include <functional>
#include <map>
#include <queue>

namespace topcut {
namespace {

using pull_counts = std::map<std::pair<arm_index, pull_count>, int>;

std::vector<char> bits_of(const round_outcome& round) {
  codec::writer out;
  out.put(round);
  return out.bytes;
}

arms priced_arms(std::size_t count) {
  return function_arms(count, [](pull which) {
    stream random(which.seed + which.arm);
    return record{random.normal(), random.uniform()}.with("tokens", random.normal()).with("text", "words");
  });
}

/// Each agent runs `focus` on four arms.
plan local_jobs_of(std::size_t agents, pull_count budget, pull_count first = 0) {
  plan jobs;
  for (std::size_t agent = 0; agent < agents; ++agent) {
    local_job& job = jobs.local_jobs.emplace_back(local_focus_job({0, 1, 2, 3}, budget, {1, 1}, agent));
    job.agent = agent;
    job.first.assign(4, first + agent * budget);
  }
  return jobs;
}

/// Does a message as a slot would.
reports answer_message(assignments work, const arms& candidates,
                       const std::function<void(const finished_pulls&)>& on_finished) {
  static const catalogue protocols;
  reports reply{work.ticket};
  std::uint64_t sequence = 0;
  const auto pass_on = [&](pull_log log) {
    on_finished({work.ticket, ++sequence, reply.each.size(), std::move(log)});
  };
  const auto source = make_sampler(candidates, {});
  puller pulls(*source, nullptr, {.on_finished = pass_on});
  pulls.allow({work.cost_allowed, infinity});
  try {
    for (assignment& each : work.each)
      reply.each.push_back(do_assignment(std::move(each), pulls, protocols));
  } catch (const allowance_used&) {
    reply.allowance_used = true;
  }
  return reply;
}

/// Slots behind a network that delays and repeats messages, and loses those of a slot that it cuts off.
/// As on a connection, a slot's messages first arrive in order.
class faulty_network {
public:
  explicit faulty_network(std::uint64_t seed) : random_(seed) {
    for (int count = 0; count < 3; ++count)
      add_slot();
  }

  round_outcome play(const plan& jobs, const split_rule& rule, const pull_rules& rules) {
    round_work work(jobs, rules, rule, {});
    dispatcher_.begin(work, 0);
    for (int step = 0; step < 100'000 && !work.complete(); ++step) {
      while (auto message = dispatcher_.next(0))
        do_work(message->first, std::move(message->second));
      disturb();
    }
    REQUIRE(work.complete());
    dispatcher_.end();
    return work.take_outcome();
  }

  const arms candidates = priced_arms(4);
  pull_counts recorded;
  std::size_t dropped = 0;

private:
  using delivery = std::function<bool()>;

  void add_slot() {
    dispatcher_.add_slot(in_flight_.size());
    in_flight_.emplace_back();
  }

  bool note(const finished_pulls& message) {
    if (!dispatcher_.remember(message))
      return false;
    pull_index(message.log).for_each([&](arm_index arm, pull_count number, double) {
      ++recorded[{arm, number}];
    });
    return true;
  }

  void do_work(slot_id slot, assignments work) {
    reports reply = answer_message(std::move(work), candidates, [&](const finished_pulls& message) {
      in_flight_[slot].emplace_back([this, message] { return note(message); });
    });
    reply.seconds = 0.002 * random_.uniform();
    in_flight_[slot].emplace_back([this, reply] { return dispatcher_.take(reports(reply), 0).taken; });
  }

  void disturb() {
    const std::size_t slot =
        in_flight_.size() - 1 - random_.below(std::min<std::size_t>(in_flight_.size(), 6));
    const double luck = random_.uniform();
    if (luck < 0.03) {
      // Its messages are lost, or come late.
      const std::size_t victim = in_flight_.size() - 3;
      dispatcher_.remove_slot(victim);
      if (luck < 0.015)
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
  dispatcher dispatcher_;
  std::vector<std::deque<delivery>> in_flight_;
  std::vector<delivery> delivered_;
};

/// One round on slots whose pulls take a time that is only counted.
struct simulated_round {
  std::vector<double> slowness{}; ///< One for each slot.
  std::function<double(pull)> seconds_of = [](pull) { return 1.0; };
  std::function<double(pull)> cost_of = [](pull) { return 1.0; };
  spending limit{infinity, infinity};

  double elapsed = 0;
  double work_seconds = 0; ///< On a slot of slowness 1.
  double longest_pull = 0;
  double cost = 0;
  double cost_heard = 0;
  double last_start = 0;

  round_outcome play(const plan& jobs, const split_rule& rule) {
    round_work work(jobs, {.seed = 1, .paired = rule.paired}, rule, {});
    dispatcher slots;
    for (slot_id slot = 0; slot < slowness.size(); ++slot)
      slots.add_slot(slot);
    slots.begin(work, 0, limit);
    std::multimap<double, std::function<void()>> events;
    for (;; events.erase(events.begin())) {
      while (auto message = slots.next(elapsed))
        start(message->first, std::move(message->second), slots, events);
      if (events.empty())
        break;
      elapsed = events.begin()->first;
      events.begin()->second();
    }
    REQUIRE((work.complete() || slots.is_exhausted(elapsed)));
    for (const arm_details& each : slots.costs())
      cost_heard += each.cost.mean * real(each.cost.count);
    return work.take_outcome();
  }

  void start(slot_id slot, assignments message, dispatcher& slots,
             std::multimap<double, std::function<void()>>& events) {
    double clock = elapsed;
    const arms candidates = function_arms(4, [&](pull which) {
      last_start = std::max(last_start, clock);
      work_seconds += seconds_of(which);
      longest_pull = std::max(longest_pull, seconds_of(which) * slowness[slot]);
      clock += seconds_of(which) * slowness[slot];
      cost += cost_of(which);
      return record{stream(which.seed + which.arm).normal(), cost_of(which)};
    });
    reports reply = answer_message(std::move(message), candidates, [&](const finished_pulls& pulls) {
      events.emplace(clock, [&slots, pulls] { slots.remember(pulls); });
    });
    reply.seconds = clock - elapsed;
    events.emplace(clock, [&slots, reply, clock] { slots.take(reports(reply), clock); });
  }
};

plan four_batches(pull_count pulls) {
  return {.batches = {{0, pulls / 4, 0}, {1, pulls / 4, 0}, {2, pulls / 4, 0}, {3, pulls / 4, 0}}};
}

} // namespace

TEST_CASE("dispatcher: through lost, late and repeated messages each pull counts once, to the same bits") {
  for (std::uint64_t seed = 1; seed <= 60; ++seed) {
    INFO("seed " << seed);
    faulty_network network(seed);
    const bool paired = seed % 3 == 0;
    const pull_rules rules{.seed = seed, .paired = paired, .record = true};
    const split_rule rule{
        .agents = 1 + seed % 7, .paid = true, .interleave = seed % 2 == 0, .paired = paired, .seed = seed};
    const auto source = make_sampler(network.candidates, {});
    puller inline_pulls(*source, nullptr, {});
    inline_pulls.follow(rules, {});
    const std::vector<plan> rounds{{.batches = {{0, 10, 0}, {1, 7, 2}, {3, 3, 0}}, .keep_values = true},
                                   {.batches = {{0, 20, 10}, {2, 9, 0}}},
                                   {.joint = joint_job{{0, 2, 3}, 9, 100}},
                                   local_jobs_of(2, 20, 200)};
    for (const plan& jobs : rounds)
      REQUIRE((bits_of(network.play(jobs, rule, rules)) == bits_of(play_inline(jobs, rule, inline_pulls))));
    REQUIRE(network.recorded.size() == 20 + 29 + 27 + 40);
    REQUIRE(std::ranges::all_of(network.recorded, [](const auto& each) { return each.second == 1; }));
    REQUIRE(network.dropped > 0);
  }
}

TEST_CASE("dispatcher: any number of slots stay busy with 64 agents and 20 pulls for each slot") {
  const auto slots = GENERATE(as<std::size_t>(), 3, 63, 100, 1024);
  const int kind = GENERATE(0, 1, 2);
  CAPTURE(slots, kind);
  simulated_round round{std::vector(slots, 1.0), [](pull) { return 0.01; }};
  const std::size_t agents = kind == 2 ? std::min<std::size_t>(64, slots) : 64;
  round.play(kind == 2 ? local_jobs_of(agents, 20 * slots / agents) : four_batches(20 * slots),
             {.agents = agents, .paid = true, .interleave = kind == 1, .paired = kind == 1});
  CHECK(round.work_seconds / (round.elapsed * real(slots)) >= 0.9);
}

TEST_CASE("dispatcher: heavy-tailed pulls and a slow slot hold a round up by about its longest pull") {
  const auto slots = GENERATE(as<std::size_t>(), 3, 17, 64);
  const double sigma = GENERATE(0.0, 1.5);
  const bool local = GENERATE(false, true);
  CAPTURE(slots, sigma, local);
  simulated_round round{std::vector(slots, 1.0),
                        [&](pull which) { return 0.01 * std::exp(sigma * stream(which.seed).normal()); }};
  round.slowness.front() = sigma == 0 ? 20 : 1;
  round.play(local ? local_jobs_of(64, 24) : four_batches(20 * slots), {.agents = 64, .paid = true});
  const double speed = real(slots - 1) + 1 / round.slowness.front();
  CHECK(round.elapsed <= 1.1 * (round.work_seconds / speed + round.longest_pull));
}

TEST_CASE("dispatcher: a limit on cost is passed by at most one pull of each slot") {
  const auto slots = GENERATE(as<std::size_t>(), 1, 8);
  const bool local = GENERATE(false, true);
  CAPTURE(slots, local);
  // The first arm is so cheap and quick that messages are long when the dear ones come.
  simulated_round round{std::vector(slots, 1.0),
                        [](pull) { return 1e-5; },
                        [](pull which) { return which.arm == 0 ? 0.001 : 1.0; },
                        {200, infinity}};
  const round_outcome cut =
      round.play(local ? local_jobs_of(4, 1000) : four_batches(4000), {.agents = 4, .paid = true});
  CHECK(round.cost >= 200);
  CHECK(round.cost <= 200 + real(slots));
  CHECK(round.cost_heard == Approx(round.cost));
  CHECK(cut.results.pulls > 0);
}

TEST_CASE("dispatcher: no pull starts after a deadline, and the round keeps its first pulls") {
  simulated_round round{.slowness = std::vector(4, 1.0), .limit = {infinity, 10.5}};
  const round_outcome cut = round.play(four_batches(400), {.paid = true, .interleave = true, .paired = true});
  CHECK(round.last_start == 10);
  CHECK(cut.results.pulls == 44);
  CHECK(std::ranges::count(cut.results.tallies, 11U, &tally::count) == 4);
}

TEST_CASE("dispatcher: known pulls are played even when the limit is used up") {
  const plan jobs{.batches = {{0, 2, 0}}};
  round_work work(jobs, {}, {.paid = true}, {{{0, 2, 0}}, {1, 3}});
  dispatcher slots;
  slots.add_slot(1);
  slots.begin(work, 0, {0, 0});
  slots.take(answer_message(slots.next(0).value().second, priced_arms(1), [](const finished_pulls&) {}), 0);
  REQUIRE(work.complete());
  CHECK(work.take_outcome().results.tallies.at(0).mean == 2);
}

TEST_CASE("dispatcher: a message and its reply stay short, however large the round") {
  const plan jobs{.batches = {{0, 2'000'000, 0}, {1, 2'000'000, 0}}, .keep_values = true};
  const bool paid = GENERATE(false, true);
  round_work work(jobs, {}, {.paid = paid, .interleave = paid, .paired = true}, {});
  dispatcher slots;
  slots.add_slot(1);
  slots.begin(work, 0);
  while (const auto message = slots.next(0)) {
    reports reply{message->second.ticket, {}, 1e-9};
    pull_count values = 0;
    for (const assignment& each : message->second.each) {
      outcome results{.values = std::vector<double>(each.jobs.cost()), .pulls = each.jobs.cost()};
      for (const batch& job : each.jobs.batches)
        results.tallies.push_back({job.count});
      values += results.pulls;
      reply.each.push_back({each.agent, std::move(results)});
    }
    REQUIRE(values <= 1U << 20U);
    const auto receipt = slots.take(std::move(reply), 0);
    REQUIRE_FALSE(receipt.failure);
  }
  CHECK(work.complete());
}

TEST_CASE("dispatcher: pulls that arrive after a round was cut short are taken once") {
  round_work work({.batches = {{0, 4, 0}}}, {}, {}, {});
  dispatcher slots;
  slots.add_slot(1);
  slots.begin(work, 0);
  const finished_pulls message{slots.next(0).value().second.ticket, 1, 0, {{{0, 1, 0}}, {0.5}}};
  slots.end();
  CHECK(slots.remember(message));
  CHECK_FALSE(slots.remember(message));
  CHECK_FALSE(slots.take({message.ticket}, 0).taken);
}

} // namespace topcut
