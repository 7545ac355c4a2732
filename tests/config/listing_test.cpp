#include "tests/config/loading.hpp"

#include <topcut/limits.hpp>

#include <filesystem>

using namespace topcut;
using namespace topcut::testing;

namespace {

roster roster_of(const std::string& arms, const std::string& csv = "") {
  return *loaded("arms: " + arms, csv).arms.roster;
}

} // namespace

TEST_CASE("arms: names and fields stay text as written") {
  CHECK(roster_of("[007, no, 1.10, null, ~, 名]").names == texts{"007", "no", "1.10", "null", "~", "名"});
  const roster maps = roster_of("[{arm: 007, x: 1.10, y: no}, {y: NULL, x: , arm: b}]");
  CHECK(maps.names == texts{"007", "b"});
  CHECK(maps.fields == texts{"x", "y"});
  CHECK(maps.cells == texts{"1.10", "no", "", "NULL"});
  const roster table = roster_of("t.csv", "x;Arm;y\n1,10;007;no\n;b;NULL\n");
  CHECK(table.names == maps.names);
  CHECK(table.fields == maps.fields);
  CHECK(table.cells == maps.cells);
}

TEST_CASE("arms: without a column of names, rows are numbered or take their row names") {
  CHECK(roster_of("t.csv", "x,y\n5,6\n7,8\n").names == texts{"1", "2"});
  CHECK(roster_of("[{x: 5}, {x: 7}]").names == texts{"1", "2"});
  CHECK(roster_of("t.csv", ",x\np,6\nq,8\n").names == texts{"p", "q"});
  CHECK(roster_of("t.csv", ",arm,x\n0,p,6\n1,q,8\n").fields == texts{"x"});
}

TEST_CASE("arms: a grid gives every combination a name of its own") {
  const roster grid = roster_of("{grid: {level: [1, 5], codec: [gzip, xz]}}");
  CHECK(grid.names == texts{"1-gzip", "1-xz", "5-gzip", "5-xz"});
  CHECK(grid.cell(2, *grid.field("level")) == "5");
  CHECK(roster_of("{grid: {p: [a, a-b], q: [b-c, c]}}").names.front() == "p=a,q=b-c");
  CHECK(roster_of("{grid: {flag: ['', -O2]}}").names == texts{"flag=", "flag=-O2"});
}

TEST_CASE("arms: a command's output is their table") {
  CHECK(roster_of(R"({command: [printf, "arm,x\na,1\nb,2\n"]})").cells == texts{"1", "2"});
  CHECK_THROWS_WITH(roster_of("{command: 'false'}"), mentions("s.yaml:1: "));
}

TEST_CASE("arms: faults are refused with their places") {
  CHECK_THROWS_WITH(roster_of("t.csv", "arm\na\nb\na\n"),
                    mentions("t.csv:4: The arm \"a\" is given twice") && mentions("t.csv:2"));
  CHECK_THROWS_WITH(roster_of("\n- a\n- a"), mentions("s.yaml:3: ") && mentions("s.yaml:2"));
  CHECK_THROWS_WITH(roster_of("t.csv", "arm,x\n,1\n"), mentions("t.csv:2: `arm` is blank"));
  CHECK_THROWS_WITH(roster_of("t.csv", "a,0.5\nb,0.7\n"), mentions("no header"));
  CHECK_THROWS_WITH(roster_of("t.csv", "arm,n,N\na,1,2\n"), mentions("letter case"));
  CHECK_THROWS_WITH(roster_of("[a, '']"), mentions("name is empty"));
  CHECK_THROWS_WITH(roster_of("[]"), mentions("no arms"));
  CHECK_THROWS_WITH(roster_of("[{x: 1, y: 2}, {x: 1}]"), mentions("has no `y`"));
  CHECK_THROWS_WITH(roster_of("[a, {x: 1}]"), mentions("all as names"));
  CHECK_THROWS_WITH(roster_of("{grid: {x: [1, 1]}}"), mentions("listed twice"));
  CHECK_THROWS_WITH(
      roster_of("{grid: {a: &v [0, 1, 2, 3, 4, 5, 6, 7, 8, 9], b: *v, c: *v, d: *v, e: *v, f: *v, g: *v}}"),
      mentions("10000000 arms"));
  CHECK_THROWS_WITH(loaded("arms: t.csv\npull: bernoulli", "arm,mean\na,0.5\nb,\n"),
                    mentions("t.csv:3: `mean` of the arm \"b\" is blank"));
  CHECK_THROWS_WITH(loaded("arms: t.csv\npull: normal", "arm,mean\na,5\n"), mentions("field `sd`"));
}

TEST_CASE("arms: a file past the limit is refused unread") {
  const scratch folder;
  std::filesystem::resize_file(folder.write("t.csv", ""), limits::csv_bytes + 1);
  CHECK_THROWS_WITH(load_scenario("", {{"arms", folder.path("t.csv")}}), mentions("larger than the limit"));
}

TEST_CASE("items: a table, a list or a count") {
  CHECK(loaded("items: t.csv", "item,text\nq1,Why?\n").arms.items->cells == texts{"Why?"});
  CHECK(loaded("items: [q1, q2]").arms.items->names == texts{"q1", "q2"});
  CHECK(loaded("", "", {{"items", "3"}}).arms.items->names == texts{"0", "1", "2"});
  CHECK_THROWS_WITH(loaded("items: 1e12"), mentions("limit"));
}

TEST_CASE("arms: a field in YAML keeps its type, and its text") {
  const auto json_of_row = [](const roster& rows) {
    texts cells;
    for (std::size_t field = 0; field < rows.fields.size(); ++field)
      cells.push_back(rows.cell_json(0, field));
    return cells;
  };
  const roster maps = roster_of(
      R"([{a: "3.10", b: 3.10, c: false, d: 'true', e: no, f: null, g: [64, "32", {k: ~}], h: True}])");
  CHECK(json_of_row(maps) == texts{R"("3.10")", "3.10", "false", R"("true")", R"("no")", "null",
                                   R"([64,"32",{"k":null}])", "true"});
  CHECK(maps.cells.back() == "True");
  CHECK(json_of_row(roster_of("{grid: {v: ['3.10', 4], layers: [[64, 32], [8]]}}")) ==
        texts{R"("3.10")", "[64,32]"});
}

TEST_CASE("arms: `columns` names and drops columns, and the reading is stated") {
  const auto read =
      loaded("arms: t.csv\ncolumns: {arm: Model, ignore: notes}", "model\tlayers\tnotes\na\t64,32\tx\n");
  CHECK(read.arms.roster->names == texts{"a"});
  CHECK(read.arms.roster->fields == texts{"model", "layers"});
  CHECK_THAT(read.tables_read.at(0),
             mentions("Read 1 row of") &&
                 mentions("arm names from `model`; fields from `layers`. Left out: `notes`.") &&
                 mentions("64,32 is passed on as 64,32"));
  CHECK_THROWS_WITH(loaded("arms: t.csv\ncolumns: {arm: modle}", "model,x\na,1\n"),
                    mentions("s.yaml:2: `arm` is \"modle\". No table has such a column"));
  CHECK_THROWS_WITH(roster_of("t.csv", "arm,x\na,1\nTotal,1\n"), mentions("t.csv:3: `arm` is \"Total\""));
}
