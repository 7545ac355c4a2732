#include "config/yaml.hpp"
#include "stats/stream.hpp"
#include "tests/config/loading.hpp"
#include "tests/support/property.hpp"

#include <topcut/limits.hpp>

#include <fmt/core.h>

#include <filesystem>

using namespace topcut;
using namespace topcut::testing;

namespace {

program_source program_of(const scenario& read) {
  return std::get<program_source>(read.arms.source);
}

program_source flagged_program(const std::string& command) {
  return program_of(load_scenario("", {{"arms", "[a]"}, {"command", command}}));
}

} // namespace

TEST_CASE("scenario: every option is read") {
  const options asked =
      loaded("\xEF\xBB\xBF---\r\ntop: 10\r\ngoal: minimize\r\nconfidence: 99.9%\r\ntolerance: 2%\r\n"
             "budget: 2.5e6\r\nrounds: 8\r\nagents: 16\r\nseed: 18446744073709551615\r\n"
             "protocol: {name: collab, beta: 1e-1}\r\nrewards: {min: -1, max: 5}\r\n"
             "paired: false\r\nbest_effort: true\r\n")
          .options;
  CHECK(asked.top == 10U);
  CHECK(asked.goal == goal::minimize);
  CHECK(asked.confidence == 0.999);
  CHECK(asked.tolerance == 0.02);
  CHECK(asked.relative_tolerance);
  CHECK(asked.budget == 2'500'000U);
  CHECK(asked.rounds == 8U);
  CHECK(asked.agents == 16U);
  CHECK(asked.seed == UINT64_MAX);
  CHECK(asked.protocol.name == "collab");
  CHECK(asked.protocol.settings.at("beta") == "1e-1");
  CHECK(asked.rewards->min == -1);
  CHECK(asked.rewards->max == 5);
  CHECK(asked.paired == false);
  CHECK(asked.best_effort);
  CHECK_FALSE(loaded("tolerance: 0.02").options.relative_tolerance);
}

TEST_CASE("scenario: a fault is refused with its line") {
  const auto [yaml, message] = GENERATE(table<std::string, std::string>(
      {{"top: 1\nconfidense: 0.9", "s.yaml:2: There is no key `confidense`. Did you mean `confidence`?"},
       {"pull:\n  comand: x", "s.yaml:2: There is no key `comand` under `pull`. Did you mean `command`?"},
       {"timeout: 3", "s.yaml:1: `timeout` belongs under `pull`"},
       {"top: 1\n\ntop: 2", "s.yaml:3: `top` is given twice, first on line 1"},
       {"top: 1\n---\ntop: 2", "s.yaml:2: A second YAML document"},
       {"top: 1\nbudget:\nnull_x: 1", "There is no key `null_x`"},
       {"top: 1\nbudget:\nseed: 1", "s.yaml:2: `budget` is empty"},
       {"top: 1.5", "`top` is \"1.5\". Give a whole number"},
       {"top: -1", "`top` is \"-1\""},
       {"budget: 20.000", "`budget` is \"20.000\""},
       {"seed: 18446744073709551616", "below 2^64"},
       {"paired: maybe", "true or false"},
       {"rewards: {min: 0}", "needs `max`"},
       {"top: [1", "not valid YAML"},
       {"arms: [a]\npull:\n  command: 'x\ntop: 1\n", "s.yaml:3: A quote"},
       {"- top", "a key on each line"},
       {"top: 1\n# caf\xE9", "s.yaml:2: This is not UTF-8"},
       {"top: 1\narms: [a]\npull: manual", "s.yaml:1: `top` needs a `goal`"},
       {"pull: manual", "no `arms`"},
       {"arms: missing.csv", "s.yaml:1: `arms` is \"missing.csv\". There is no such file"},
       {"arms: [a]\npull: {command: x, server: y}", "`server` does not go with `command`"},
       {"arms: [a]\npull: {server: x, value: wall_time}", "`value` does not go with `server`"},
       {"arms: [a]\npull: {command: x, timeout: 5 weeks}", "a duration such as"},
       {"time: 60s",
        "counts the pulls of each agent, so it is a whole number. For elapsed time, write `deadline: 60s`"},
       {"cost: 5", "There is no key `cost`. The keys are: top, "},
       {"pull: {command: x, cleanup: y}", "under `pull`. The keys are: "},
       {"arms: [{<<: 1}]", "merges a map"},
       {R"(arms: ["a\0"])", "gives a NUL"},
       {R"(arms: ["\ud83d"])", "not valid YAML"},
       {"arms: [a]\npull: {command: [x, {arm}]}", "in quotes"},
       {"study: {sweep: {round: [1]}}", "Did you mean `rounds`?"},
       {"study: {sweep: {rounds: 1}}", "takes a list"}}));
  CHECK_THROWS_WITH(loaded(yaml), mentions(message));
}

