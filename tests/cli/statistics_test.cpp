#include "tests/cli/desk.hpp"

namespace topcut::testing {

TEST_CASE("a minimised run shows the lowest mean first, in the user's sign and units") {
  const desk here;
  const std::string line = "topcut run --top 1 --goal minimize --budget 30 --arms '[3, 1, 2]' --store run.db "
                           "--command 'echo {arm}' --csv out.csv --html out.html";
  const auto found = here.result(line);
  for (std::size_t rank = 0; rank < 3; ++rank)
    CHECK(found["arms"][rank]["mean"] == rank + 1);
  CHECK_THAT(here.lines("out.csv").at(1), mentions("1,1,true,1,"));
  CHECK_THAT(here.type("topcut show run.db | tr -s ' '").out,
             mentions("lowest mean") && mentions("\n 1 1 1"));
  CHECK_THAT(here.read("out.html"), mentions("lowest mean"));
}

TEST_CASE("a tie at the cut ends with m arms, and names those that cannot be separated") {
  const desk here;
  const std::string line = "topcut run --top 1 --confidence 0.95 --seed 1 --pull bernoulli --arms "
                           "'[{arm: ann, mean: 0.7}, {arm: bob, mean: 0.7}, {arm: cy, mean: 0.2}]'";
  const auto found = here.result(line, 3);
  CHECK(found["answer"].size() == 1);
  CHECK(arm_named(found, "ann")["verdict"] == "open");
  CHECK(arm_named(found, "bob")["verdict"] == "open");
  CHECK(arm_named(found, "cy")["verdict"] == "out");
  CHECK_THAT(here.type(line).out, mentions("ann") && mentions("bob"));
}

TEST_CASE("constant arms that tie still end the run") {
  const auto found = desk().type("topcut run --top 1 --confidence 0.95 --seed 1 --pull normal --json "
                                 "--arms '{grid: {copy: [1, 2, 3], mean: [5], sd: [0]}}'");
  CHECK(found.json()["answer"].size() == 1);
}

TEST_CASE("one constant arm among 3,000 does not hold the run up") {
  const desk here;
  const auto run_with = [&](const std::string& spread) {
    std::string arms = "mean,sd\n9,1\n0," + spread + '\n';
    for (int arm = 2; arm < 3000; ++arm)
      arms += "0,1\n";
    here.write("arms.csv", arms);
    return here.result("topcut run --top 1 --confidence 0.95 --seed 1 --pull normal --arms arms.csv");
  };
  const auto found = run_with("0");
  CHECK(found["answer"] == words{"1"});
  CHECK(found["pulls"] <= 1.25 * run_with("1")["pulls"].get<double>());
}

TEST_CASE("two equal arms that are watched for a long time are seldom told apart") {
  const auto found = desk().result("topcut study --top 1 --confidence 0.9 --budget 1e7 --trials 500 --seed 1 "
                                   "--pull bernoulli --arms '{grid: {copy: [1, 2], mean: [0.5]}}'");
  // A true rate of 0.1 passes 71 in 500 with a chance below 0.001.
  CHECK(found["cells"][0]["trials"] == 500);
  CHECK(found["cells"][0]["certified"] <= 71);
}

TEST_CASE("the luckiest of 100 equal coins is not certified, and its interval allows for the selection") {
  const desk here;
  const auto found = here.result("{ echo mean; yes 0.5 | head -100; } >arms.csv; topcut run --top 1 --seed 1 "
                                 "--budget 1000 --pull bernoulli --arms arms.csv");
  CHECK(found["status"] == "uncertified");
  CHECK(found["arms"][0]["mean"] > 0.5);
  CHECK(found["arms"][0]["low"] < 0.5);
}

TEST_CASE("a value outside the declared rewards stops the run") {
  const desk here;
  const std::string line =
      "topcut run --top 1 --goal maximize --confidence 0.95 --arms '[1, 1.5]' --command 'echo {arm}' ";
  CHECK_THAT(here.failure(line + "--rewards '{min: 0, max: 1}' --on-failure 0"),
             mentions("arm 1.5") && mentions("outside the declared `rewards` of 0 to 1"));
  CHECK_THAT(here.failure(line + "--rewards binary"), mentions("`rewards` is binary"));
  CHECK_THAT(here.refusal(line), mentions("binary") && mentions("normal") && mentions("min"));
}

TEST_CASE("a finite item set never costs more than its grid, and its answer is exact") {
  const std::string limit = GENERATE("--budget 1000", "--confidence 0.95 --rewards '{min: 0, max: 20}'");
  const desk here;
  here.write("items.csv", "item,size\nw,1\nx,2\ny,3\nz,4\n");
  here.script("score", "echo $1 $2 >>calls; echo $(($1 * $3))");
  const auto found = here.result("topcut run --top 1 --goal maximize --arms '[1, 3, 2]' --items items.csv "
                                 "--claim items --command './score {arm} {item} {size}' " +
                                 limit);
  CHECK(found["status"] == "exact");
  CHECK(found["answer"] == words{"3"});
  CHECK(found["arms"][0]["mean"].get<double>() == Approx(7.5));
  CHECK(here.lines("calls").size() == 12);
  CHECK(distinct(here.lines("calls")).size() == 12);
}

TEST_CASE("a budget below one pull for each arm is refused, and no budget is exceeded") {
  const desk here;
  here.script("coin", "echo >>calls; " + percent_coin);
  const std::string line = "topcut run --top 2 --goal maximize --command './coin {arm} {seed}' "
                           "--arms '[10, 20, 30, 40, 50, 60, 70, 80, 90, 95]' --seed 1 --budget ";
  CHECK_THAT(here.refusal(line + "9"), mentions("at least 10"));
  CHECK(!here.has("calls"));
  const auto found = here.result(line + "101");
  CHECK(found["pulls"] <= 101);
  CHECK(found["pulls"] == here.lines("calls").size());
}

TEST_CASE("values near 1e9 or 1e-12 give the answer of the plain values") {
  const desk here;
  const auto run_with = [&](const std::string& change) {
    here.server("serve", "return random.Random(pull['seed']).gauss(float(pull['arm']), 1) " + change);
    const auto found = here.result("topcut run --top 2 --goal maximize --confidence 0.95 --rewards normal "
                                   "--seed 1 --arms '[0, 0.5, 1, 1.5]' --jobs 1 --server ./serve");
    return nlohmann::json{found["answer"], found["history"]};
  };
  const auto plain = run_with("");
  CHECK(plain[0] == words{"1.5", "1"});
  CHECK(run_with("+ 1e9") == plain);
  CHECK(run_with("* 1e-12") == plain);
}

} // namespace topcut::testing
