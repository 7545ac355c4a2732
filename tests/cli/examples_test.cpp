#include "tests/cli/desk.hpp"
#include "tests/support/browser.hpp"

namespace topcut::testing {
namespace {

/// The result of an example, whose page must be sound.
nlohmann::json example_result(const desk& here, const std::string& command) {
  const ending end = here.type(command + " --json --html page.html");
  INFO(end.errors);
  REQUIRE((end.code == 0 || end.code == 3));
  CHECK(page_problems(here.path("page.html")) == words{});
  return end.json();
}

} // namespace

TEST_CASE("the Python server example finds the best stock") {
  const auto result = example_result({}, "topcut run \"$examples/newsvendor.yaml\" --seed 1");
  CHECK(result["status"] == "certified");
  CHECK(result["answer"] == words{"110"});
}

TEST_CASE("the evaluation set example finds the best rule on part of the grid") {
  const auto result = example_result({}, "topcut run \"$examples/plurals.yaml\" --seed 1");
  CHECK(result["answer"] == words{"school"});
  CHECK(result["grid_share"] < 1);
}

TEST_CASE("the compressor example finds that gzip is the fastest") {
  const auto result = example_result({}, "\"$examples/compressors.sh\"");
  CHECK(result["arms"].size() == 6);
  CHECK(result["answer"][0].get<std::string>().starts_with("gzip"));
}

TEST_CASE("the manual example ends within its three rounds") {
  const desk here;
  here.script("bake", "topcut ask run.db | sed '/spelt,70,$/s/$/9/; s/,$/,5/' >sheet.csv");
  here.expect(0, "topcut run \"$examples/bread.yaml\" --seed 1 --store run.db && "
                 "for day in 1 2 3; do ./bake && topcut tell run.db sheet.csv || exit; done");
  const auto result = example_result(here, "topcut show run.db");
  CHECK(result["status"] != "waiting");
  CHECK(result["answer"] == words{"spelt-70"});
}

TEST_CASE("the correlated example finds the three temperatures") {
  const auto result = example_result({}, "topcut run \"$examples/correlated.yaml\"");
  CHECK(distinct(result["answer"].get<words>()) == distinct({"bearing_temp", "casing_temp", "oil_temp"}));
}

TEST_CASE("the flow-line example finds designs near the best on a small budget") {
  const auto result = example_result({}, "topcut run \"$examples/flow_line.yaml\" --seed 1 --budget 20000");
  CHECK(result["answer"].size() == 10);
  CHECK(result["pulls"] <= 20000);
  // The best designs share the service rate of 20 as evenly as they can.
  for (const std::string design : result["answer"])
    CHECK(distinct({"6-7-7-", "7-6-7-", "7-7-6-"}).contains(design.substr(0, 6)));
}

} // namespace topcut::testing
