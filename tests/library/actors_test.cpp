#include "tests/library/coins.hpp"
#include "tests/support/catch.hpp"

#include <topcut/actors.hpp>
#include <topcut/run.hpp>

#include <caf/all.hpp>

using namespace topcut;
using namespace topcut::testing;

namespace {

/// An application with an actor system, whose test thread is the listener.
struct application {
  caf::actor_system_config config;
  caf::actor_system system{config.set("scheduler.policy", caf::atom("sharing"))};
  caf::scoped_actor self{system};
  coordinator_actor coordinator = spawn_coordinator(system);
  std::size_t rounds_heard = 0;

  void start(start_run order) {
    order.listener = caf::actor_cast<listener_actor>(self);
    caf::anon_send(coordinator, std::move(order));
  }

  /// Waits for the end of one run, which must be a `Message`.
  template <class Message>
  Message hear() {
    std::optional<std::variant<result, run_failure>> end;
    while (!end)
      self->receive([&](const progress& /*now*/) { ++rounds_heard; }, [](const notice& /*news*/) {},
                    [&](const result& finished) { end = finished; },
                    [&](const run_failure& failure) { end = failure; });
    const auto* failure = std::get_if<run_failure>(&*end);
    INFO((failure != nullptr ? failure->text : "The run gave a result."));
    REQUIRE(std::holds_alternative<Message>(*end));
    return std::get<Message>(*end);
  }

  using meddling = std::function<caf::result<reports>(agent_actor::pointer, reports)>;

  /// An agent that tosses the coins, and answers with what `meddle` makes of its reports.
  agent_actor agent(const meddling& meddle = nullptr) {
    const auto body = [](agent_actor::pointer me, const meddling& change) -> agent_actor::behavior_type {
      return {[me, change](const assignments& work) -> caf::result<reports> {
        reports reply{.ticket = work.ticket};
        for (const assignment& each : work.each)
          reply.each.push_back(carry_out(each, each_pull(toss)));
        return change ? change(me, std::move(reply)) : std::move(reply);
      }};
    };
    return system.spawn(body, meddle);
  }

  using deciding = std::function<caf::result<step>(protocol_actor::pointer)>;

  /// A protocol that pulls arm 3 five times, and then answers with `finish`.
  protocol_actor decider(const deciding& finish) {
    const auto body = [](protocol_actor::pointer me, const deciding& last) -> protocol_actor::behavior_type {
      return {[](const problem& /*problem*/) { return step{.next = plan{.batches = {{3, 5}}}}; },
              [me, last](const outcome& /*results*/) { return last(me); }};
    };
    return system.spawn(body, finish);
  }

