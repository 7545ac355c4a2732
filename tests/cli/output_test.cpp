#include "tests/cli/desk.hpp"

namespace topcut::testing {

TEST_CASE("the files are written even if nobody reads standard output") {
  const desk here;
  const std::string line =
      "topcut run --top 1 --budget 3e4 --pull bernoulli --arms '{family: linear, count: 3000}' "
      "--json --csv a.csv --html a.html";
  CHECK_FALSE(here.expect(0, "{ " + line + "; echo $? >code; } | head -1").errors.contains("could not"));
  CHECK(here.read("code") == "0\n");
  CHECK(here.lines("a.csv").size() == 3001);
  CHECK_THAT(here.read("a.html"), mentions("</html>"));
  CHECK_THAT(here.failure("rm a.csv; " + line + " >/dev/full"), mentions("standard output"));
  CHECK(here.lines("a.csv").size() == 3001);
}

TEST_CASE("a file that cannot be written keeps back neither the result nor the other file") {
  const desk here;
  const ending end =
      here.expect(1, "topcut run --top 1 --budget 30 --pull bernoulli --arms '{family: linear, count: 3}' "
                     "--json --csv /dev/full --html a.html");
  CHECK_THAT(end.errors, mentions("/dev/full could not be written"));
  CHECK(end.json()["pulls"] == 30);
  CHECK(here.has("a.html"));
}

TEST_CASE("a failed pull ends a study with the cells that were finished") {
  const desk here;
  here.script("score", "echo >>calls; [ $(wc -l <calls) -le 10 ] && echo $1");
  here.write("arms.csv", "arm,mean\na,1\nb,2\n");
  here.write("study.yaml",
             "{top: 1, goal: maximize, arms: arms.csv, pull: {command: './score {mean} {seed}'}, "
             "study: {trials: 2, sweep: {budget: [4, 6, 8]}}}");
  const ending end = here.expect(1, "topcut study study.yaml --jobs 1 --json --csv cells.csv");
  CHECK_THAT(end.errors, mentions("./score"));
  REQUIRE(end.json()["cells"].size() == 1);
  CHECK(end.json()["cells"][0]["trials"] == 2);
  CHECK(here.lines("cells.csv").size() == 2);
}

} // namespace topcut::testing
