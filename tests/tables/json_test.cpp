#include "stats/stream.hpp"
#include "tests/cli/desk.hpp"
#include "tests/config/loading.hpp"
#include "tests/support/property.hpp"
#include "text/unicode.hpp"

#include <topcut/limits.hpp>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

using namespace topcut;
using namespace topcut::testing;

namespace {

scenario json_loaded(const std::string& key, const std::string& text, const std::string& name = "t.json") {
  const scratch folder;
  return load_scenario("", {{key, folder.write(name, text)}});
}

/// Any characters but NUL, and often those that mean something to a reader or a shell.
std::string arbitrary_text(stream& random) {
  const texts pieces{" ", "\t", "\r",     "\n",     "\r\n",    "\"",   "'",   ",", ";",
                     "|", "#",  "=",      "-",      "\\",      "{",    "}",   "$", "1",
                     ".", "0",  "\u00a0", "\ufeff", "e\u0301", "true", "item"};
  std::string text;
  for (auto left = random.below(6); left > 0; --left)
    text += random.below(4) > 0
                ? pieces[random.below(pieces.size())]
                : as_utf8(static_cast<char32_t>(1 + random.below(random.below(2) == 0 ? 0xff : 0x10fffe)));
  return text;
}

std::string in_csv_quotes(const std::string& text) {
  std::string quoted = "\"";
  for (const char letter : text)
    quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

} // namespace

TEST_CASE("json: lines and arrays are read alike, and values keep their types") {
  const std::string first = R"({"item": 7, "v": 3.10, "s": "3.10", "b": false, "n": {"k": [1, "a b"]}})";
  const std::string second = R"({"s": " x\n", "item": "q", "v": null, "more": 1})";
  const auto [text, name] =
      GENERATE_COPY(table<std::string, std::string>({{first + "\r\n\r\n" + second, "t.jsonl"},
                                                     {"[\n" + first + ",\n" + second + "]\n", "t.json"},
                                                     {"\xEF\xBB\xBF" + first + '\n' + second, "piped"}}));
  const roster items = *json_loaded("items", text, name).arms.items;
  CHECK(items.names == texts{"7", "q"});
  CHECK(items.fields == texts{"v", "s", "b", "n", "more"});
  texts cells;
  for (std::size_t cell = 0; cell < 10; ++cell)
    cells.push_back(items.cell_json(cell / 5, cell % 5));
  CHECK(cells == texts{"3.10", R"("3.10")", "false", R"({"k": [1, "a b"]})", "null", "null", R"(" x\n")",
                       "null", "null", "1"});
}

TEST_CASE("json: rows without names are numbered, and a nested value is put on one line") {
  const roster arms = *json_loaded("arms", "[{\"x\": [\n   1,\n   2]}, {}]").arms.roster;
  CHECK(arms.names == texts{"1", "2"});
  CHECK(arms.cells == texts{"[1,2]", ""});
}

TEST_CASE("json: recorded values are read") {
  const auto read = json_loaded("replay", R"([{"arm": "a", "value": true}, {"value": 0.5, "arm": "b"}])");
  CHECK(std::get<replay_source>(read.arms.source).values == std::vector<doubles>{{1}, {0.5}});
}

TEST_CASE("json: a fault is refused with its line") {
  const auto [text, message] = GENERATE(table<std::string, std::string>(
      {{"{\"a\": 1}\r\n{\"a\": NaN}\r\n", "t.json:2: This is not valid JSON"},
       {"[{\"a\": 1},\n\n{\"a\": 2}", "t.json:3: This is not valid JSON"},
       {"{\"a\": 1}\n{\"a\": 1, \"a\": 2}", "t.json:2: The key \"a\" is given twice"},
       {"{\"arm\": \"a\"}\n\n{\"arm\": \"a\"}", "t.json:3: The arm \"a\" is given twice"},
       {"{\"arm\": \"a\"}\n{\"x\": 1}", "t.json:2: `arm` is blank"},
       {R"(["a", "b"])", "is no object"},
       {R"([[{"a": 1}]])", "is no object"},
       {"[]", "no JSON objects"},
       {R"({"results": [{"a": 1}]})", "This JSON is one object"},
       {R"({"a": "\u0000"})", "holds a NUL"},
       {"{\"a\": " + std::string(limits::json_depth, '['), "nested deeper than the limit"},
       {R"({"a": ")" + std::string(limits::line_bytes + 1, 'x') + "\"}", "longer than the limit"}}));
  CHECK_THROWS_WITH(json_loaded("arms", text), mentions(message));
}

TEST_CASE("json: objects with ever new keys are refused before they fill the memory") {
  std::string text;
  for (int row = 0; row < 6000; ++row)
    text += fmt::format("{{\"k{}\": 1}}\n", row);
  CHECK_THROWS_WITH(json_loaded("items", text), mentions("past the limit"));
}

TEST_CASE("tables: arbitrary text reaches a command and a server unchanged, from CSV and from JSON Lines") {
  holds(3, [](std::uint64_t seed) {
    stream random(seed);
    const desk here;
    const std::string separator(1, std::string_view(",;\t|")[random.below(4)]);
    std::string csv = "item" + separator + "text\r\n";
    std::string lines;
    texts prompts(25);
    for (std::size_t item = 0; item < prompts.size(); ++item) {
      prompts[item] = arbitrary_text(random);
      csv += fmt::format("q{}{}{}\r\n", item, separator, in_csv_quotes(prompts[item]));
      lines += nlohmann::json{{"item", fmt::format("q{}", item)}, {"text", prompts[item]}}.dump(
                   -1, ' ', item % 2 == 0) +
               '\n';
    }
    here.write("items.csv", csv);
    here.write("items.jsonl", lines);
    here.script("keep", R"(printf %s "$3" >"$1.$2"; echo 1)");
    here.write("keep.py", R"(import json, sys
for line in sys.stdin:
    pulls = json.loads(line)
    for pull in pulls:
        open(pull["arm"] + "." + pull["item"], "wb").write(pull["text"].encode())
    print([1] * len(pulls), flush=True)
)");
    const std::string run =
        "topcut run --no-store --top 1 --goal maximize --budget 50 --rounds 1 --protocol uniform ";
    here.expect(0, run + "--arms '[csv, x]' --items items.csv --command './keep {arm} {item} {text}'");
    here.expect(0, run + "--arms '[lines, x]' --items items.jsonl --command './keep {arm} {item} {text}'");
    here.expect(0, run + "--arms '[served, x]' --items items.jsonl --server 'python3 keep.py'");
    for (std::size_t item = 0; item < prompts.size(); ++item)
      for (const char* arm : {"csv", "lines", "served"})
        RC_ASSERT(here.read(fmt::format("{}.q{}", arm, item)) == prompts[item]);
  });
}

TEST_CASE("tables: arbitrary text in quotes is read unchanged, in any dialect") {
  holds(500, [](std::uint64_t seed) {
    stream random(seed);
    const char separator = std::string_view(",;\t|")[random.below(4)];
    texts prompts(1 + random.below(4));
    std::ranges::generate(prompts, [&] { return arbitrary_text(random); });
    std::string csv = fmt::format("item{}text\n", separator);
    for (std::size_t item = 0; item < prompts.size(); ++item)
      csv += fmt::format("q{}{}{}\n", item, separator, in_csv_quotes(prompts[item]));
    RC_LOG(csv);
    RC_ASSERT(loaded("items: t.csv", csv).arms.items->cells == prompts);
  });
}
