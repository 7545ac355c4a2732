// Outages, drift and scarce threads, with real programs on one node.

#include "tests/cli/desk.hpp"

#include <filesystem>

namespace topcut::testing {

TEST_CASE_METHOD(desk, "one node: an outage stops the run, and resume scores none of it") {
  const std::string jobs = GENERATE(" --jobs 1", " --jobs 4");
  script("ask", "echo >> calls\n"
                "[ -e limited ] && [ $(wc -l < calls) -gt 20 ] && { echo 'quota used up' >&2; exit 1; }\n"
                "[ $1 = 1 ] && exit 1\n"
                "echo $(($2 % $1 > 0))");
  const std::string run =
      "topcut run --seed 1 --top 1 --goal maximize --rewards binary --budget 90 --items 30 "
      "--arms '[1, 2, 5]' --command './ask {arm} {item}' --on-failure 0";
  write("limited", "");
  CHECK_THAT(failure(run + " --store run.db" + jobs), mentions("quota used up") && mentions("outage"));

  std::filesystem::remove(path("limited"));
  const auto resumed = result("topcut resume run.db" + jobs);
  CHECK(resumed.dump() == result(run + " --no-store").dump());
  CHECK(arm_named(resumed, "1").at("failures") == arm_named(resumed, "1").at("pulls"));
  CHECK(arm_named(resumed, "5").at("failures") == 0);
}

TEST_CASE_METHOD(desk, "one node: a command's arms take turns, with a seed of their own or a shared one") {
  const bool paired = GENERATE(false, true);
  script("score", "echo $1 $2 >> order\necho 1");
  result(std::string("topcut run --no-store --seed 1 --top 1 --goal maximize --budget 40 --protocol uniform "
                     "--jobs 1 --arms '[a, b]' --command './score {arm} {seed}'") +
         (paired ? " --paired" : ""));
  const words order = lines("order");
  REQUIRE(order.size() == 40);
  std::set<char> went_first;
  for (std::size_t i = 0; i < order.size(); i += 2) {
    CHECK(order[i][0] != order[i + 1][0]);
    CHECK((order[i].substr(1) == order[i + 1].substr(1)) == paired);
    went_first.insert(order[i][0]);
  }
  CHECK(went_first.size() == 2);
}

TEST_CASE_METHOD(desk,
                 "one node: at the deadline the pulls under way finish and are stored, and none starts") {
  script("wait", "echo >> started\nsleep 1\necho $1");
  const auto answer =
      result("topcut run --store run.db --seed 1 --top 1 --goal maximize --deadline 0.9s --jobs 2 "
             "--arms '[1, 2, 3, 4]' --command './wait {arm} {seed}'");
  CHECK(lines("started").size() <= 2);
  CHECK(answer.at("pulls") == lines("started").size());
  CHECK(lines_of(expect(0, "topcut show run.db --pulls").out).size() == 1 + lines("started").size());
}

// AddressSanitizer cannot start under a limit on address space.
#ifndef __SANITIZE_ADDRESS__
TEST_CASE_METHOD(desk, "one node: a run that cannot make its threads says so and ends") {
  // Each thread's stack takes 1 GB, so there is room for none, for the actor system, or for a few slots too.
  const std::string gigabytes = GENERATE("1", "4", "14");
  CHECK_THAT(failure("ulimit -s 1000000; ulimit -v " + gigabytes +
                     "000000; topcut run --no-store --top 1 --goal maximize --budget 100 --arms '[1, 2]' "
                     "--command 'echo {arm} {seed}' --jobs 32"),
             mentions("thread"));
}
#endif

} // namespace topcut::testing