  void start_on(std::vector<agent_actor> agents, const options& settings = two_of_ten()) {
    start({.arms = {.roster = numbered(10)}, .options = settings, .agents = std::move(agents)});
  }
};

caf::result<reports> die_silently(agent_actor::pointer me, const reports& /*reply*/) {
  me->quit(caf::exit_reason::kill);
  return caf::delegated<reports>();
}

caf::result<reports> answer_with_error(agent_actor::pointer /*me*/, const reports& /*reply*/) {
  return caf::make_error(caf::sec::runtime_error);
}

start_run endless_run() {
  return {ten_coins(), {.top = 2, .budget = 1'000'000'000'000'000, .seed = 1}};
}

} // namespace

TEST_CASE_METHOD(application,
                 "library actors: the listener hears each round, and the result of a plain run") {
  start({ten_coins(), two_of_ten()});
  const auto finished = hear<result>();
  CHECK(means_in(finished) == means_in(run(ten_coins(), two_of_ten())));
  CHECK(rounds_heard == finished.rounds);
}

TEST_CASE_METHOD(application, "library actors: bad input and a failed pull arrive as run_failure") {
  start({ten_coins(), {.top = 11, .budget = 100}});
  const auto refused = hear<run_failure>();
  CHECK(refused.bad_input);
  CHECK(refused.key == "top");

  start({function_arms(10, [](pull /*which*/) -> double { throw std::domain_error("torn"); }), two_of_ten()});
  const auto failed = hear<run_failure>();
  CHECK_FALSE(failed.bad_input);
  CHECK_THAT(failed.text, mentions("torn") && mentions("arm "));

  start(
      {.arms = ten_coins(), .options = {.top = 1, .budget = 100, .store = "unused.db"}, .agents = {agent()}});
  CHECK(hear<run_failure>().bad_input);
}

TEST_CASE_METHOD(application, "library actors: stop_runs ends all runs so far, and no later one") {
  start(endless_run());
  start(endless_run());
  caf::anon_send(coordinator, stop_runs{});
  CHECK(hear<result>().status == status::interrupted);
  CHECK(hear<result>().status == status::interrupted);
  start({ten_coins(), two_of_ten()});
  CHECK(hear<result>().status != status::interrupted);
}

TEST_CASE_METHOD(application, "library actors: a coordinator that exits ends its runs") {
  start(endless_run());
  caf::anon_send_exit(coordinator, caf::exit_reason::user_shutdown);
  CHECK(hear<result>().status == status::interrupted);
}

TEST_CASE_METHOD(application, "library actors: runs go on when the coordinator's handle is dropped") {
  start({ten_coins(), two_of_ten()});
  coordinator = nullptr;
  CHECK(hear<result>().status != status::interrupted);
}

TEST_CASE_METHOD(application, "library actors: the application's agents give the same result, and live on") {
  const std::vector agents{agent(), agent()};
  for (int turn = 0; turn < 2; ++turn) {
    start_on(agents);
    CHECK(means_in(hear<result>()) == means_in(run(ten_coins(), two_of_ten())));
  }
}

TEST_CASE_METHOD(application, "library actors: others do the work of an agent that dies or sends an error") {
  const auto fault = GENERATE(&die_silently, &answer_with_error);
  start_on({agent(fault), agent()});
  CHECK(means_in(hear<result>()) == means_in(run(ten_coins(), two_of_ten())));
  start_on({agent(fault)});
  CHECK_THAT(hear<run_failure>().text, mentions("Every agent has gone"));
}

TEST_CASE_METHOD(application, "library actors: a malformed report fails the run") {
  const std::vector<std::function<void(reports&)>> faults{
      [](reports& reply) { reply.each[0].results.tallies.clear(); },
      [](reports& reply) { ++reply.each[0].results.tallies[0].count; },
      [](reports& reply) { ++reply.each[0].agent; }, [](reports& reply) { reply.each[0].results.pulls = 0; },
      [](reports& reply) { reply.each.push_back(reply.each[0]); }};
  for (const auto& spoil : faults) {
    const auto meddle = [spoil](agent_actor::pointer /*me*/, reports reply) {
      spoil(reply);
      return reply;
    };
    start_on({agent(meddle)}, {.top = 2, .budget = 1000, .protocol = {"uniform"}});
    CHECK_THAT(hear<run_failure>().text, mentions("does not match its assignment"));
  }
}

TEST_CASE_METHOD(application, "library actors: the application's protocol decides the pulls and the answer") {
  const auto finish = [](protocol_actor::pointer /*me*/) { return step{.now = {.answer = {3}}}; };
  start({.arms = ten_coins(), .options = {.top = 1, .budget = 100}, .protocol = decider(finish)});
  const auto finished = hear<result>();
  CHECK(finished.answer == std::vector<std::size_t>{3});
  CHECK(finished.pulls == 5);
}

TEST_CASE_METHOD(application, "library actors: a protocol that errs, dies or names no arm fails the run") {
  const auto failure_with = [&](const deciding& finish) {
    start({.arms = ten_coins(), .options = {.top = 1, .budget = 100}, .protocol = decider(finish)});
    return hear<run_failure>().text;
  };
  CHECK_THAT(failure_with([](auto /*me*/) { return caf::make_error(caf::sec::runtime_error); }),
             mentions("protocol actor failed"));
  CHECK_THAT(failure_with([](auto me) {
               me->quit();
               return caf::delegated<step>();
             }),
             mentions("protocol actor exited"));
  CHECK_THAT(failure_with([](auto /*me*/) { return step{.next = plan{.batches = {{10, 1}}}}; }),
             mentions("does not exist"));
}