TEST_CASE("scenario: limits in cost and time, and files to reuse, are read") {
  const auto read =
      loaded("max_cost: 2.5\ndeadline: 1.5m\nreuse: [t.csv, s.yaml]\nclaim: population\naverage: geometric");
  CHECK(read.options.max_cost == 2.5);
  CHECK(read.options.deadline_seconds == 90.0);
  CHECK(read.options.claim == claim::population);
  CHECK(read.options.average == average::geometric);
  REQUIRE(read.options.reuse.size() == 2);
  CHECK(read.options.reuse[1] == read.file);
  CHECK(parse_duration("2h") == 7200);
  CHECK(parse_duration("90") == 90);
  CHECK_THROWS_WITH(parse_duration("5ms"), mentions("no duration"));
}

TEST_CASE("scenario: a key that is null is absent") {
  const auto read =
      loaded("top: null\narms: [a]\npull: {command: x, server: ~, retries: null}\nstudy: {trials: null}");
  CHECK_FALSE(read.options.top);
  CHECK(program_of(read).retries == 0);
  CHECK(read.study.trials == 1000);
}

TEST_CASE("scenario: YAML's escapes and JSON's surrogate pairs are read, within double quotes only") {
  CHECK(loaded(R"(arms: ["10\_kg", "é\N", "\ud83d\uDE00!", '\ud83d\ude00', a\ud83d\ude00])")
            .arms.roster->names ==
        texts{"10\u00a0kg", "é\xc2\x85", "😀!", R"(\ud83d\ude00)", R"(a\ud83d\ude00)"});
}

TEST_CASE("scenario: a merge key adds the keys that a map lacks") {
  const auto read =
      loaded("arms:\n- &a {arm: a, x: 1, y: 2}\n- &b {<<: *a, arm: b, y: 3}\n- {arm: c, <<: [*b, *a]}");
  CHECK(read.arms.roster->names == texts{"a", "b", "c"});
  CHECK(read.arms.roster->cells == texts{"1", "2", "1", "3", "1", "3"});
}

TEST_CASE("scenario: YAML past a limit is refused") {
  CHECK_THROWS_WITH(loaded(std::string(limits::yaml_bytes + 1, '\n')), mentions("larger than the limit"));
  CHECK_THROWS_WITH(loaded("arms: " + std::string(40, '[') + std::string(40, ']')),
                    mentions("nested deeper"));
  CHECK_THROWS_WITH(loaded("arms: &a [*a]"), mentions("alias is within"));
  std::string doubling = "a0: &a0 x\n";
  for (int level = 1; level < 30; ++level)
    doubling += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", level, level - 1);
  CHECK_THROWS_WITH(loaded(doubling), mentions("aliases expanded"));
  CHECK_THROWS_WITH(
      loaded("study: {sweep: {top: &v [1, 2, 3, 4, 5, 6, 7], seed: *v, budget: *v, rounds: *v, agents: *v}}"),
      mentions("10000 combinations"));
}

