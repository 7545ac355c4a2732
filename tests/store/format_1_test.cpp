// Files and sheets that topcut 0.1.0 wrote. Every later release must open and finish them.

#include "tests/store/run_desk.hpp"

#include <topcut/error.hpp>
#include <topcut/stored.hpp>

namespace topcut::testing {
namespace {

const std::string spread_values = "echo $((1 + $2 / $1 % 11 + ($1 > 100) * ($2 % 97)))";

/// The fixture is run.db, and the sheet that it had handed out is old.csv.
struct fixture_desk : coin_desk {
  explicit fixture_desk(const std::string& name) {
    const std::string stem = source_path("tests/fixtures/format-1/" + name);
    write("run.db", read_file(stem + ".db"));
    write("old.csv", read_file(stem + ".csv"));
    script("fill", R"(awk -F, -v OFS=, 'NR > 1 { $NF = $2 + $3 % 7 } 1')");
  }

  std::set<std::string> raw_pulls() const {
    return distinct(lines_of(expect(0, "topcut show run.db --pulls").out));
  }

  int format() const { return read("run.db").at(63); }
};

} // namespace

TEST_CASE("a finished format 1 file shows its stored result, and is not changed") {
  const fixture_desk here("finished");
  const std::string bytes = here.read("run.db");
  const auto stored = here.result("topcut show run.db");
  CHECK(stored["status"] == "certified");
  CHECK(stored["answer"] == words{"90"});
  CHECK(stored["pulls"] == 108);
  CHECK(arm_named(stored, "90")["low"] == 0.6007754624990496);
  CHECK(here.result("topcut resume run.db") == stored);
  CHECK(here.stored_pulls().size() == 108);
  CHECK(here.read("run.db") == bytes);
}

TEST_CASE("an unfinished format 1 file is migrated and finished, and makes no stored pull again") {
  using fixture = std::tuple<std::string, std::size_t, words>;
  const auto [name, stored, answer] =
      GENERATE(fixture{"race", 30, {"90"}}, fixture{"focus", 25, {"90"}}, fixture{"paired_race", 30, {"90"}},
               fixture{"paired_focus", 25, {"90"}}, fixture{"correlated_halving", 86, {"101", "703"}},
               fixture{"correlated_race", 40, {"101", "703"}}, fixture{"relative", 20, {"703"}});
  CAPTURE(name);
  const fixture_desk here(name);
  here.script("measure", "echo $1,$2 >>calls; " + (answer.front() == "90" ? percent_coin : spread_values));
  const std::string bytes = here.read("run.db");
  const auto before = here.raw_pulls();
  const auto paid = here.stored_pulls();
  CHECK(paid.size() == stored);
  CHECK(here.result("topcut show run.db")["status"] == "interrupted");
  CHECK(here.read("run.db") == bytes);

  const auto finished = here.result("PATH=$PWD:$PATH topcut resume run.db --folder .");
  CHECK(distinct(finished["answer"].get<words>()) == distinct(answer));
  CHECK(finished["pulls"] > stored);
  CHECK(show(here.path("run.db")).geometric == (name == "relative"));
  CHECK(shared_pulls(here.lines("calls"), paid) == 0);
  CHECK(std::ranges::includes(here.raw_pulls(), before));
  CHECK(here.format() == 2);
  CHECK(here.result("topcut show run.db") == finished);
}

TEST_CASE("the pulls of a format 1 file keep their seeds and items") {
  const fixture_desk here("items");
  const auto before = here.raw_pulls();
  CHECK(before.size() > 30);
  // The file holds no seeds and no order of the items, so every release must work out these same ones.
  CHECK(before.contains("north,85,0,974561563,1,false"));
  CHECK(before.contains("south,32,25,1096569693,0,false"));
  const auto finished = here.result("topcut resume run.db");
  CHECK(finished["status"] == "certified");
  CHECK(finished["answer"] == words{"north"});
  CHECK(std::ranges::includes(here.raw_pulls(), before));
}

TEST_CASE("a format 1 sheet reaches the right arms, even after a newer sheet") {
  const std::string name = GENERATE("manual", "manual_items", "manual_race");
  CAPTURE(name);
  const fixture_desk here(name);
  if (GENERATE(false, true))
    here.expect(0, "topcut ask run.db | head -2 | ./fill >new.csv; topcut tell run.db new.csv");
  here.type("./fill <old.csv >sheet.csv; topcut tell run.db sheet.csv");
  const auto by_key = [&](const std::string& line) {
    return distinct(lines_of(here.expect(0, line + " | sed 1d").out));
  };
  const auto told = by_key(R"(awk -F, '{ print $2, $3, $NF }' sheet.csv)");
  const auto stored = by_key(R"(topcut show run.db --pulls | awk -F, '{ print $1, $(NF - 2), $(NF - 1) }')");
  CHECK(told.size() >= 16);
  CHECK(std::ranges::includes(stored, told));
  CHECK(shared_pulls(lines_of(here.type("topcut ask run.db | sed 1d | cut -d, -f2,3").out),
                     by_key("cut -d, -f2,3 old.csv")) == 0);

  while (show(here.path("run.db")).status == status::waiting)
    REQUIRE_THAT(here.type("topcut ask run.db | ./fill >sheet.csv; topcut tell run.db sheet.csv").errors,
                 mentions("Stored") && !mentions("Stored 0"));
  const auto finished = here.result("topcut show run.db");
  CHECK(finished["answer"] == words{name == "manual" ? "40" : "30"});
  CHECK(finished["pulls"] >= told.size());
}

TEST_CASE("a row of a format 1 sheet that does not say what it measured is refused") {
  const fixture_desk here("manual_items");
  const std::string bytes = here.read("run.db");
  const auto refusal = [&](const std::string& edit) {
    return here.refusal("./fill <old.csv | " + edit + " >sheet.csv; topcut tell run.db sheet.csv");
  };
  CHECK_THAT(refusal("cut -d, -f1,5"), mentions("sheet.csv:2") && mentions("`arm` and `seed`"));
  CHECK_THAT(refusal("sed 3s/,t,/,p,/"), mentions("sheet.csv:3") && mentions("goes with the item"));
  CHECK_THAT(refusal("sed 4s/61017983/61017984/"), mentions("sheet.csv:4") && mentions("another run"));
  CHECK_THROWS_WITH(manual_run(here.path("run.db")).tell(std::vector<measurement>{{1, 5}}),
                    mentions("earlier topcut"));
  CHECK(here.read("run.db") == bytes);
}

TEST_CASE("a format 1 run on totals is finished") {
  const fixture_desk here("totals");
  CHECK(here.expect(0, "topcut ask run.db").out == here.read("old.csv"));
  const auto finished =
      here.result("sed 's/A,1000,/&30/; s/B,1000,/&80/' old.csv >week.csv; topcut tell run.db week.csv");
  CHECK(finished["answer"] == words{"B"});
  CHECK(finished["pulls"] == 6000);
  CHECK(here.raw_pulls().size() == 7);
}

} // namespace topcut::testing
