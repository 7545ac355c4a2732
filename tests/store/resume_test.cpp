#include "stats/stream.hpp"
#include "tests/store/run_desk.hpp"

#include <fmt/core.h>

#include <csignal>

namespace topcut::testing {

TEST_CASE("a run that is killed at 20 seeded moments ends as the unbroken run does") {
  const coin_desk here;
  const auto unbroken = here.result(coin_race + "--budget 400 --no-store");
  // From its `stall`-th call on, the coin waits, so that even a slow test kills the run before its end.
  here.script("coin", "echo $1,$2 >>calls; read stall <stall; [ $(wc -l <calls) -lt $stall ] || "
                      "sleep 600; " +
                          percent_coin);
  std::set<std::string> stored;
  for (std::uint64_t kill = 0; kill < 20; ++kill) {
    const std::size_t moment = 1 + long_seed(1, kill) % 15;
    here.write("calls", "");
    here.write("stall", fmt::format("{}\n", moment + 2));
    process run =
        here.start(kill == 0 ? coin_race + "--budget 400 --store run.db" : "topcut resume run.db --jobs 2");
    REQUIRE(eventually([&] { return here.lines("calls").size() >= moment; }));
    run.signal(SIGKILL);
    REQUIRE(run.wait().code == 128 + SIGKILL);
    CHECK(shared_pulls(here.lines("calls"), stored) == 0);
    const auto before = std::exchange(stored, here.stored_pulls());
    CHECK(std::ranges::includes(stored, before));
  }
  here.write("calls", "");
  here.write("stall", "1000\n");
  CHECK(here.result("topcut resume run.db") == unbroken);
  CHECK(!stored.empty());
  CHECK(shared_pulls(here.lines("calls"), stored) == 0);
  CHECK(unbroken["pulls"] == here.stored_pulls().size());
}

TEST_CASE("pulls are stored and shown as they finish, so a kill repeats only those in flight") {
  const coin_desk here;
  here.script("coin", "echo $1,$2 >>calls; [ -e go ] || [ $(wc -l <calls) -lt 12 ] || "
                      "{ echo $1,$2 >>stalled; sleep 600; }; " +
                          percent_coin);
  process run = here.start(coin_race + "--budget 40 --rounds 1 --store run.db");
  REQUIRE(eventually([&] { return !here.lines("stalled").empty(); }));
  REQUIRE(eventually([&] {
    return here.lines("stalled").size() == 2 && here.stored_pulls().size() == here.lines("calls").size() - 2;
  }));
  CHECK_THAT(here.expect(0, "topcut show run.db").errors, mentions("going on"));

  const std::string bytes = here.read("run.db");
  CHECK_THAT(here.refusal("topcut resume run.db"), mentions("in use by another run"));
  CHECK(here.read("run.db") == bytes);

  run.signal(SIGKILL);
  run.wait();
  here.expect(0, "touch go; topcut resume run.db");
  CHECK(distinct(lines_of(here.type("sort calls | uniq -d").out)) == distinct(here.lines("stalled")));
}

TEST_CASE("a write failure stops the run, and resume finishes it") {
  const desk here;
  here.server("serve", "return random.Random(pull['seed']).gauss(float(pull['arm']), 1)");
  const std::string line =
      "topcut run --top 1 --goal maximize --budget 10000 --seed 1 --arms '[1, 2]' --jobs 1 --server ./serve ";
  CHECK_THAT(here.failure("ulimit -f 128; " + line + "--store run.db"),
             mentions("run.db could not be written") && mentions("limit on a file's size") &&
                 mentions("topcut resume run.db"));
  CHECK(here.result("topcut resume run.db") == here.result(line + "--no-store"));
}

TEST_CASE("a finished run only prints its result") {
  const coin_desk here;
  const auto finished = here.result(coin_race + "--budget 40 --store run.db");
  const std::string bytes = here.read("run.db");
  CHECK(here.result("rm coin; topcut resume run.db") == finished);
  CHECK(here.result("topcut show run.db") == finished);
  CHECK(here.read("run.db") == bytes);
}

TEST_CASE("a budget can be raised, and every stored pull counts against it") {
  const std::string confidence = GENERATE("", "--confidence 0.999");
  const int code = confidence.empty() ? 0 : 3;
  const coin_desk here;
  const auto first = here.result(coin_race + "--budget 50 --store run.db " + confidence, code);
  CHECK_THAT(here.refusal("topcut resume run.db --budget 49"), mentions("only go up from 50"));
  const auto second = here.result("topcut resume run.db --budget 1.2e2", code);
  CHECK(second["pulls"] > 50);
  CHECK(second["pulls"] <= 120);
  CHECK(second["pulls"] == here.lines("calls").size());
  CHECK(second["history"][0] == first["history"][0]);
  CHECK(!here.repeated_a_pull());
  CHECK(here.result("topcut show run.db") == second);
}

TEST_CASE("max_cost and a deadline can be raised, and the rounds before stay as they were") {
  const desk here;
  here.script("ask", R"(echo $1,$2 >>calls; echo "{\"value\": $(($2 % 2)), \"cost\": 0.5}")");
  const ending first =
      here.expect(3, "topcut run --top 1 --goal maximize --confidence 0.999 --rewards binary --seed 1 "
                     "--arms '[1, 2]' --jobs 1 --command './ask {arm} {seed}' --max-cost 20 "
                     "--deadline 1h --store run.db --json");
  CHECK_THAT(first.errors, mentions("resume run.db --max-cost N --deadline TIME"));
  CHECK_THAT(here.refusal("topcut resume run.db --max-cost 19"), mentions("only go up from 20"));
  CHECK_THAT(here.refusal("topcut resume run.db --deadline 10m"), mentions("only go up from 3600"));
  CHECK_THAT(here.refusal("topcut resume run.db --budget 500"), mentions("no budget"));
  const auto second = here.result("topcut resume run.db --max-cost 50 --deadline 2h --jobs 1", 3);
  CHECK(second["cost"] > 40);
  CHECK(second["cost"] <= 50.5);
  CHECK(second["pulls"] == here.lines("calls").size());
  CHECK(second["history"][0] == first.json()["history"][0]);
  CHECK(here.result("topcut show run.db") == second);
}

TEST_CASE("paid pulls stop at the safety cap, and go on with a budget") {
  const desk here;
  here.server("serve", "return pull['seed'] % 2");
  const ending capped =
      here.expect(3, "topcut run --top 1 --goal maximize --confidence 0.99 --rewards binary "
                     "--seed 1 --arms '[a, b]' --server ./serve --store run.db --json");
  CHECK_THAT(capped.errors,
             mentions("stops at a safety cap of 100,000") && mentions("resume run.db --budget"));
  CHECK(capped.json()["pulls"] <= 100'000);
  CHECK(capped.json()["answer"].size() == 1);
  const auto raised = here.result("topcut resume run.db --budget 250000", 3);
  CHECK(raised["pulls"] > 100'000);
  CHECK(raised["pulls"] <= 250'000);
}

TEST_CASE("a failed run goes on after its file has moved, and after its program has") {
  const coin_desk here;
  const auto unbroken = here.result(coin_race + "--budget 40 --no-store");
  here.script("lab/coin", "echo >>calls; [ $(wc -l <calls) -lt 9 ] || [ -e ../go ] && " + percent_coin);
  CHECK_THAT(here.failure("cd lab; " + coin_race + "--budget 40"),
             mentions("topcut resume topcut-runs/run-"));
  here.expect(0, "touch go; mv lab/topcut-runs/*.db moved.db; cp moved.db copy.db");
  CHECK(here.result("topcut resume moved.db") == unbroken);
  CHECK_THAT(here.refusal("mv lab annex; topcut resume copy.db"), mentions("--folder"));
  CHECK(here.result("topcut resume copy.db --folder annex") == unbroken);
}

TEST_CASE("a failed run goes on with on_failure, and its raw pulls show the failures") {
  const desk here;
  here.script("score", "[ $1$2 != by ] && echo 0.25");
  here.failure("topcut run --top 1 --goal maximize --budget 99 --arms '[a, b]' --items '[x, y]' --seed 1 "
               "--jobs 1 --command './score {arm} {item}' --store run.db");
  CHECK(here.result("topcut resume run.db --on-failure -1")["answer"] == words{"a"});
  CHECK(distinct(lines_of(here.expect(0, "topcut show run.db --pulls | cut -d, -f1,2,5,6").out)) ==
        distinct(
            {"arm,item,value,failed", "a,x,0.25,false", "a,y,0.25,false", "b,x,0.25,false", "b,y,-1,true"}));
}

TEST_CASE("each paid run gets a new file, and no other run gets one unasked") {
  const coin_desk here;
  here.expect(0, coin_race + "--budget 10 --no-store");
  here.expect(0, "topcut run --top 1 --budget 10 --pull bernoulli --arms '{family: linear, count: 3}'");
  CHECK(!here.has("topcut-runs"));
  const std::string notices =
      here.expect(0, coin_race + "--budget 10 && " + coin_race + "--budget 10").errors;
  const words files = lines_of(here.type("ls topcut-runs/*").out);
  CHECK(files.size() == 2);
  for (const std::string& file : files)
    CHECK_THAT(notices, mentions(file));
}

TEST_CASE("a run that fails before its first pull leaves no file") {
  const desk here;
  here.script("coin", "exit 1");
  CHECK_THAT(here.failure(coin_race + "--budget 10"), mentions("was removed") && !mentions("resume"));
  here.failure(coin_race + "--budget 10 --store run.db");
  CHECK(here.type("ls").out == "coin\n");
}

TEST_CASE("a newer, damaged or foreign file is refused and left byte for byte") {
  const coin_desk here;
  here.expect(0, coin_race + "--budget 10 --store run.db");
  const std::string good = here.read("run.db");
  const auto with_byte = [&](std::size_t position, char byte) {
    return std::string(good).replace(position, 1, 1, byte);
  };
  constexpr std::size_t version_byte = 63;
  const std::vector<std::pair<std::string, std::string>> faults{
      {with_byte(version_byte, 3), "from a newer topcut"},
      {with_byte(good.find("maximize"), 'w'), "damaged"},
      {good.substr(0, good.size() / 2), "damaged"},
      {"arm,value\na,1\n", "no run file"},
      {"", "no run file"}};
  for (const auto& [bytes, complaint] : faults) {
    here.write("run.db", bytes);
    for (const std::string command :
         {"resume run.db --budget 20", "show run.db", "ask run.db", "tell run.db calls"})
      CHECK_THAT(here.refusal("topcut " + command), mentions(complaint));
    CHECK_THAT(here.refusal(coin_race + "--budget 10 --store run.db"), mentions("never overwritten"));
    CHECK(here.read("run.db") == bytes);
  }
}

TEST_CASE("costs and extras are stored, come through resume, and are columns of the pulls") {
  const desk here;
  here.script("ask", R"sh(echo >>calls; [ $(wc -l <calls) -lt 4 ] || [ -e go ] || exit 1
printf '{"value": %s, "cost": 0.25, "tokens": %s0, "seed": 5, "answer": "=1+1, \\"%s\\"\\nok"}\n' $1 $1 $1)sh");
  here.failure("topcut run --top 1 --goal maximize --budget 8 --rounds 1 --arms '[1, 2]' --jobs 1 "
               "--command './ask {arm} {seed}' --store run.db");
  const auto finished = here.result("touch go; topcut resume run.db");
  CHECK(finished["cost"] == 2);
  CHECK(arm_named(finished, "2")["cost"] == 0.25);
  CHECK(arm_named(finished, "2")["extras"]["tokens"] == 20);
  CHECK(here.result("topcut show run.db") == finished);
  const std::string pulls = here.expect(0, "topcut show run.db --pulls").out;
  CHECK(lines_of(pulls).at(0) == "arm,number,seed,value,failed,cost,answer,extra seed,tokens");
  CHECK_THAT(pulls, mentions(",2,false,0.25,\"'=1+1, \"\"2\"\"\nok\",5,20\n"));
  CHECK(lines_of(pulls).size() == 1 + 2 * 8);
}

} // namespace topcut::testing
