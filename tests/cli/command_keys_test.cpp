// The keys beside a command, and what is said when one cannot run.

#include "tests/cli/desk.hpp"

#include <unistd.h>

namespace topcut::testing {
namespace {

const std::string keyed_run = "topcut run --top 1 --goal minimize --seed 1 --arms '[1, 2]' ";

} // namespace

TEST_CASE("setup runs once for each arm, before any slot pulls it, and may build the program") {
  const std::string form = GENERATE("--command './built{arm} {seed}'", "--server ./serve");
  const desk here;
  here.script("build",
              "echo $1 >>builds; sleep 0.1; printf '#!/bin/sh\\necho %s\\n' $1 >built$1; chmod +x built$1");
  here.server("serve", "return float(os.popen('./built' + pull['arm']).read())");
  CHECK(here.result(keyed_run + "--budget 16 --jobs 4 --setup './build {arm}' " + form)["answer"] ==
        words{"1"});
  CHECK(here.lines("builds").size() == 2);
}

TEST_CASE("a worker runs setup once for its slots, and sends back records") {
  const desk here;
  here.script("build", "echo $1 >>builds");
  here.script("work", R"(echo "{\"value\": $1, \"cost\": 2, \"note\": \"=1+1\"}")");
  const auto result =
      here.result("env SLOTS=3 \"$examples/local_cluster.sh\" 1 --top 1 --goal minimize --arms '[1, 2]' "
                  "--budget 12 --store run.db --setup './build {arm}' --command './work {arm}'");
  CHECK(here.lines("builds").size() == 2);
  CHECK(result["cost"] == 2 * result["pulls"].get<int>());
  CHECK_THAT(here.expect(0, "topcut show run.db --pulls").out, mentions(",'=1+1"));
}

TEST_CASE("prepare runs before every pull, retry and warm-up, and is not timed") {
  const desk here;
  here.script("before", "echo prepare $1 >>calls; sleep 0.3");
  here.script("work", "echo work $1 >>calls; [ $(wc -l <calls) != 4 ]");
  const auto result = here.result(keyed_run + "--budget 2 --retries 1 --value cpu_time --timeout 30 "
                                              "--prepare './before {arm}' --command './work {arm}'");
  const words calls = here.lines("calls");
  REQUIRE(calls.size() == 2 * (2 + 2 + 1));
  for (std::size_t i = 0; i < calls.size(); i += 2)
    CHECK(calls[i] + ',' + calls[i + 1] ==
          std::string("prepare ") + calls[i].back() + ",work " + calls[i].back());
  CHECK(result["pulls"] == 2);
}

TEST_CASE("the time of setup and prepare is not the pull's") {
  const desk here;
  here.script("burn", "exec python3 -c 'import time\nwhile time.process_time() < 0.2: pass'");
  const auto result = here.result(keyed_run + "--budget 2 --warmup 0 --value cpu_time --setup ./burn "
                                              "--prepare ./burn --command 'true {arm}'");
  CHECK(result["arms"][1]["mean"] < 0.2);
}

TEST_CASE("a server is asked for one pull after each prepare") {
  const desk here;
  here.script("before", "echo $1 >seed");
  here.server("serve", "assert int(open('seed').read()) == pull['seed']; return 1");
  CHECK(here.result(keyed_run +
                    "--budget 40 --agents 1 --jobs 1 --prepare './before {seed}' --server ./serve")["pulls"] >
        20);
}

TEST_CASE("a setup or a prepare that fails is named, and fails its arm's pull") {
  const std::string key = GENERATE("setup", "prepare");
  const desk here;
  here.script("step", "[ $1 = 2 ] || { echo no such flag; exit 3; }");
  const std::string line =
      keyed_run + "--budget 4 --jobs 1 --command 'echo {arm}' --" + key + " './step {arm}'";
  CHECK_THAT(here.failure(line), mentions("its `" + key + "` exited with status 3") &&
                                     mentions("no such flag") && mentions("./step 1 && echo 1") &&
                                     !mentions("ok_exit_codes"));
  CHECK(here.result(line + " --on-failure 9")["answer"] == words{"2"});
}

TEST_CASE("keys that cannot work are refused before any pull") {
  const desk here;
  const std::string line = keyed_run + "--budget 4 ";
  CHECK_THAT(here.refusal(line + "--command 'echo {arm}' --setup 'echo {seed}'"), mentions("use `prepare`"));
  CHECK_THAT(here.refusal(line + "--command 'echo {arm}' --setup ./absent"), mentions("`./absent`"));
  CHECK_THAT(here.refusal(line + "--command 'absent {arm}' --setup true"), mentions("not on PATH"));
  CHECK_THAT(here.refusal(line + "--command 'echo 1' --setup 'echo {arm}'"), mentions("same for every arm"));
  CHECK_THAT(here.refusal(line + "--server cat --stdin json"), mentions("`stdin`"));
  CHECK_THAT(here.refusal(line + "--server cat --ok-exit-codes '[1]'"), mentions("`ok_exit_codes`"));
}

TEST_CASE("ok_exit_codes are the only codes of success, and no message advises a key that is set") {
  const desk here;
  here.script("solve", "echo $1; exit ${1}0");
  const std::string line = keyed_run + "--budget 4 --command './solve {arm}' ";
  CHECK_THAT(here.failure(line), mentions("`ok_exit_codes`") && mentions("`retries` or `on_failure`"));
  CHECK(here.result(line + "--ok-exit-codes '[10, 20]'")["answer"] == words{"1"});
  CHECK_THAT(here.failure(line + "--ok-exit-codes '[10]' --retries 1"),
             mentions("status 20") && mentions("`on_failure`") && !mentions("`ok_exit_codes`") &&
                 !mentions("`retries`"));
  CHECK_THAT(here.failure(keyed_run + "--budget 4 --command 'echo {arm}' --ok-exit-codes '[10]'"),
             mentions("status 0"));
}

TEST_CASE("a text that no argument can hold is refused by item and field, and fits standard input") {
  const desk here;
  here.write("items.csv", "item,doc\nshort,hello\nlong," + std::string(150'000, 'x') + '\n');
  const std::string line = keyed_run + "--budget 4 --protocol uniform --items items.csv ";
  for (const std::string flag : {"", " --dry-run", " --on-failure 0"})
    CHECK_THAT(here.refusal(line + "--command 'echo {arm} {doc}'" + flag),
               mentions("`doc` of the item \"long\"") && mentions("128 KiB") && mentions("`stdin: json`"));
  CHECK_THAT(here.refusal(line + "--stdin json --command 'echo {doc}'"), !mentions("`stdin"));
  here.write("measure", "#!/usr/bin/env python3\nimport json, sys\npull = json.load(sys.stdin)\n"
                        "print(len(pull['doc']) * int(pull['arm']))\n");
  CHECK(here.result(line + "--stdin json --command ./measure")["arms"][0]["mean"] == 150'005 / 2.0);
  CHECK(here.result(line + "--stdin json --command 'echo 3'")["arms"][0]["mean"] == 3);
}

TEST_CASE("the longest argument that is accepted can be passed") {
  const desk here;
  const std::string line = keyed_run + "--budget 2 --items items.csv --command 'sh -c \"echo 1\" {arm}{doc}'";
  const auto most = static_cast<std::size_t>(32 * sysconf(_SC_PAGESIZE)) - 2;
  here.write("items.csv", "item,doc\nlong," + std::string(most, 'x') + '\n');
  here.expect(0, line);
  here.write("items.csv", "item,doc\nlong," + std::string(most + 1, 'x') + '\n');
  CHECK_THAT(here.refusal(line), mentions("an argument of"));
}

TEST_CASE("each slot has its own number, as a placeholder and in the environment") {
  const std::string form = GENERATE("--command './meet {slot} {arm} {seed}'", "--server './meet {slot}'");
  const desk here;
  here.script("meet",
              "read request; echo $1 $TOPCUT_SLOT >>slots\n"
              "while [ $(wc -l <slots) -lt 3 ]; do sleep 0.02; done; [ $# = 1 ] && echo [1] || echo 1");
  here.expect(0, "TOPCUT_SLOT=9 topcut run --top 1 --goal minimize --arms '[a, b, c]' --budget 3 --jobs 3 " +
                     form);
  CHECK(distinct(here.lines("slots")) == distinct({"0 0", "1 1", "2 2"}));
}

TEST_CASE("a failure with empty standard error shows the end of standard output") {
  const desk here;
  here.script("solve", "echo no licence; exit 1");
  const std::string value = GENERATE("last_line", "wall_time");
  CHECK_THAT(here.failure(keyed_run + "--budget 4 --command './solve {arm}' --value " + value),
             mentions("standard output ended with:\nno licence"));
}

TEST_CASE("a Windows line end or a missing interpreter is named before any pull") {
  const auto [first_line, cause] = GENERATE(
      table<std::string, std::string>({{"#!/bin/sh\r", "Windows line end"},
                                       {"#!/usr/bin/env python3\r", "Windows line end"},
                                       {"#! /opt/absent/python -u", "interpreter `/opt/absent/python`"},
                                       {"#!/usr/bin/env absent-language", "interpreter `absent-language`"}}));
  const desk here;
  here.write("solve", first_line + "\necho 1\n");
  CHECK_THAT(here.refusal(keyed_run + "--budget 4 --command './solve {arm}'"), mentions(cause));
}

TEST_CASE("output that defeats a regex or a pointer is an ordinary failure") {
  const std::string value = GENERATE("{regex: '(x+x+)+y|(\\d)'}", "{json: /99999999999999999999999}");
  const desk here;
  here.script("odd", "echo >>calls; echo '[\"" + std::string(3000, 'x') + "\"]'");
  here.write("run.yaml", "{top: 1, goal: minimize, budget: 2, arms: [1, 2], "
                         "pull: {command: './odd {arm}', retries: 1, value: " +
                             value + "}}");
  CHECK_THAT(here.failure("topcut run run.yaml --jobs 1"), mentions("failed 2 times: the program printed"));
  CHECK(here.lines("calls").size() == 2);
}

TEST_CASE("a field with a space in its name is one argument without quotes") {
  const desk here;
  here.write("items.csv", "item,Right Answer\ngrass,light green\n");
  here.script("grade", "[ \"$2\" = 'is light green' ] && echo $#");
  const std::string line = keyed_run + "--budget 2 --items items.csv --command ";
  CHECK(here.result(line + "'./grade {arm} is\\ {Right Answer}'")["arms"][0]["mean"] == 2);
  CHECK_THAT(here.refusal(line + "'./grade {arm} {Right Anser}'"), mentions("{Right Anser}"));
}

TEST_CASE("fields of YAML and JSON reach a server with their types, and a command as written") {
  const desk here;
  here.write("items.jsonl", R"({"id": "007", "tags": [1, {"a": null}], "size": 1.50})"
                            "\n");
  here.script("note", "cat >>seen; echo \"$@\" >>arguments; echo 1");
  here.expect(0, "topcut run --top 1 --goal minimize --budget 2 --jobs 1 --items items.jsonl --stdin json "
                 "--arms '[{arm: a, v: \"3.10\", fast: false}, {arm: b, v: 3.10, fast: null}]' "
                 "--command './note {v} {fast} {size}'");
  CHECK_THAT(here.read("seen"), mentions(R"("v":"3.10","fast":false)") &&
                                    mentions(R"("v":3.10,"fast":null)") &&
                                    mentions(R"("tags":[1, {"a": null}],"size":1.50)"));
  CHECK_THAT(here.read("arguments"), mentions("3.10 false 1.50\n"));
}

TEST_CASE("a list without a header never loses its first item") {
  const std::string form = GENERATE("--server cat", "--stdin json --command cat");
  const std::string list = GENERATE("town-1.tsp\ntown-2.tsp\ntown-3.tsp\n", "10\n20\n30\n");
  const desk here;
  here.write("items.txt", list);
  const std::string line = keyed_run + "--budget 6 --items items.txt --dry-run " + form;
  CHECK_THAT(here.refusal(line), mentions("header"));
  here.write("items.txt", "item\n" + list);
  CHECK(here.result(line)["items"] == 3);
  here.write("items.txt", "town\n" + list);
  CHECK(here.result(line + " --columns '{item: town}'")["items"] == 3);
}

} // namespace topcut::testing