TEST_CASE("scenario: a program's keys are read, and it starts in the file's folder") {
  const scratch folder;
  const auto program = program_of(load_scenario(folder.write(
      "s.yaml", "arms: [a]\npull: {command: [./run, a b, 007], value: {regex: 'x (\\S+)'}, timeout: 1.5,\n"
                "  retries: 2, on_failure: -1, warmup: 0, setup: 'make {arm}', prepare: [sync], "
                "ok_exit_codes: [10, 20], stdin: json}")));
  CHECK(program.words == texts{"./run", "a b", "007"});
  CHECK(program.folder == std::filesystem::canonical(folder.path()).string());
  CHECK(program.value == value_form::regex);
  CHECK(program.pattern == "x (\\S+)");
  CHECK(program.timeout_seconds == 1.5);
  CHECK(program.retries == 2);
  CHECK(program.on_failure == -1.0);
  CHECK(program.warmup == 0);
  CHECK(program.setup == texts{"make", "{arm}"});
  CHECK(program.prepare == texts{"sync"});
  CHECK(program.ok_exit_codes == std::vector{10, 20});
  CHECK(program.json_input);
  CHECK(program_of(loaded("arms: [a]", "", {{"command", "x"}, {"ok-exit-codes", "0,1"}})).ok_exit_codes ==
        std::vector{0, 1});
  CHECK(program_of(loaded("arms: [a]\npull: {server: x}")).server);
  CHECK(std::get<manual_source>(loaded("arms: [a]\npull: {manual: totals}").arms.source).totals);
  CHECK(flagged_program("x").folder == std::filesystem::current_path().string());
}

