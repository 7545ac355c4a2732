#include "arms/sampler.hpp"
#include "tests/cli/desk.hpp"

#include <cmath>

namespace topcut::testing {
namespace {

const std::string two_served =
    "topcut run --top 1 --goal maximize --seed 1 --arms '[a, b]' --jobs 1 --server ./serve ";

} // namespace

TEST_CASE("a server gets names as strings, and fields that are JSON numbers as numbers") {
  const desk here;
  here.write("arms.csv", "arm,size,code\n7,1.50,007\n8,2,no\n");
  here.write("items.csv", "item,weight\n1,4\n");
  here.server("serve",
              "pull.pop('seed'); print(json.dumps(pull), file=open('seen', 'a')); return pull['size']");
  const auto result = here.result("topcut run --top 1 --goal maximize --budget 10 --arms arms.csv "
                                  "--items items.csv --jobs 1 --server ./serve");
  CHECK(result["answer"] == words{"8"});
  CHECK(distinct(here.lines("seen")) ==
        distinct({R"({"arm": "7", "size": 1.5, "code": "007", "item": "1", "weight": 4})",
                  R"({"arm": "8", "size": 2, "code": "no", "item": "1", "weight": 4})"}));
}

TEST_CASE("a server that dies fails the run with its last words") {
  const desk here;
  here.script("serve", "read request; echo no licence >&2; exit 4");
  CHECK_THAT(here.failure(two_served + "--budget 10"),
             mentions("exited with status 4") && mentions("no licence") && mentions("| ./serve"));
}

TEST_CASE("a server that answers nonsense fails the run with the form of a reply") {
  const std::string reply = GENERATE("ready", "[1, 2]", "[]", "[\"1\"]");
  const desk here;
  here.script("serve", "while read request; do echo '" + reply + "'; done");
  CHECK_THAT(here.failure(two_served + "--budget 10"),
             mentions(reply) && mentions("a JSON array of 1 number"));
}

TEST_CASE("a server's stray line is not taken for its next reply") {
  const desk here;
  here.script(
      "serve",
      "while read request; do echo [1]; while [ ! -e go ]; do sleep 0.01; done; echo [2]; touch said; done");
  const program_source program{.server = true, .words = {"./serve"}, .folder = here.path()};
  const arms candidates{.roster = named({"a"}), .source = program};
  const auto server = make_sampler(candidates, {});
  const auto pull_once = [&] {
    const pull which;
    double value = std::nan("");
    server->sample({&which, 1}, {&value, 1}, 1);
    return value;
  };
  CHECK(pull_once() == 1);
  here.write("go", "");
  REQUIRE(eventually([&] { return here.has("said"); }));
  CHECK_THROWS_WITH(pull_once(), mentions("wrote \"[2]\" unasked"));
}

TEST_CASE("on_failure takes the place of only those pulls that a server failed") {
  const std::string fault = GENERATE("None", "float('nan')", "os._exit(1)");
  const desk here;
  here.server("serve", "return " + fault + " if pull['item'] == '17' and pull['arm'] == 'b' else 1");
  const std::string line = two_served + "--budget 80 --items 40 --protocol uniform --agents 1";
  CHECK_THAT(here.failure(line), mentions("arm b") && mentions("item 17"));
  const auto result = here.result(line + " --on-failure -39");
  CHECK(arm_named(result, "a")["failures"] == 0);
  CHECK(arm_named(result, "b")["failures"] == 1);
  CHECK(arm_named(result, "b")["mean"].get<double>() == Approx(0).margin(1e-12));
}

TEST_CASE("a server that hangs is killed at the timeout") {
  const desk here;
  here.script(
      "serve",
      "echo $$ >>ids\n"
      R"(while read request; do case $request in *'"arm":"a"'*) exec sleep 600;; esac; echo [1]; done)");
  const std::string line = two_served + "--budget 2 --timeout 0.3";
  CHECK_THAT(here.failure(line), mentions("passed its `timeout` of 0.3 s"));
  CHECK(here.result(line + " --on-failure 5")["arms"][0]["mean"] == 5);
  CHECK(here.all_end("ids"));
}

TEST_CASE("retries ask a server for the same seed again, and restart it if need be") {
  const std::string fault = GENERATE("None", "os._exit(1)");
  const desk here;
  here.server("serve", "with open('calls', 'a') as log: print(pull['seed'], file=log)\n"
                       "  return 1 if len(open('calls').readlines()) > 2 else " +
                           fault);
  const auto result = here.result(two_served + "--budget 10 --retries 2");
  const words calls = here.lines("calls");
  CHECK(words(calls.begin(), calls.begin() + 3) == words(3, calls[0]));
  CHECK(result["pulls"] == calls.size() - 2);
}

TEST_CASE("a server sees the end of its input before it is killed") {
  const desk here;
  here.script("serve", "while read request; do echo [1]; done; echo tidy >end");
  here.expect(0, two_served + "--budget 2 --agents 2");
  CHECK(here.read("end") == "tidy\n");
}

TEST_CASE("the pulls of a joint observation share a seed and a request") {
  const desk here;
  here.write("serve", R"(#!/usr/bin/env python3
import json, random, sys
for line in sys.stdin:
  pulls = json.loads(line)
  values = []
  for seed in dict.fromkeys(pull["seed"] for pull in pulls):
    arms = [pull["arm"] for pull in pulls if pull["seed"] == seed]
    assert len(arms) > 1
    draw = random.Random(seed).gauss
    common, noise = draw(0, 1), {arm: draw(0, 1) for arm in "abcd"}
    values += [noise[arm] + 3 * common * (arm in "bd") for arm in arms]
  print(json.dumps(values), flush=True)
)");
  const auto result =
      here.result("topcut run --correlated 2 --confidence 0.95 --seed 1 --arms '[a, b, c, d]' "
                  "--rewards normal --jobs 2 --server ./serve");
  CHECK(result["status"] == "certified");
  CHECK(distinct(result["answer"].get<words>()) == distinct({"b", "d"}));
}

} // namespace topcut::testing
