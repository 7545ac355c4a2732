// The examples of docs/guides/, with their answers.

#include "tests/cli/desk.hpp"

namespace topcut::testing {
namespace {

const std::string beside_mock = "python3 \"$examples/prompts/mock_api.py\" ";
const std::string prompt_race =
    beside_mock + "topcut run \"$examples/prompts.yaml\" --seed 1 --jobs 4 --store run.db ";

} // namespace

TEST_CASE("the prompt example rides out 429s, and keeps prices and transcripts") {
  const desk here;
  const ending end = here.expect(0, prompt_race + "--json");
  const auto result = end.json();
  CHECK(result["answer"] == words{"stepwise"});
  CHECK(result["pulls"] < 600);
  CHECK_THAT(end.errors, mentions("requests with 429") && !mentions("answered 0 "));
  // A terse pull has 10 tokens in and 1 out.
  CHECK(arm_named(result, "terse")["cost"].get<double>() == Approx(140e-6));
  CHECK(arm_named(result, "terse")["failures"] == 0);
  CHECK(arm_named(result, "stepwise")["extras"]["tokens"] == 11);
  CHECK_THAT(here.expect(0, "topcut show run.db --pulls").out, mentions("reply") && mentions(".\nAdding "));
}

TEST_CASE("the prompt example keeps to its cap in dollars, and goes on when that is raised") {
  const desk here;
  const double dearest_pull = 600e-6;
  const double spent = here.result(prompt_race + "--max-cost 0.02", 3)["cost"];
  CHECK(spent > 0.01);
  CHECK(spent <= 0.02 + 4 * dearest_pull);
  CHECK(here.result(beside_mock + "topcut resume run.db --max-cost 2")["answer"] == words{"stepwise"});
}

TEST_CASE("the compiler example builds each arm, and finds that optimising helps") {
  const auto result = desk().result(
      "topcut run --top 1 --goal minimize --budget 12 --arms '[0, 2]' --value cpu_time --command ./O{arm} "
      "--setup \"cc -O{arm} -o O{arm} '$examples/compiler_flags/checksum.c'\"");
  CHECK(result["answer"] == words{"2"});
}

} // namespace topcut::testing
