// The run file beside other programs, after kills, and when it is damaged.

#include "tests/store/run_desk.hpp"

#include <topcut/error.hpp>
#include <topcut/stored.hpp>

#include <csignal>

namespace topcut::testing {
namespace {

const std::string open_cursor = "BEGIN; SELECT count(*) FROM pulls;";

bool has_said(const process& run, const std::string& text) {
  return eventually([&] { return run.errors().contains(text); });
}

/// Leaves run.db with a log that holds pulls which the file itself lacks.
void kill_beside_reader(const coin_desk& here) {
  here.stall_at(5);
  process run = here.start(coin_race + "--budget 4000 --store run.db");
  REQUIRE(eventually([&] { return here.lines("calls").size() >= 5; }));
  process reader = here.hold(open_cursor);
  REQUIRE(eventually([&] { return here.has("held"); }));
  here.write("go", "");
  REQUIRE(eventually([&] { return here.stored_pulls().size() > 20; }));
  for (process* each : {&run, &reader}) {
    each->signal(SIGKILL);
    each->wait();
  }
  REQUIRE(!here.read("run.db-wal").empty());
}

} // namespace

TEST_CASE("a reader with an open cursor holds up neither a run nor its resume") {
  const coin_desk here;
  const auto unbroken = here.result(coin_race + "--budget 60 --no-store");
  here.write("calls", "");
  here.stall_at(5);
  process run = here.start(coin_race + "--budget 60 --store run.db --json");
  REQUIRE(eventually([&] { return here.lines("calls").size() >= 5; }));
  const process reader = here.hold(open_cursor);
  REQUIRE(eventually([&] { return here.has("held"); }));
  here.write("go", "");
  const ending end = run.wait();
  CHECK(end.json() == unbroken);
  CHECK_THAT(end.errors, mentions("run.db-wal") && !mentions("paused"));
  CHECK(here.stored_pulls() == distinct(here.lines("calls")));
  const auto resumed = here.result("topcut resume run.db --budget 90");
  CHECK(resumed["pulls"] == here.stored_pulls().size());
  CHECK(!here.repeated_a_pull());
}

TEST_CASE("while a write cannot be made the run pauses, says why, and loses nothing") {
  const coin_desk here;
  here.stall_at(5);
  process run = here.start(coin_race + "--budget 100000 --store run.db");
  REQUIRE(eventually([&] { return here.lines("calls").size() >= 5; }));
  process writer = here.hold("BEGIN IMMEDIATE;");
  REQUIRE(eventually([&] { return here.has("held"); }));
  here.write("go", "");
  REQUIRE(has_said(run, "another program holds a lock"));
  const words at_pause = here.lines("calls");
  CHECK(here.stored_pulls().size() < at_pause.size());
  CHECK(here.lines("calls").size() <= at_pause.size() + 2);

  writer.signal(SIGKILL);
  REQUIRE(has_said(run, "the run goes on"));
  REQUIRE(eventually([&] { return here.lines("calls").size() > at_pause.size() + 5; }));
  run.signal(SIGINT);
  CHECK(run.wait().code == 130);
  CHECK(std::ranges::includes(here.stored_pulls(), distinct(at_pause)));
}

TEST_CASE("a paused run that is stopped says that its last pulls are not stored") {
  const coin_desk here;
  here.stall_at(5);
  process run = here.start(coin_race + "--budget 100000 --store run.db");
  REQUIRE(eventually([&] { return here.lines("calls").size() >= 5; }));
  const process writer = here.hold("BEGIN IMMEDIATE;");
  REQUIRE(eventually([&] { return here.has("held"); }));
  here.write("go", "");
  REQUIRE(has_said(run, "paused"));
  run.signal(SIGINT);
  const ending end = run.wait();
  CHECK(end.code == 1);
  CHECK_THAT(end.errors, mentions("pulls are not stored"));
}

TEST_CASE("nothing that is printed reaches the run file when a standard stream is closed") {
  const coin_desk here;
  here.expect(0, coin_race + "--budget 20 --store run.db 2>&- <&-");
  here.type("topcut resume run.db --budget 30 >&- 2>&-");
  CHECK(here.result("topcut show run.db")["pulls"] == 30);
}

TEST_CASE("the library keeps a run file off a closed standard stream") {
  const scratch here;
  const int input = dup(STDIN_FILENO);
  close(STDIN_FILENO);
  const manual_run run({numbered(2)}, {.top = 1, .budget = 4, .store = here.path("run.db")});
  const bool took_a_write = write(STDIN_FILENO, "text", 4) > 0;
  dup2(input, STDIN_FILENO);
  close(input);
  CHECK(!took_a_write);
}

TEST_CASE("the log of a killed run serves its own file, and harms no other of that name") {
  const coin_desk here;
  const auto other = here.result(coin_race + "--budget 30 --store copy.db");
  here.write("calls", "");
  kill_beside_reader(here);
  const std::string fate = GENERATE("kept", "removed", "restored");
  if (fate == "kept") {
    CHECK(here.stored_pulls().size() > 20);
    here.expect(0, "mv run.db moved.db");
    CHECK(here.stored_pulls("moved.db").size() > 20);
  } else {
    CHECK(here.result(fate == "removed" ? "rm run.db; " + coin_race + "--budget 30 --store run.db"
                                        : "cp copy.db run.db; topcut show run.db") == other);
    CHECK(here.result("topcut resume run.db --budget 40")["pulls"] == 40);
    CHECK(here.result("topcut show run.db")["pulls"] == 40);
  }
  CHECK(!here.has("run.db-wal"));
}

TEST_CASE("the journal of a killed write of format 1 is undone, and harms no other file of that name") {
  const coin_desk here;
  const std::string finished = read_file(source_path("tests/fixtures/format-1/finished.db"));
  here.write("run.db", read_file(source_path("tests/fixtures/format-1/race.db")));
  process writer =
      here.hold("PRAGMA cache_size = 1; BEGIN; DELETE FROM arms; UPDATE pulls SET doubles = zeroblob(9000);");
  REQUIRE(eventually([&] { return here.has("held"); }));
  writer.signal(SIGKILL);
  writer.wait();
  REQUIRE(here.has("run.db-journal"));
  const std::string fate = GENERATE("kept", "removed", "restored");
  if (fate == "kept") {
    CHECK(here.stored_pulls().size() == 30);
  } else if (fate == "removed") {
    here.expect(0, "rm run.db; " + coin_race + "--budget 20 --store run.db");
    CHECK(here.stored_pulls().size() == 20);
  } else {
    here.write("run.db", finished);
    CHECK(here.stored_pulls().size() == 108);
    CHECK(here.result("topcut resume run.db")["pulls"] == 108);
    CHECK(here.read("run.db") == finished);
  }
}

TEST_CASE("a second open that is refused leaves the first one its locks") {
  const desk here;
  const std::string file = here.path("run.db");
  manual_run first({numbered(2)}, {.top = 1, .budget = 40, .store = file});
  CHECK_THROWS_AS(manual_run(file), error);
  CHECK(show(file).status == status::waiting);
  // Were the locks gone, this would take itself for the file's last user, and delete the log.
  here.expect(0, "topcut show run.db");
  CHECK(here.has("run.db-wal"));
  CHECK_THAT(here.refusal("topcut resume run.db"), mentions("in use"));
  first.tell(std::vector<measurement>{{1, 7.5}});
  CHECK_THAT(here.expect(0, "topcut show run.db --pulls").out, mentions(",7.5,"));
}

TEST_CASE("a change to any table is noticed") {
  const coin_desk here;
  here.expect(
      0, "topcut run --top 1 --goal maximize --budget 4 --rounds 1 --arms '[north, south]' --items '[x, y]' "
         "--pull manual --store run.db && topcut ask run.db | sed 's/,$/,1/' >sheet.csv && "
         "topcut tell run.db sheet.csv");
  const std::string good = here.read("run.db");
  const char* const endless_view =
      "DROP TABLE arms; CREATE VIEW arms AS WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n) "
      "SELECT i AS rowid, i AS position, 'a' AS name, '[]' AS fields, NULL AS types FROM n WHERE i < 0";
  for (const std::string change :
       {"UPDATE arms SET name = 'nortj' WHERE position = 0", "UPDATE items SET name = 'z' WHERE position = 1",
        "DELETE FROM pulls WHERE rowid = 2", "UPDATE requests SET arm = 1 - arm",
        "UPDATE standings SET mean = 2", "DELETE FROM run WHERE key = 'result'",
        "INSERT INTO raised_budgets (budget) VALUES (9)",
        "INSERT INTO totals (round, arm, pulls, sum) VALUES (1, 0, 1, 1)",
        "UPDATE origin SET seed_offset = 1", "INSERT INTO round_times (elapsed) VALUES (1)", endless_view}) {
    CAPTURE(change);
    here.write("run.db", good);
    here.run_sql(change);
    CHECK_THAT(here.refusal("topcut show run.db"), mentions("damaged"));
  }
}

TEST_CASE("a read-only file is shown, and one that cannot be read is not called damaged") {
  const coin_desk here;
  const auto finished = here.result(coin_race + "--budget 10 --store kept/run.db");
  const std::string topcut = as_plain_user() + "topcut ";
  CHECK(here.result("chmod 444 kept/run.db; " + topcut + "show kept/run.db") == finished);
  CHECK(here.type("ls kept").out == "run.db\n");
  CHECK_THAT(here.refusal(topcut + "resume kept/run.db --budget 20"),
             mentions("Permission denied") && !mentions("damaged"));
  CHECK(here.result("chmod 644 kept/run.db; chmod 555 kept; " + topcut + "show kept/run.db") == finished);
  CHECK_THAT(here.refusal(topcut + "resume kept/run.db --budget 20"),
             mentions("folder") && !mentions("damaged"));
  CHECK_THAT(here.refusal("chmod 755 kept; chmod 0 kept/run.db; " + topcut + "show kept/run.db"),
             mentions("Permission denied") && !mentions("damaged"));
}

TEST_CASE("a file that is not finished being created has no name") {
  const coin_desk here;
  CHECK_THAT(here.refusal("ulimit -f 16; " + coin_race + "--budget 10 --store runs/run.db"),
             mentions("cannot be created"));
  CHECK(here.type("ls -A runs").out.empty());

  process run =
      here.start("topcut run --top 1 --budget 1e5 --pull bernoulli --arms '{family: linear, count: 20000}' "
                 "--store big/run.db");
  REQUIRE(eventually([&] { return here.has("big"); }));
  run.signal(SIGKILL);
  run.wait();
  here.expect(0, "[ ! -e big/run.db ] || topcut show big/run.db --pulls");
  CHECK(here.type("ls -A big | grep -vx run.db").out.empty());
}

} // namespace topcut::testing
