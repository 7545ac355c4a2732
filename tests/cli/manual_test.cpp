#include "tests/cli/desk.hpp"

#include <topcut/stored.hpp>

namespace topcut::testing {
namespace {

const std::string ten_by_hand =
    "topcut run --goal maximize --seed 1 --arms '[10, 20, 30, 40, 50, 60, 70, 80, 90, 95]' ";

struct lab_desk : desk {
  /// `measure` takes an arm and a seed, and `fill` puts its values into a sheet from `ask`.
  lab_desk() {
    script("measure", "echo $(($1 + $2 / $1 % 25))");
    script("fill",
           "read header; echo $header\n"
           "while IFS=, read pull arm seed value; do echo $pull,$arm,$seed,$(./measure $arm $seed); done");
  }

  std::string ask() const { return expect(0, "topcut ask run.db").out; }

  nlohmann::json play_to_the_end() const {
    nlohmann::json standing;
    do
      standing = result("topcut ask run.db | ./fill >sheet.csv; topcut tell run.db sheet.csv");
    while (standing["status"] == "waiting");
    return standing;
  }
};

} // namespace

TEST_CASE("a manual experiment of three rounds gives the result of the same values from a command") {
  const lab_desk here;
  const std::string line = ten_by_hand + "--top 2 --budget 120 --rounds 3 ";
  CHECK_THAT(here.expect(0, line + "--pull manual --store run.db").errors, mentions("topcut ask run.db"));
  here.expect(0, "topcut ask run.db | ./fill >all.csv; head -8 all.csv >part.csv");
  CHECK_THAT(here.expect(0, "topcut tell run.db part.csv").errors, mentions("Stored 7 new"));
  CHECK_THAT(here.expect(0, "topcut tell run.db part.csv").errors, mentions("Stored 0 new"));
  CHECK_THAT(here.expect(0, "topcut tell run.db all.csv").out, mentions(" open"));
  const auto standing = here.play_to_the_end();
  CHECK(standing["rounds"] == 3);
  CHECK(standing == here.result(line + "--command './measure {arm} {seed}' --paired"));
  CHECK_THAT(here.expect(0, "topcut ask run.db").errors, mentions("has ended"));
}

TEST_CASE("ask and tell can be repeated, missing rows are asked again, and a bad sheet changes nothing") {
  const lab_desk here;
  here.expect(0, ten_by_hand + "--top 1 --budget 40 --rounds 1 --pull manual --store run.db "
                               "--rewards '{min: 0, max: 200}'");
  const words plan = lines_of(here.ask());
  REQUIRE(plan.size() == 41);
  CHECK(lines_of(here.ask()) == plan);

  here.expect(0, "topcut ask run.db | ./fill >all.csv");
  const std::string bytes = here.read("run.db");
  for (const std::string fault : {"s/,[0-9]*,/,stranger,/", "s/^40/41/", "s/[0-9]*$/201/", "s/[0-9]*$/high/",
                                  R"(s/,[0-9]*,\([0-9]*\)$/,1,\1/)"})
    CHECK_THAT(here.refusal("sed '$" + fault + "' all.csv >bad.csv; topcut tell run.db bad.csv"),
               mentions("bad.csv:41"));
  CHECK(here.read("run.db") == bytes);

  here.expect(0, "sed '39,$s/[0-9]*$//' all.csv >most.csv; topcut tell run.db most.csv");
  CHECK_THAT(here.expect(0, "topcut tell run.db most.csv").errors, mentions("still needs 3 more"));
  CHECK(lines_of(here.ask()) == words{plan[0], plan[38], plan[39], plan[40]});
  CHECK(here.result("topcut tell run.db all.csv")["pulls"] == 40);
  CHECK(here.result("topcut tell run.db all.csv")["pulls"] == 40);
}

TEST_CASE("tell takes a sheet as a spreadsheet saved it") {
  const lab_desk here;
  here.expect(0, ten_by_hand + "--top 1 --budget 10 --rounds 1 --pull manual --store run.db");
  // Sorted, with a title, capitals, semicolons, decimal commas, marked thousands and CRLF.
  here.expect(
      0, R"({ printf 'Day 1\r\n\r\nPull;Arm;Seed;Value;Notes\r\n'; topcut ask run.db | sed 1d | sort -r | )"
         R"(sed -E 's/(.*),(.*),(.*)(...),/\1;\2;\3 \4;\2,5;fine\r/'; } >saved.csv)");
  const auto standing = here.result("topcut tell run.db saved.csv");
  CHECK(standing["pulls"] == 10);
  CHECK(arm_named(standing, "30")["mean"] == 30.5);
}

TEST_CASE("a stored value changes only with --replace, and only until a value of the next round is told") {
  const lab_desk here;
  here.expect(0, ten_by_hand + "--top 1 --budget 60 --rounds 2 --pull manual --store run.db");
  here.write("slip.csv", "pull,value\n1,999\n");
  here.expect(0, "topcut tell run.db slip.csv; topcut ask run.db | ./fill >rest.csv");
  here.write("mended.csv", "pull,value\n1,55.5\n");
  CHECK_THAT(here.refusal("topcut tell run.db mended.csv"), mentions("stored 999") && mentions("--replace"));
  here.expect(0, "topcut tell run.db mended.csv --replace && topcut tell run.db rest.csv");
  CHECK_THAT(here.expect(0, "topcut show run.db --pulls").out, mentions(",55.5,") && !mentions(",999,"));
  here.expect(0, "topcut ask run.db | head -2 | ./fill >next.csv; topcut tell run.db next.csv");
  CHECK_THAT(here.refusal("topcut tell run.db slip.csv --replace"), mentions("has been played"));
}

TEST_CASE("a typo in a full sheet is corrected, and the run goes on as if it had never been made") {
  const lab_desk here;
  const std::string rounds = GENERATE("1", "3");
  const std::string line =
      ten_by_hand + "--top 1 --budget 120 --pull manual --store run.db --rounds " + rounds;
  here.expect(0, line);
  const auto faultless = here.play_to_the_end();
  here.expect(0, "rm run.db; " + line + "; topcut ask run.db | ./fill >right.csv");
  CHECK(
      here.result("sed '/^[0-9]*,10,/s/$/00/' right.csv >typo.csv; topcut tell run.db typo.csv")["answer"] ==
      words{"10"});
  CHECK_THAT(here.refusal("topcut tell run.db right.csv"), mentions("--replace"));
  here.expect(0, "topcut tell run.db right.csv --replace");
  CHECK((rounds == "1" ? here.result("topcut show run.db") : here.play_to_the_end()) == faultless);
}

TEST_CASE("a sheet that was handed out before a correction still reaches its arms") {
  const lab_desk here;
  here.expect(0, ten_by_hand +
                     "--top 1 --budget 120 --rounds 3 --pull manual --store run.db; "
                     "topcut ask run.db | ./fill >right.csv; sed '/^[0-9]*,10,/s/$/00/' right.csv >typo.csv; "
                     "topcut tell run.db typo.csv; topcut ask run.db | ./fill >early.csv");
  here.expect(0, "topcut tell run.db right.csv --replace; topcut tell run.db early.csv");
  CHECK(distinct(lines_of(here.type("topcut show run.db --pulls | sed 1d | cut -d, -f1,3,4").out)) ==
        distinct(lines_of(here.type("tail -qn+2 right.csv early.csv | cut -d, -f2-").out)));
}

TEST_CASE("a sheet may give costs, apart from any field of that name") {
  const desk here;
  here.write("arms.csv", "arm,cost\na,100\nb,200\n");
  const auto [arms, heading] = GENERATE(std::pair("'[a, b]'", "cost"), std::pair("arms.csv", "pull cost"));
  here.expect(
      0,
      std::string(
          "topcut run --top 1 --goal maximize --budget 4 --rounds 1 --pull manual --store run.db --arms ") +
          arms);
  here.expect(0, std::string("topcut ask run.db | sed '1s/$/,") + heading + "/; 2,$s/$/1,0.5/' >sheet.csv");
  CHECK_THAT(here.refusal("sed '3s/0.5$/-1/' sheet.csv >bad.csv; topcut tell run.db bad.csv"),
             mentions("bad.csv:3"));
  CHECK(here.result("topcut tell run.db sheet.csv")["cost"] == 2);
  CHECK_THAT(here.expect(0, "topcut show run.db --pulls").out,
             mentions("failed,cost") && mentions(",1,false,0.5"));
}

TEST_CASE("a manual run selects the m-th best, and takes a raised budget") {
  const lab_desk here;
  here.expect(0, "topcut run --select 2 --goal maximize --budget 30 --seed 1 --arms '[10, 50, 90]' "
                 "--pull manual --store run.db");
  CHECK(here.play_to_the_end()["answer"] == words{"50"});
  CHECK(here.result("topcut resume run.db --budget 60")["status"] == "waiting");
  const auto standing = here.play_to_the_end();
  CHECK(standing["answer"] == words{"50"});
  CHECK(standing["pulls"] > 30);
  CHECK(standing["pulls"] <= 60);
}

TEST_CASE("a manual run finds correlated arms") {
  const lab_desk here;
  here.script("measure", "echo $(($2 / $1 % 11 + ($1 > 100) * ($2 % 97)))");
  here.expect(0, "topcut run --correlated 2 --budget 160 --seed 1 --arms '[13, 101, 37, 703]' --pull manual "
                 "--store run.db");
  CHECK(distinct(here.play_to_the_end()["answer"].get<words>()) == distinct({"101", "703"}));
}

TEST_CASE("totals compare arms within rounds, so a lead in each week is not lost by pooling") {
  const desk here;
  here.expect(0, "topcut run --top 1 --goal maximize --budget 6000 --rounds 2 --seed 1 --rewards binary "
                 "--arms '[A, B, C, D]' --manual totals --store run.db");
  CHECK(lines_of(here.expect(0, "topcut ask run.db").out).at(0) == "round,arm,pulls,sum,sd");
  here.write("too-many.csv", "round,arm,pulls,sum\n1,A,1000,1001\n");
  CHECK_THAT(here.refusal("topcut tell run.db too-many.csv"), mentions("too-many.csv:2"));
  here.write("week1.csv", "round,arm,pulls,sum\n1,A,1000,110\n1,B,1000,100\n1,C,1000,5\n1,D,1000,6\n");
  here.write("week2.csv", "round,arm,pulls,sum\n2,A,9000,270\n2,B,1000,20\n");
  CHECK(here.result("topcut tell run.db week1.csv")["status"] == "waiting");
  const auto standing = here.result("topcut tell run.db week2.csv");
  CHECK(standing["answer"] == words{"A"});
  CHECK(standing["guarantee"].is_null());
  CHECK(arm_named(standing, "A")["pulls"] == 10'000);
  CHECK_THAT(here.expect(0, "topcut show run.db --pulls").out, mentions("2,A,9000,270,"));
}

TEST_CASE("an arm with too few pulls wins no round on luck, and blocks none") {
  using week = std::tuple<std::string, std::string, std::string>;
  const auto [goal, row, winner] =
      GENERATE(week{"maximize", "1,1", "B"}, week{"maximize", "0,0", "B"}, week{"maximize", "0,", "B"},
               week{"maximize", "40,8", "B"}, week{"maximize", "200,80", "C"}, week{"minimize", "1,0", "A"},
               week{"minimize", "40,0", "C"});
  CAPTURE(goal, row);
  const desk here;
  here.expect(
      0, "topcut run --top 1 --budget 3000 --rounds 1 --rewards binary --arms '[A, B, C]' --manual totals "
         "--store run.db --goal " +
             goal);
  here.write("week.csv", "round,arm,pulls,sum\n1,A,1500,100\n1,B,1500,160\n1,C," + row + '\n');
  const ending end = here.expect(0, "topcut tell run.db week.csv --json");
  CHECK(end.json()["answer"] == words{winner});
  CHECK(arm_named(end.json(), "C")["pulls"] == std::stoi(row));
  CHECK(arm_named(end.json(), "C")["mean"].is_null() == row.starts_with('0'));
  CHECK_THAT(end.errors, mentions("of its 1,000 planned pulls"));
  CHECK(arm_named(end.json(), "B")["estimate"].get<double>() -
            arm_named(end.json(), "A")["estimate"].get<double>() ==
        Approx(0.04));
  if (winner != "C")
    CHECK(arm_named(end.json(), winner)["estimate"].get<double>() ==
          Approx(arm_named(end.json(), winner)["mean"].get<double>()));
  CHECK_THAT(here.expect(0, "topcut show run.db").out, !mentions("nan"));
}

TEST_CASE("an arm with no pulls in a later round keeps the lead that it had") {
  const desk here;
  here.expect(0, "topcut run --top 1 --goal maximize --budget 6000 --rounds 2 --arms '[A, B, C, D]' --manual "
                 "totals --store run.db");
  here.write("week1.csv",
             "round,arm,pulls,sum,cost\n1,A,1000,150,1\n1,B,1000,100,2\n1,C,1000,5,\n1,D,1000,6,\n");
  here.write("week2.csv", "round,arm,pulls,sum\n2,A,0,0\n2,B,1000,400\n");
  const auto finished = here.result("topcut tell run.db week1.csv >first; topcut tell run.db week2.csv");
  CHECK(finished["answer"] == words{"A"});
  CHECK(arm_named(finished, "A")["mean"] == 0.15);
  CHECK(finished["cost"] == 3);
}

TEST_CASE("odd names go out through ask and come back through tell") {
  const std::string form = GENERATE("values", "totals");
  const desk here;
  here.write("run.yaml", R"yaml({top: 1, goal: maximize, budget: 12, rounds: 1, arms:
    ["a; touch x", "$(id)", "=1+1", "'@x", "<b>", "007", "7", "say \"no\", twice", "two\nlines", " wide ",
     "-x", "caf\u00e9\e[31m"]})yaml");
  here.expect(0, "topcut run run.yaml --store run.db --manual " + form);
  CHECK_THAT(here.expect(0, "topcut ask run.db").out, mentions(",'=1+1,"));
  const auto standing =
      here.result("topcut ask run.db | sed 's/,,$/,1,/; s/\\([0-9]\\{3\\}\\),$/\\1,1/' >sheet.csv; "
                  "topcut tell run.db sheet.csv");
  CHECK(standing["pulls"] == 12);
}

TEST_CASE("a terminal gets no escape sequence from a name, and a pipe gets every byte") {
  const desk here;
  here.write("one.csv", "pull,value\n1,1\n");
  here.expect(0, R"(topcut run --top 1 --goal maximize --budget 2 --arms '["\e[31ma", "\e[31mb"]' )"
                 "--pull manual --store run.db && topcut tell run.db one.csv");
  for (const std::string command : {"topcut ask run.db", "topcut show run.db --pulls"}) {
    CHECK_THAT(here.expect(0, command).out, mentions("\x1b[31m"));
    CHECK_THAT(here.expect(0, "SHELL=/bin/sh script -qec '" + command + "' /dev/null").out,
               mentions("\\x1b[31m") && !mentions("\x1b"));
  }
}

TEST_CASE("ask reads a run that another process holds, and tell is refused") {
  const lab_desk here;
  here.expect(0, ten_by_hand + "--top 1 --budget 20 --pull manual --store run.db");
  const manual_run holder(here.path("run.db"));
  CHECK(lines_of(here.ask()).size() == holder.ask().size() + 1);
  CHECK_THAT(here.refusal("topcut ask run.db | ./fill >sheet.csv; topcut tell run.db sheet.csv"),
             mentions("in use"));
}

TEST_CASE("a manual run needs a file, and only a manual run can be asked") {
  const lab_desk here;
  const std::string line = ten_by_hand + "--top 1 --budget 10 ";
  CHECK_THAT(here.refusal(line + "--pull manual --no-store"), mentions("run file"));
  here.expect(0, line + "--command 'echo {arm}' --store \"it's.db\"");
  CHECK_THAT(here.refusal("topcut ask \"it's.db\""), mentions(R"(topcut resume 'it'\''s.db')"));
}

} // namespace topcut::testing
