#include "config/keys.hpp"
#include "store/stored_json.hpp"
#include "tests/config/loading.hpp"

#include <cmath>

using namespace topcut;
using namespace topcut::testing;

TEST_CASE("keys: one check refuses what is out of range, from YAML or from C++") {
  const auto [yaml, message] = GENERATE(table<std::string, std::string>(
      {{"top: 0", "`top` is 0. Choose a number from 1 to 2000000."},
       {"confidence: 95", "`confidence` is 95. Choose a number of at least 0.7 and below 1, such as 0.95."},
       {"budget: 9007199254740993", "from 1 to 9007199254740992"},
       {"max_cost: 0", "`max_cost` is 0. Choose a number above 0"},
       {"deadline: -1m", "`deadline` is -60"},
       {"time: 9e15\nagents: 2", "from 1 to 4503599627370496"},
       {"time: 60", "`deadline`"},
       {"pull: {command: x, timeout: 1e9}",
        "`timeout` is 1000000000. Choose a number above 0 and up to 100000000."},
       {"pull: {command: x, ok_exit_codes: [0, 256]}", "`ok_exit_codes` is 256"}}));
  const scenario read = loaded("arms: [a]\n" + yaml);
  CHECK_THROWS_WITH(check_keys(read.options, read.arms.source), mentions(message));
  CHECK_THROWS_WITH(check_keys({.tolerance = std::nan("")}, {}), mentions("`tolerance` is nan"));
  CHECK_THROWS_WITH(check_keys({.trials = 0}), mentions("`trials` is 0"));
}

TEST_CASE("keys: options and programs come back from a run file's JSON") {
  const scenario read =
      loaded("select: 2\ngoal: minimize\ntolerance: 2%\ndeadline: 2h\nclaim: items\narms: [a]\n"
             "pull: {command: x y, value: {json: /a}, timeout: 3, setup: z, stdin: json}");
  options options;
  from_stored_json(to_stored_json(read.options), options);
  CHECK(to_stored_json(options) == to_stored_json(read.options));
  CHECK(options.deadline_seconds == 7200.0);
  CHECK(options.relative_tolerance);
  CHECK(options.average == average::arithmetic);
  source values;
  from_stored_json(to_stored_json(read.arms.source), values);
  CHECK(to_stored_json(values) == to_stored_json(read.arms.source));
  CHECK(std::get<program_source>(values).pattern == "/a");
  CHECK(std::get<program_source>(values).json_input);
}

TEST_CASE("keys: a relative tolerance in format 1 means the geometric mean") {
  options options;
  from_stored_json(R"({"top": 1, "goal": "minimize", "tolerance": 0.02, "relative_tolerance": true})",
                   options);
  CHECK(options.average == average::geometric);
  CHECK(options.goal == goal::minimize);
}