TEST_CASE("scenario: a command is split as a shell would, and shell operators are refused") {
  CHECK(flagged_program(R"({arm}  'a | b'c "d \" \x" e\ f '' $HOME *)").words ==
        texts{"{arm}", "a | bc", R"(d " \x)", "e f", "", "$HOME", "*"});
  CHECK(flagged_program("a \\\n b\n").words == texts{"a", "b"});
  for (const char* command : {"a | b", "a >b", "a && b", "a; b", "a $(b)", "a\nb"})
    CHECK_THROWS_WITH(flagged_program(command), mentions("--command: ") && mentions("sh -c"));
  CHECK_THROWS_WITH(flagged_program("a 'b"), mentions("never closed"));
  CHECK_THROWS_WITH(flagged_program(" "), mentions("Give a program"));
}

TEST_CASE("scenario: flags override the file and replace their rivals") {
  const std::string yaml = "top: 1\ngoal: maximize\nbudget: 9\nrounds: 2\nprotocol: collab\narms: [a, b]\n"
                           "pull: {command: x, value: wall_time, timeout: 3}";
  const auto read = loaded(yaml, "",
                           {{"select", "2"},
                            {"time", "5"},
                            {"rounds", "null"},
                            {"server", "y: z"},
                            {"on_failure", "0"},
                            {"protocol.beta", "2"}});
  CHECK_FALSE((read.options.top || read.options.budget || read.options.rounds));
  CHECK(read.options.select == 2U);
  CHECK(read.options.time == 5U);
  CHECK(read.options.protocol.name == "collab");
  CHECK(read.options.protocol.settings.at("beta") == "2");
  CHECK(program_of(read).words == texts{"y:", "z"});
  CHECK(program_of(read).timeout_seconds == 3.0);
  CHECK(program_of(read).value == value_form::last_line);
  CHECK(read.places.at("on_failure") == "--on-failure");

  const auto both = loaded(yaml, "", {{"top", "1"}, {"select", "2"}}).options;
  CHECK((both.top && both.select));
  CHECK_THROWS_WITH(loaded(yaml, "", {{"command", "x"}, {"pull", "manual"}}), mentions("does not apply"));
  CHECK_THROWS_WITH(loaded(yaml, "", {{"arms", "t.csv"}}), mentions("--arms: ") && mentions("no such file"));
}

TEST_CASE("scenario: an error gets the place of its key") {
  const auto read = loaded("\ntop: 12", "", {{"budget", "3"}});
  CHECK(read.locate(error("top", "Too many.")).what() == read.file + ":2: Too many.");
  CHECK(read.locate(error("budget", "Too few.")).what() == std::string("--budget: Too few."));
  CHECK(read.locate(error("seed", "Odd.")).what() == std::string("Odd."));
}

TEST_CASE("scenario: a study's cells are the scenario with some keys set") {
  const std::string yaml =
      "top: 1\ntime: 5\narms: {family: two_level}\npull: bernoulli\nstudy:\n  trials: 1e2\n"
      "  success: 90%\n  sweep:\n    arms.count: [2, 3]\n    arms.gap: [0.1, 0.25]\n"
      "    budget: [1e4]\n    protocol:\n      - name: collab\n        beta: 2\n";
  auto base = loaded(yaml);
  CHECK(base.study.trials == 100);
  CHECK(base.study.success == 0.9);
  REQUIRE(base.study.sweep.size() == 4);
  CHECK(base.study.sweep[3].second == texts{"{name: collab, beta: 2}"});
  base.options.jobs = 3;
  key_values last;
  for (const auto& [key, values] : base.study.sweep)
    last.emplace_back(key, values.back());
  const auto cell = vary(vary(base, last), {{"seed", "7"}});
  CHECK(std::get<bernoulli_source>(cell.arms.source).means == doubles{0.6, 0.35, 0.35});
  CHECK(cell.options.budget == 10'000U);
  CHECK_FALSE(cell.options.time);
  CHECK(cell.options.protocol.name == "collab");
  CHECK(cell.options.jobs == 3U);
  CHECK(cell.places.at("budget") == base.file + ":11");
  CHECK(loaded(yaml, "", {{"budget", "5"}}).study.sweep.size() == 3);
}

TEST_CASE("scenario: a source from the caller outlasts vary") {
  auto base = loaded("top: 1\narms: [a, b]");
  base.arms.source = bernoulli_source{{0.1, 0.2}};
  CHECK(std::holds_alternative<bernoulli_source>(vary(base, {{"top", "2"}}).arms.source));
}

TEST_CASE("scenario: any text comes back from the YAML of a swept value") {
  holds(300, [](std::uint64_t seed) {
    stream random(seed);
    const texts pieces{"a",  " ",  ":", ",",    "#", "{", "]", "'", "\"",
                       "\\", "\n", "é", "null", "~", "-", "*", "?", "%"};
    setting value;
    for (auto left = random.below(5); left > 0; --left)
      value.text += pieces[random.below(pieces.size())];
    const setting back = parse_yaml(to_yaml(value), {});
    RC_ASSERT(back.is_text() && !back.null);
    RC_ASSERT(back.text == value.text);
  });
}

TEST_CASE("scenario: damaged YAML gives a scenario or an error with a place") {
  const scratch folder;
  folder.write("t.csv", "arm,item,value\na,q,1\nb,q,0\n");
  // No sample has a slash or `arms.command`, so that none reads outside the folder or starts a program.
  const texts samples{
      "top: 1\ngoal: minimize\narms: [a, b]\nitems:\n  - {item: q, x: ~}\npull: {replay: t.csv}\n",
      "select: 2\narms: {family: hard, count: 41, base_size: 9, sd: {min: 0, max: 1}}\npull: normal\n",
      "arms:\n  grid: {a: &v [1, 2], b: *v}\npull:\n  server: \"x 'y z'\"\nstudy: {sweep: {top: *v}}\n"};
  holds(1500, [&](std::uint64_t seed) {
    stream random(seed);
    std::string text = samples[random.below(samples.size())];
    const std::string_view letters = "{}[]:,-&*!|>'\"%#?\n\t 0a\xFF";
    for (auto left = 1 + random.below(3); left > 0; --left)
      text.replace(random.below(text.size()), random.below(3), random.below(2),
                   letters[random.below(letters.size())]);
    const std::string file = folder.write("s.yaml", text);
    try {
      RC_ASSERT(load_scenario(file).file == file);
    } catch (const error& failure) {
      RC_ASSERT(std::string(failure.what()).starts_with(folder.path()));
    }
  });
}
