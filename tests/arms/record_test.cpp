// Records from commands, servers and functions, and the retries that all three share.

#include "arms/record.hpp"
#include "arms/sampler.hpp"
#include "arms/server_format.hpp"
#include "arms/value_reader.hpp"
#include "tests/cli/desk.hpp"
#include "tests/support/property.hpp"

#include <topcut/limits.hpp>
#include <topcut/run.hpp>

#include <cmath>
#include <map>

namespace topcut::testing {
namespace {

struct sampled {
  std::vector<double> values{};
  pull_details details{};
};

/// One pull of each arm, in one request.
sampled sample_each_arm(const source& values, std::size_t count) {
  const arms candidates{.roster = numbered(count), .source = values};
  std::vector<pull> pulls(count);
  for (std::size_t arm = 0; arm < count; ++arm)
    pulls[arm] = {.arm = arm, .seed = arm};
  sampled got{std::vector<double>(count, std::nan(""))};
  const auto from = make_sampler(candidates, {});
  from->sample(pulls, got.values, 1);
  got.details = from->take_details();
  return got;
}

} // namespace

TEST_CASE("a command's last line may be a record, also as Python writes it") {
  const value_reader read = make_value_reader({});
  const record given =
      read("thinking\n"
           R"({"value": true, "cost": 0.5, "x": NaN, "y": [-Infinity, 1e999], "say": "NaN \ud83d"})")
          .given;
  CHECK(given.value == 1);
  CHECK(given.cost == 0.5);
  CHECK(given.extras == "{\"say\":\"NaN \xef\xbf\xbd\",\"x\":null,\"y\":[null,null]}");
  CHECK(read("{\"value\": 2, \"raw\": \"\xff\\ud83d\\ude00\"}").given.extras ==
        "{\"raw\":\"\xef\xbf\xbd\xf0\x9f\x98\x80\"}");
  CHECK(read("1e-400").given.value == 0);
  CHECK(make_value_reader({.value = value_form::json, .pattern = "/cost"})(R"({"cost": 1, "x": NaN})")
            .given.value == 1);
}

TEST_CASE("a record without a finite value is a failed pull that keeps its cost") {
  const std::string value =
      GENERATE("", R"("value": null,)", R"("value": NaN,)", R"("value": "1",)", R"("value": 1e999,)");
  const output_reading reading = make_value_reader({})('{' + value + R"("cost": 2})");
  CHECK(std::isnan(reading.given.value));
  CHECK(reading.given.cost == 2);
  CHECK_THAT(reading.complaint, mentions("no finite number as its \"value\""));
}

TEST_CASE("any text in an extra comes through a reply unchanged, beside plain numbers") {
  holds(200, [] {
    const auto text =
        *rc::gen::container<std::string>(rc::gen::elementOf(std::string("\"\\,[]{}:\n NaNud8")));
    const nlohmann::json extras{{text + '.', text}, {"list", {1, {{"a", text}}}}};
    nlohmann::json whole = extras;
    whole["value"] = 2;
    whole["cost"] = 3;
    std::vector<double> values(3);
    pull_details details;
    RC_ASSERT(read_reply(nlohmann::json{1, whole, false}.dump(), {values, &details}));
    RC_ASSERT((values == std::vector<double>{1, 2, 0}));
    RC_ASSERT((details.extras == words{"", extras.dump(), ""}));
    RC_ASSERT(std::isnan(details.costs.at(0)) && details.costs.at(1) == 3);
  });
}

TEST_CASE("a record that cannot be kept stops the run, and is never scored as a failure") {
  const auto [members, reason] = GENERATE(table<std::string, std::string>(
      {{R"("cost": -1)", "`cost` is \"-1\""},
       {R"("cost": "$1")", "`cost` is \"$1\""},
       {R"("deep": )" + std::string(200, '[') + std::string(200, ']'), "100 levels"},
       {R"("text": ")" + std::string(limits::record_bytes, 'x') + '"', "limit is 1 MiB"}}));
  const std::string form = GENERATE("--command 'sh -c \"cat record\" {arm}'", "--server ./serve");
  const desk here;
  here.write("record", R"({"value": 1, )" + members + '}');
  here.script("serve", "while read request; do echo \"[$(cat record)]\"; done");
  CHECK_THAT(
      here.failure("topcut run --top 1 --goal maximize --budget 2 --arms '[a, b]' --on-failure 0 " + form),
      mentions("The pull of arm") && mentions(reason));
}

TEST_CASE("the costs of a command's tries add up, and its last extras are kept") {
  const desk here;
  here.script("ask", R"(if [ -e tried ]; then echo '{"value": 1, "cost": 2, "try": 2}'
    else touch tried; echo '{"value": 5, "cost": 0.5, "try": 1}'; exit 1; fi)");
  const sampled got =
      sample_each_arm(program_source{.words = {"./ask"}, .folder = here.path(), .retries = 1}, 2);
  CHECK(got.values == std::vector<double>{1, 1});
  CHECK(got.details.costs == std::vector<double>{2.5, 2});
  CHECK(got.details.extras == words(2, R"({"try":2})"));
}

TEST_CASE("a function gives records singly or in a batch, and a plain one gives no details") {
  const auto score = [](const pull& which) {
    return record{.value = 1, .cost = static_cast<double>(which.arm)}
        .with("tokens", 812)
        .with("answer", "a \"b\"");
  };
  const pull_function batched = [&](std::span<const pull> pulls, pull_results results) {
    for (std::size_t i = 0; i < pulls.size(); ++i)
      results.set(i, score(pulls[i]));
  };
  for (const pull_function& function : {each_pull(score), batched}) {
    const sampled got = sample_each_arm(function_source{function}, 2);
    CHECK(got.details.costs == std::vector<double>{0, 1});
    CHECK(got.details.extras == words(2, R"({"answer":"a \"b\"","tokens":812})"));
  }
  const sampled plain = sample_each_arm(function_source{each_pull([](pull /*which*/) { return true; })}, 2);
  CHECK((plain.details.costs.empty() && plain.details.extras.empty()));
  const auto no_object = [](pull /*which*/) { return record{.value = 1, .extras = "[1]"}; };
  CHECK_THROWS_AS(sample_each_arm(function_source{each_pull(no_object), 1, 0}, 1), bad_record);
}

TEST_CASE("a function is retried only for the pulls that failed") {
  const bool throws = GENERATE(false, true);
  std::map<std::size_t, int> calls;
  const auto shaky = [&](const pull& which) {
    if (++calls[which.arm] > 2 || which.arm != 1)
      return 1.0;
    return throws ? throw std::domain_error("busy") : std::nan("");
  };
  CHECK(sample_each_arm(function_source{each_pull(shaky), 2}, 3).values == std::vector<double>(3, 1));
  CHECK(calls == std::map<std::size_t, int>{{0, 1}, {1, 3}, {2, 1}});
}

TEST_CASE("a function that keeps failing gives its own exception, or is scored with on_failure") {
  const auto crashing =
      each_pull([](const pull& which) { return which.arm == 0 ? throw std::domain_error("bad") : 1.0; });
  CHECK_THROWS_AS(sample_each_arm(function_source{crashing, 1}, 2), std::domain_error);
  const result scored = run(arms{.roster = numbered(2), .source = function_source{crashing, 0, -1}},
                            {.top = 1, .budget = 20, .seed = 1});
  CHECK(scored.answer == std::vector<std::size_t>{1});
  CHECK(scored.arms.back().failures == scored.arms.back().pulls);
}

TEST_CASE("a request carries each cell with its type") {
  using enum cell_type;
  const arms candidates{.roster = std::make_shared<const roster>(
                            roster{.names = {"7"},
                                   .fields = {"a", "b", "c", "d", "e", "f", "g"},
                                   .cells = {"3.10", "3.10", "False", "false", R"({"k":[1]})", "", " 1"},
                                   .types = {text, untyped, json, untyped, json, json, untyped}})};
  CHECK(request_writer(candidates).write_one({.seed = 5}) ==
        R"({"arm":"7","a":"3.10","b":3.10,"c":false,"d":"false","e":{"k":[1]},"f":null,"g":" 1","seed":5})"
        "\n");
}

} // namespace topcut::testing
