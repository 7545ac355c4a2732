// Generates config/scenario.schema.json from the table of keys.

#include "config/keys.hpp"
#include "tests/cli/desk.hpp"
#include "tests/config/loading.hpp"

#include <nlohmann/json.hpp>

#include <fstream>

using namespace topcut;
using namespace topcut::testing;

namespace {

using schema_json = nlohmann::ordered_json;

/// The shapes that the table refers to, besides its own sections.
constexpr const char* schema_shapes = R"({
  "text": {"type": ["string", "number", "boolean", "null"]},
  "command": {"type": ["string", "array"], "items": {"$ref": "#/definitions/text"}, "minItems": 1},
  "bounds": {"type": "object", "properties": {"min": {"type": "number"}, "max": {"type": "number"}},
             "required": ["min", "max"], "additionalProperties": false},
  "value": {"anyOf": [
    {"enum": ["last_line", "wall_time", "cpu_time"]},
    {"type": "object", "properties": {"regex": {"type": "string"}, "json": {"type": "string"}},
     "minProperties": 1, "maxProperties": 1, "additionalProperties": false}]},
  "columns": {"type": "object", "propertyNames": {"enum": ["arm", "item", "value", "count", "ignore", "keep"]}},
  "arms": {"anyOf": [
    {"type": ["string", "array"], "minItems": 1},
    {"type": "object", "properties": {"grid": {"type": "object"}, "command": {"$ref": "#/definitions/command"}},
     "minProperties": 1, "maxProperties": 1, "additionalProperties": false},
    {"required": ["family"], "allOf": [{"$ref": "#/definitions/family"}]}]}
})";

schema_json schema_of_value(const value_rules& rules) {
  auto schema = schema_json::parse(rules.schema);
  if (const auto& range = rules.range) {
    schema.erase("minimum");
    schema[range->takes_least ? "minimum" : "exclusiveMinimum"] = range->least;
    schema[range->takes_most ? "maximum" : "exclusiveMaximum"] = range->most;
  }
  for (std::string choice : rules.choices) {
    schema["enum"].push_back(choice);
    if (const std::size_t underscore = choice.find('_'); underscore != std::string::npos)
      schema["enum"].push_back(choice.replace(underscore, 1, "-"));
  }
  return schema;
}

schema_json schema_of_section(key_section section) {
  schema_json schema{{"type", "object"}, {"additionalProperties", false}};
  for (const described_key& key : keys_in(section)) {
    auto& property = schema["properties"][key.name];
    property["description"] = key.summary;
    property["anyOf"].push_back(schema_of_value(key.rules));
    if (section != key_section::family)
      property["anyOf"].push_back({{"type", "null"}});
  }
  return schema;
}

std::string generated_schema() {
  schema_json schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
                     {"$comment", "Generated from config/key_table.hpp by tests/config/schema_test.cpp."},
                     {"title", "topcut scenario"}};
  schema.update(schema_of_section(key_section::top));
  auto& definitions = schema["definitions"] = schema_json::parse(schema_shapes);
  definitions["pull"] = schema_of_section(key_section::pull);
  definitions["study"] = schema_of_section(key_section::study);
  definitions["family"] = schema_of_section(key_section::family);
  return schema.dump(2) + '\n';
}

} // namespace

TEST_CASE("schema: the file is what the table of keys generates") {
  const std::string fresh = built_path("scenario.schema.json");
  std::ofstream(fresh) << generated_schema();
  INFO("To renew it: cp " << fresh << " config/");
  CHECK((read_file(source_path("config/scenario.schema.json")) == generated_schema()));
}

TEST_CASE("schema: a validator accepts documented values, and refuses those out of range") {
  const desk folder;
  folder.write("check.py", R"(
import json, sys, jsonschema
validator = jsonschema.Draft7Validator(json.load(open(sys.argv[1])))
for line in sys.argv[2:]:
    print(int(validator.is_valid(json.loads(line))), end="")
)");
  const texts good{
      R"({"top": 1, "rounds": null, "budget": "1e6", "confidence": "95%", "deadline": "10m"})",
      R"({"confidence": 0.95, "arms": {"family": "two-level", "count": 9}, "pull": "bernoulli"})",
      R"({"arms": [{"layers": [64, 32]}], "pull": {"command": ["x", 1], "timeout": null}})"};
  const texts bad{R"({"confidence": 95})",
                  R"({"confidence": "150%"})",
                  R"({"top": 0})",
                  R"({"time": "60s"})",
                  R"({"pull": {"command": "x", "timeout": 0}})",
                  R"({"tops": 1})"};
  std::string line = "/usr/bin/python3 check.py '" + source_path("config/scenario.schema.json") + "'";
  for (const texts& scenarios : {good, bad})
    for (const std::string& scenario : scenarios)
      line += " '" + scenario + "'";
  CHECK(folder.expect(0, line).out == std::string(good.size(), '1') + std::string(bad.size(), '0'));
}

TEST_CASE("schema: the manual names every key") {
  const std::string page = read_file(source_path("docs/scenario.md"));
  for (const auto section : {key_section::top, key_section::pull, key_section::study, key_section::family})
    for (const std::string& key : key_names(section)) {
      CAPTURE(key);
      CHECK(page.contains('`' + key + '`'));
    }
}
