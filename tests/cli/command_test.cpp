#include "tests/cli/desk.hpp"

#include <map>

namespace topcut::testing {
namespace {

const std::string two_commands = "topcut run --top 1 --goal minimize --budget 8 --seed 1 --arms '[a, b]' ";

} // namespace

TEST_CASE("a number among other output is never guessed") {
  const desk here;
  here.script("chatty", "echo loading 3 files; echo 'cost: 4.5'; echo done");
  const std::string line = two_commands + "--command './chatty {arm}'";
  CHECK_THAT(here.failure(line), mentions("\"done\"") && mentions("set `value`"));
  CHECK(here.result(line + R"( --value "{regex: 'cost: (\S+)'}")")["arms"][0]["mean"] == 4.5);
}

TEST_CASE("ten megabytes on either pipe do not block a command") {
  const desk here;
  here.script("loud", "head -c 10000000 /dev/zero >&2; head -c 10000000 /dev/zero; echo; echo 2");
  CHECK(
      here.result(
          "topcut run --top 1 --goal minimize --budget 2 --arms '[a, b]' --command './loud {arm}'")["arms"][0]
                                                                                                   ["mean"] ==
      2);
}

TEST_CASE("a value is read from JSON by its pointer") {
  const desk here;
  here.script("report", R"(echo starting; echo '{"result": {"cost": 2.5, "passed": true}}')");
  const std::string line = two_commands + "--command './report {arm}' --value ";
  CHECK(here.result(line + "'{json: /result/cost}'")["arms"][0]["mean"] == 2.5);
  CHECK(here.result(line + "'{json: /result/passed}'")["arms"][0]["mean"] == 1);
  CHECK_THAT(here.failure(line + "'{json: /cost}'"), mentions("no number at /cost"));
  CHECK_THAT(here.refusal(line + "'{json: cost}'"), mentions("no JSON pointer"));
  CHECK_THAT(here.refusal(line + "'{regex: \"(\"}'"), mentions("`regex` is not valid"));
}

TEST_CASE("nan, inf, an overflow or no output is a failed pull and never part of a mean") {
  const std::string printed = GENERATE("nan", "inf", "1e999", "");
  const desk here;
  here.script("odd", "if [ $1 = a ]; then echo 1; else echo " + printed + "; fi");
  const std::string line = two_commands + "--command './odd {arm}'";
  CHECK_THAT(here.failure(line), mentions("The pull of arm b"));
  const auto b = arm_named(here.result(line + " --on-failure 9"), "b");
  CHECK(b["mean"] == 9);
  CHECK(b["failures"] == b["pulls"]);
}

TEST_CASE("a crash is never the fastest, and is never silently left out") {
  const desk here;
  here.script("work", "[ $1 = b ]");
  const std::string line = two_commands + "--command './work {arm}' --value wall_time";
  CHECK_THAT(here.failure(line), mentions("arm a") && mentions("exited with status 1"));
  const auto result = here.result(line + " --on-failure 1000");
  CHECK(result["answer"] == words{"b"});
  CHECK(arm_named(result, "a")["failures"] > 0);
  CHECK_THAT(here.expect(0, line + " --on-failure 1000").out, mentions("fail"));
}

TEST_CASE("a command that ignores SIGTERM is killed with its group at the timeout") {
  const desk here;
  here.script("stuck",
              "[ $1 = b ] && echo 9 && exit\ntrap '' TERM; sleep 600 & echo $! >>ids; echo $$ >>ids; wait");
  const std::string line = "topcut run --top 1 --goal minimize --budget 2 --arms '[a, b]' --jobs 2 "
                           "--command './stuck {arm}' --timeout 0.5";
  CHECK_THAT(here.failure(line), mentions("passed its `timeout` of 0.5 s"));
  CHECK(here.result(line + " --on-failure 7")["arms"][0]["mean"] == 7);
  CHECK(here.all_end("ids"));
}

TEST_CASE("a failed pull is described, with a line that repeats it") {
  const desk here;
  here.script("my lab/flaky", R"sh(echo $3 >>calls$1
    if [ $1 = 7 ] && [ "$(sed -n 12p calls7)" = $3 ]; then echo "out of $2" >&2; exit 5; fi; echo $(($3 % 2)))sh");
  here.write("my lab/run.yaml",
             "{top: 1, goal: maximize, budget: 40, protocol: uniform, arms: [6, 7], items: 20,"
             " pull: {command: './flaky {arm} {item} {seed}'}}");
  const std::string message = here.failure("topcut run 'my lab/run.yaml' --jobs 1");
  CHECK_THAT(message, mentions("arm 7 (seed " + here.lines("my lab/calls7").at(11) + ", item ") &&
                          mentions("exited with status 5") && mentions("out of "));
  const std::string lead = "To repeat it: ";
  const ending again = here.expect(5, lines_of(message.substr(message.find(lead) + lead.size())).at(0));
  CHECK_THAT(message, mentions(again.errors));
}

TEST_CASE("retries repeat a failed pull's seed, and never a valid low score") {
  const desk here;
  here.script("shaky", "echo $2 >>calls$1; [ $1 = a ] || [ $(wc -l <callsb) -gt 2 ] && echo 0");
  const std::string line = two_commands + "--jobs 1 --command './shaky {arm} {seed}' --retries ";
  const auto result = here.result(line + "2");
  const words calls = here.lines("callsb");
  CHECK(words(calls.begin(), calls.begin() + 3) == words(3, calls[0]));
  CHECK(arm_named(result, "b")["pulls"] == calls.size() - 2);
  CHECK(arm_named(result, "b")["failures"] == 0);
  CHECK(arm_named(result, "a")["pulls"] == here.lines("callsa").size());
  CHECK_THAT(here.failure("rm calls*; " + line + "1"), mentions("failed 2 times"));
}

TEST_CASE("under drift, equal programs are shuffled, get equal shares and have no certified winner") {
  const desk here;
  here.write("clock", "1000\n");
  here.script("slowing", "read now <clock; echo $((now + 1)) >clock; echo $1 >>calls; echo $now");
  const auto result =
      here.result("topcut run --top 1 --goal minimize --confidence 0.95 --budget 300 --seed 1 "
                  "--rewards normal --arms '[a, b]' --jobs 1 --command './slowing {arm}'",
                  3);
  CHECK(result["arms"][0]["pulls"] == result["arms"][1]["pulls"]);
  const words calls = here.lines("calls");
  std::map<std::string, std::size_t> orders;
  for (std::size_t i = 0; i + 1 < calls.size(); i += 2)
    ++orders[calls[i] + calls[i + 1]];
  CHECK(orders.size() == 2);
  CHECK(orders["ab"] > calls.size() / 6);
  CHECK(orders["ba"] > calls.size() / 6);
}

TEST_CASE("a timing has unmeasured warm-ups, one slot and ratios to the best") {
  const std::string clock = GENERATE("wall_time", "cpu_time");
  const desk here;
  here.script("work", "echo $1 >>calls");
  const std::string line = two_commands + "--command './work {arm}' --warmup 3 --value " + clock;
  CHECK(here.result(line + " --dry-run")["slots"] == 1);
  const auto result = here.result(line);
  CHECK(result["pulls"] == here.lines("calls").size() - 2 * 3);
  const double best = result["arms"][0]["mean"];
  for (const auto& arm : result["arms"])
    CHECK(arm["ratio"].get<double>() == Approx(arm["mean"].get<double>() / best));
}

TEST_CASE("`average: geometric` compares geometric means, and says so") {
  const desk here;
  // a is 1 or 100, so it has the lower geometric mean and the higher arithmetic one.
  here.script("spread", "if [ $1 = a ]; then echo $(($2 % 2 * 99 + 1)); else echo $(($2 % 2 + 40)); fi");
  const std::string line = "topcut run --top 1 --goal minimize --confidence 0.9 --tolerance 2% --seed 1 "
                           "--average geometric --rewards normal --arms '[a, b]' --store run.db --command ";
  const auto result = here.result(line + "'./spread {arm} {seed}'");
  CHECK(result["answer"] == words{"a"});
  CHECK(result["guarantee"]["relative"] == true);
  CHECK_THAT(here.type("topcut show run.db").out, mentions("geometric"));
  CHECK_THAT(here.failure("rm run.db; " + line + "'sh -c \"echo 0\" {arm}'"), mentions("values above 0"));
}

TEST_CASE("odd names stay text in the command, the spreadsheet and the page") {
  const desk here;
  const words names{"a; touch x", "$(id)", "=1+1", "<b>"};
  here.write("arms.csv", "arm\n\"a; touch x\"\n$(id)\n=1+1\n<b>\n");
  here.script("note", R"(printf '%s\n' "$1" >>seen; echo 1)");
  const std::string line = "topcut run --top 1 --goal maximize --budget 4 --arms arms.csv ";
  here.expect(0, line + "--command './note {arm}' --csv out.csv --html out.html");
  CHECK(distinct(here.lines("seen")) == distinct(names));
  CHECK_THAT(here.read("out.csv"), mentions(",'=1+1,"));
  CHECK_THAT(here.read("out.html"), mentions("&lt;b&gt;") && !mentions("<td><b>"));
  CHECK_THAT(here.refusal(line + "--command 'sh -c \"./note {arm}\"'"), mentions("Pass it as an argument"));
  CHECK(!here.has("x"));
}

TEST_CASE("no arm sees a seed twice, and any number of slots uses the same seeds") {
  const desk here;
  here.script("coin", "echo $1 $2 >>calls; " + percent_coin);
  std::set<std::set<std::string>> seeds;
  std::set<std::string> results;
  for (const std::string slots : {"1", "4", "8", "16"}) {
    const auto result =
        here.result("rm -f calls; topcut run --top 1 --goal maximize --budget 90 --seed 5 "
                    "--agents 16 --arms '[30, 50, 70]' --command './coin {arm} {seed}' --jobs " +
                    slots);
    CHECK(result["pulls"] == here.lines("calls").size());
    CHECK(result["pulls"] == distinct(here.lines("calls")).size());
    seeds.insert(distinct(here.lines("calls")));
    results.insert(result.dump());
  }
  CHECK(seeds.size() == 1);
  CHECK(results.size() == 1);
}

TEST_CASE("the pulls of two arms are spread over sixteen slots") {
  const desk here;
  here.script("meet", "echo $1 >>calls; while [ ! -e go ]; do sleep 0.1; done; echo 1");
  process run = here.start("topcut run --top 1 --goal maximize --budget 64 --rounds 1 --arms '[a, b]' "
                           "--jobs 16 --command './meet {arm} {seed}'");
  CHECK(eventually([&] { return here.lines("calls").size() == 16; }));
  here.write("go", "");
  CHECK(run.wait().code == 0);
}

TEST_CASE("a command whose value never varies draws a warning") {
  CHECK_THAT(desk()
                 .expect(0, "topcut run --top 1 --goal maximize --budget 12 --arms '[1, 2]' "
                            "--command 'echo {arm}'")
                 .errors,
             mentions("never varies"));
}

TEST_CASE("a command has empty input, and starts in its scenario's folder") {
  const desk here;
  here.write("lab/weight", "3\n");
  here.write("lab/run.yaml", "{top: 1, goal: maximize, budget: 2, arms: [a, b], "
                             "pull: {command: [sh, -c, 'cat weight -', '{arm}']}}");
  CHECK(here.result("echo 9 | topcut run lab/run.yaml")["arms"][0]["mean"] == 3);
}

} // namespace topcut::testing
