#include "tests/support/catch.hpp"
#include "tests/support/play.hpp"
#include "tests/support/samples.hpp"

#include <nlohmann/json.hpp>

#include <cmath>
#include <random>

namespace topcut::testing {
namespace {

template <class Subject>
nlohmann::json reparsed(const Subject& subject) {
  return nlohmann::json::parse(as_json(subject));
}

} // namespace

TEST_CASE("report: JSON has a run's fields, and null for what is unknown") {
  auto result = sample_result(2, 1);
  result.arms = {{0, 0.5, 0.25, 0.75, 8, 1, verdict::in}, {.arm = 1, .high = INFINITY}};
  result.history.pop_back();
  result.notes = {"A note."};
  CHECK(reparsed(result) == nlohmann::json::parse(R"({
    "simulated": false, "chance": null, "reused": 0, "cost": null,
    "task": "top", "goal": "maximize", "protocol": "race", "status": "certified", "answer": ["a0"],
    "guarantee": {"confidence": 0.95, "tolerance": 0.02, "assumes": "independent pulls in [0, 1]"},
    "pulls": 8000, "time": 750, "rounds": 2, "agents": 16, "seed": 1, "seconds": 0.04, "utilization": 0.5,
    "notes": ["A note."], "interval_confidence": 0.95,
    "arms": [{"name": "a0", "mean": 0.5, "low": 0.25, "high": 0.75, "pulls": 8, "failures": 1, "verdict": "in",
              "estimate": 0.5, "chance": null, "cost": null, "extras": {}, "fields": {}},
             {"name": "a1", "mean": null, "low": null, "high": null, "pulls": 0, "failures": 0, "verdict": "open",
              "estimate": null, "chance": null, "cost": null, "extras": {}, "fields": {}}],
    "history": [{"round": 1, "pulls": 400, "open": 2, "messages": 32, "leaders": []}]})"));
  result.guarantee.reset();
  CHECK(reparsed(result).at("guarantee").is_null());
}

TEST_CASE("report: JSON adds the fields of timings, items and correlated arms") {
  auto timing = sample_timing();
  timing.items = 8200;
  timing.complexity = complexity{.truncated = 25};
  const auto timed = reparsed(timing);
  CHECK(timed.at("guarantee").at("relative") == true);
  CHECK(timed.at("geometric") == true);
  CHECK(timed.at("arms").at(1).at("ratio") == 4);
  CHECK(timed.at("grid_share") == 1.0 / 3);
  CHECK(timed.at("complexity").dump() == R"({"truncated":25})");

  const auto correlated = reparsed(sample_correlated());
  CHECK(correlated.at("correlation") == 0.8);
  CHECK(correlated.at("search_exact") == true);
  CHECK(correlated.at("pairs").at(0).dump() == R"({"correlation":0.9,"first":"a0","second":"a1"})");
  CHECK(correlated.at("pairs").size() == 3);
  CHECK(correlated.at("runner_up").dump() == R"(["a0","a2","a3"])");
  CHECK(correlated.at("arms").at(3).at("estimate") == 0.1);
}

TEST_CASE("report: JSON has chances, the claim, costs, extras and typed fields") {
  roster arms{{"a", "b", "c", "d"}, {"x"}, {"007", "1.5", "1.5", "[true,\"\xc2\x9b\"]"}};
  arms.types = {cell_type::untyped, cell_type::untyped, cell_type::text, cell_type::json};
  const std::string text = as_json(renamed(sample_best_guess(), arms));
  CHECK(for_terminal(text) == text);
  const auto json = nlohmann::json::parse(text);
  CHECK(json.at("chance") == 0.724);
  CHECK(json.at("claim") == "population");
  CHECK(json.at("cost") == 12.5);
  CHECK(json.at("reused") == 400);
  CHECK(json.at("history").at(0).at("leaders").dump() == R"(["b"])");
  const auto& first = json.at("arms").at(0);
  CHECK(first.at("mean") == 0.65);
  CHECK(first.at("estimate") == 0.9);
  CHECK(first.at("cost") == 0.002);
  CHECK(first.at("extras").at("=tokens") == 812);
  auto fields = nlohmann::json::array();
  for (const auto& arm : json.at("arms"))
    fields.push_back(arm.at("fields").at("x"));
  CHECK(fields == nlohmann::json::parse(R"(["007", 1.5, "1.5", [true, "\u009b"]])"));
}

TEST_CASE("report: JSON is valid and free of control characters whatever bytes the names hold") {
  std::mt19937 random(1);
  roster names{{"\"\\\n\x1b\x7f\xc2\x9b", "日本語"}};
  while (names.size() < 2000) {
    std::string& name = names.names.emplace_back();
    while (random() % 8 != 0)
      name += static_cast<char>(random());
  }
  const std::string text = as_json(renamed(sample_result(names.size(), 2), names));
  const auto json = nlohmann::json::parse(text);
  CHECK(json.at("arms").size() == names.size());
  CHECK(json.at("answer") == nlohmann::json::array({names.names[0], names.names[1]}));
  CHECK(for_terminal(text) == text);
}

TEST_CASE("report: JSON gives a played run's numbers back exactly, and the same twice") {
  const auto run = [] {
    return play(coins(evenly(30, 0.8, 0.2)), {.top = 3, .budget = 9000, .seed = ~0ULL});
  };
  const result result = run();
  const auto json = reparsed(result);
  CHECK(json.at("seed").get<std::uint64_t>() == ~0ULL);
  for (std::size_t row = 0; row < result.arms.size(); ++row)
    CHECK(json.at("arms").at(row).at("low") == result.arms[row].low.value());
  CHECK(as_json(run()) == as_json(result));
}

TEST_CASE("report: a study's JSON types its settings and keeps refused cells") {
  auto study = sample_budget_study();
  study.cells[0].settings = {{"budget", "1e4"},     {"paired", "true"}, {"tolerance", "2%"},
                             {"confidence", ".95"}, {"goal", "nan"},    {"seed", "18446744073709551615"}};
  const auto cells = reparsed(study).at("cells");
  CHECK(cells.at(0) == nlohmann::json::parse(R"({
    "settings": {"budget": 10000, "paired": true, "tolerance": "2%", "confidence": 0.95, "goal": "nan",
                 "seed": 18446744073709551615},
    "protocol": "focus", "agents": 16, "budget": 1000, "trials": 1000, "errors": 300, "error_rate": 0.3,
    "error_interval": [0.2717, 0.3295], "certified": 0, "mean_pulls": 1000, "mean_time": 62.5,
    "mean_rounds": 4.5, "max_rounds": 5})"));
  CHECK(cells.at(3).at("refused") == *study.cells[3].refused);
  CHECK(cells.at(3).at("error_rate").is_null());
  CHECK(reparsed(sample_speedup_study()).at("cells").at(2).at("paper_speedup") == 4);
}

TEST_CASE("report: the catalogue's JSON lists every protocol") {
  const catalogue protocols;
  const auto entries = reparsed(protocols).at("protocols");
  REQUIRE(entries.size() == protocols.entries().size());
  for (const auto& entry : entries) {
    const protocol_info* listed = protocols.find(entry.at("name").get<std::string>());
    REQUIRE(listed != nullptr);
    CHECK(entry.at("guarantee") == listed->guarantee);
    CHECK(entry.at("options").size() == listed->options.size());
  }
}

} // namespace topcut::testing
