#include "config/read_table.hpp"
#include "tests/config/loading.hpp"

#include <cmath>

using namespace topcut;
using namespace topcut::testing;

TEST_CASE("replay: equal values are counted together, and listed arms choose") {
  const std::string csv = "arm,value,count\nb,1,2\na,0.5,1\nb,0,4\nb,1,3\na,9,0\nc,2,1\n";
  const auto whole = loaded("pull: {replay: t.csv}", csv).arms;
  CHECK(whole.roster->names == texts{"b", "a", "c"});
  CHECK(std::get<replay_source>(whole.source).values == std::vector<doubles>{{0, 1}, {0.5}, {2}});
  CHECK(std::get<replay_source>(whole.source).counts[0] == std::vector<pull_count>{4, 5});
  const auto some = loaded("arms: [{arm: c, x: 1}, {arm: a, x: 2}]\npull: {replay: t.csv}", csv).arms;
  CHECK(some.roster->cells == texts{"1", "2"});
  CHECK(std::get<replay_source>(some.source).values == std::vector<doubles>{{2}, {0.5}});
  CHECK_THROWS_WITH(loaded("arms: [d]\npull: {replay: t.csv}", csv),
                    mentions("s.yaml:1: The arm \"d\" is not in"));
}

TEST_CASE("replay: long and wide tables of items agree") {
  const auto [yaml, csv] = GENERATE(table<std::string, std::string>(
      {{"pull: {replay: t.csv}", "arm,item,value,note\na,1,1,x\nb,2,4,y\na,2,2,z\n"},
       {"pull: {replay: t.csv, layout: wide}", "a,item,b\n1,1,\n2,2,4\n"},
       {"pull: {replay: t.csv, layout: wide}", ",a,b\n1,1,NA\n2,2,4\n"},
       {"correlated: 2\npull: {replay: t.csv}", "a,b\n1,\n2,4\n"},
       {"arms: [a, b]\nitems: [1, 2]\npull: {replay: t.csv, layout: wide}",
        "item,day,b,a\n2,x,4,2\n3,y,0,0\n1,z,,1\n"}}));
  const auto read = loaded(yaml, csv).arms;
  const auto& columns = std::get<table_source>(read.source).columns;
  CHECK(read.roster->names == texts{"a", "b"});
  CHECK(read.items->names == texts{"1", "2"});
  CHECK(columns[0] == doubles{1, 2});
  CHECK(std::isnan(columns[1][0]));
  CHECK(columns[1][1] == 4);
}

TEST_CASE("replay: a wide table's labels and summaries never pass for arms") {
  const std::string wide = "pull: {replay: t.csv, layout: wide}";
  const auto arms_in = [&](const std::string& csv) { return loaded(wide, csv).arms.roster->names; };
  CHECK(arms_in("ID,a,b\n1,0,1\n2,1,1\n7,1,0\n") == texts{"a", "b"});
  CHECK(arms_in("Date;a;task_id;b\n01.02.2020;0,5;x;1\n01.02.2020;1;y;1\n") == texts{"a", "b"});
  CHECK(arms_in("a,Remarks\n1,\n0,checked\n") == texts{"a"});
  CHECK(arms_in("time,a\n0.1,5\n0.25,4\n0.3,5\n") == texts{"a"});
  CHECK(arms_in("index,a\n0.3,5\n-0.1,4\n0.2,5\n") == texts{"index", "a"});

  const std::string shifts = "day,night\n0,1\n1,1\n1,0\n";
  CHECK_THROWS_WITH(arms_in(shifts),
                    mentions("t.csv:1: ") && mentions("label the rows") && mentions("`arms`"));
  CHECK(loaded("arms: [day, night]\n" + wide, shifts).arms.size() == 2);
  CHECK_THROWS_WITH(arms_in("a,b,Total\n1,2,3\n"), mentions("Total") && mentions("sum up"));
  CHECK_THROWS_WITH(arms_in("item,a,b\nq,1,2\nAverage,1,2\n"), mentions("t.csv:3: ") && mentions("sum up"));
  CHECK_THROWS_WITH(arms_in("1.5,2\n2.5,1\n"), mentions("no header"));
  std::string numbered_rows = "Nr,a\n";
  for (int row = 0; row < 8; ++row)
    numbered_rows += std::to_string(row) + ",1\n";
  CHECK_THROWS_WITH(arms_in(numbered_rows), mentions("number the rows"));
}

TEST_CASE("replay: a column is doubtful by its shape, and `columns` settles it") {
  const std::string wide = "pull: {replay: t.csv, layout: wide}\n";
  const std::string csv =
      GENERATE("X,a,b\n1,0.8,0.5\n2,0.7,0.6\n3,0.9,0.4\n", "a,b,X\n24,21,5000\n25,22,1000\n",
               "X,a,b\n0.1,1,0\n0.3,0,1\n0.4,1,1\n0.6,0,0\n0.7,1,0\n", "a,b,X\n1,2,3\n9,5,14\n2,2,4\n");
  CAPTURE(csv);
  CHECK_THROWS_WITH(loaded(wide, csv),
                    mentions("`columns: {ignore: [X]}`") && mentions("`columns: {keep: [X]}`"));
  CHECK(loaded(wide + "columns: {ignore: [X]}", csv).arms.roster->names == texts{"a", "b"});
  CHECK(loaded(wide + "columns: {keep: [X]}", csv).arms.size() == 3);
}

TEST_CASE("replay: arms that merely differ are not doubtful") {
  const std::string csv =
      GENERATE("a,b,c\n1,4,7\n2,5,8\n3,6,9\n", "a,b,c\n0.91,0.5,0.1\n0.9,0.52,0.12\n0.93,0.4,0.1\n",
               "a,b,c\n1,0,1\n0,1,1\n1,0,1\n", "a,b,c\n1,0.5,0.2\n1,0.4,0.3\n1,0.6,0.1\n");
  CAPTURE(csv);
  CHECK(loaded("pull: {replay: t.csv, layout: wide}", csv).arms.size() == 3);
}

TEST_CASE("replay: a first column of text names the rows, and a hole has its line") {
  const auto read = loaded("pull: {replay: t.csv, layout: wide}", "Topic,a,b,why\nx,1,2,p\n\ny,,3,q\n");
  CHECK(read.arms.items->names == texts{"x", "y"});
  CHECK_THAT(read.places.at("hole"), mentions("t.csv:4"));
  CHECK_THAT(read.tables_read.at(0), mentions("arms from `a`, `b`; items from `Topic`. Left out: `why`."));
}

TEST_CASE("replay: a table has its own column names, truth values and repeats") {
  const std::string csv = "model,task,ok\na,q,True\na,q,false\nb,q,TRUE\n";
  CHECK_THROWS_WITH(loaded("pull: {replay: t.csv}", csv),
                    mentions("`columns: {arm: model, item: task, value: ok}`"));
  const auto read = loaded("pull: {replay: t.csv}\ncolumns: {arm: model, item: task, value: ok}", csv);
  CHECK(std::get<table_source>(read.arms.source).columns == std::vector<doubles>{{0.5}, {1}});
  CHECK_THAT(read.tables_read.at(0), mentions("Read 3 rows") && mentions("averaged (1 repeat)"));
  const auto counted =
      loaded("pull: {replay: t.csv}\ncolumns: {count: n}", "arm,item,value,n\na,q,0,3\na,q,1,1\n");
  CHECK(std::get<table_source>(counted.arms.source).columns == std::vector<doubles>{{0.25}});
}

TEST_CASE("replay: one arm is never split, and summaries of runs are no arms") {
  const std::string replay = "pull: {replay: t.csv}\n";
  CHECK(loaded(replay, "arm,value\nCaf\u00e9,1\nCafe\u0301,2\n").arms.size() == 1);
  CHECK_THROWS_WITH(loaded(replay, "arm,value\nNorth,1\nnorth,9\n"),
                    mentions("`columns: {keep: [North, north]}`"));
  CHECK_THROWS_WITH(loaded(replay, "arm,value\nNorth,1\nNorth.,9\n"), mentions("full stop"));
  CHECK(loaded(replay + "columns: {keep: [North, north]}", "arm,value\nNorth,1\nnorth,9\n").arms.size() == 2);
  const std::string runs =
      "arm,value\nsort,5\nsort,7\nsort_mean,6\nsort_cv,0.2\nheap,8\nheap,9\nheap_mean,8.5\nheap_cv,0.1\n";
  CHECK_THROWS_WITH(loaded(replay, runs), mentions(R"(`columns: {ignore: ["*_mean", "*_cv"]}`)"));
  const auto read = loaded(replay + R"(columns: {ignore: ["*_mean", "*_cv"]})", runs);
  CHECK(read.arms.roster->names == texts{"sort", "heap"});
  CHECK_THAT(read.tables_read.at(0), mentions("Read 4 of the 8 rows"));
  CHECK_THROWS_WITH(loaded(replay, "arm,value\na_mean,6\na_median,6\na_stddev,1\na_cv,0.2\n"),
                    mentions("\"*_cv\""));
  CHECK(loaded(replay, "arm,value\npool_mean,6\npool_max,7\npool,1\npool,2\n").arms.size() == 3);
}

TEST_CASE("analysis: each row of a table is kept once, without its holes") {
  const scratch folder;
  const auto table = load_table(folder.write("t.csv", "m,item,value\na,p,1\na,p,3\nb,p,\nb,q,2\n"),
                                {{"top", "1"}, {"goal", "minimize"}, {"columns", "{arm: m}"}});
  CHECK(table.scenario.options.goal == goal::minimize);
  CHECK(table.scenario.arms.items->names == texts{"p", "q"});
  REQUIRE(table.values.size() == 3);
  CHECK((table.values[1].arm == 0 && table.values[1].item == 0 && table.values[1].value == 3));
  CHECK((table.values[2].arm == 1 && table.values[2].item == 1 && table.values[2].line == 5));
  CHECK_THAT(table.scenario.tables_read.at(0), mentions("Missing: 1 value."));
  CHECK(load_table(folder.write("w.csv", "a,b\n1,\n4,3\n"), {{"layout", "wide"}}).values.size() == 3);
  CHECK_FALSE(load_table(folder.write("l.csv", "arm,value\na,1\nb,NA\n"), {}).scenario.arms.items);
}

TEST_CASE("replay: faults are refused with their places") {
  const std::string replay = "pull: {replay: t.csv}";
  const std::string wide = "pull: {replay: t.csv, layout: wide}";
  CHECK_THROWS_WITH(loaded(replay, "arm,value\na,\n"), mentions("t.csv:2: `value` is blank"));
  CHECK_THROWS_WITH(loaded(replay, "arm,value,count\na,1,9e15\nb,1,9e15\n"), mentions("t.csv:3: `count`"));
  CHECK_THROWS_WITH(loaded(replay, "arm,value,Freq\na,1,9\n"),
                    mentions("Freq") && mentions("`columns: {count: Freq}`"));
  CHECK_THROWS_WITH(loaded(replay, "a,b\n1,2\n"), mentions("layout: wide"));
  CHECK_THROWS_WITH(loaded("items: 2\n" + replay, "arm,value\na,1\n"), mentions("column `item`"));
  CHECK_THROWS_WITH(loaded(wide, "a,b\n1,12 ms\n"), mentions("t.csv:2: `b`") && mentions("plain number"));
  std::string diagonal = "arm,item,value\n";
  for (int row = 0; row < 6000; ++row)
    diagonal += std::to_string(row) + ',' + std::to_string(row) + ",1\n";
  CHECK_THROWS_WITH(loaded(replay, diagonal), mentions("more cells than the limit"));
}

TEST_CASE("correlation: a matrix is read with or without row names") {
  const std::string yaml = "pull: {correlation: t.csv}";
  for (const char* csv : {"a,b\n1,0.5\n0.5,1\n", ",a,b\na,1,0.5\nb,0.5,1\n", "arm;a;b\na;1;0,5\nb;0,5;1\n"}) {
    const auto read = loaded(yaml, csv).arms;
    CHECK(read.roster->names == texts{"a", "b"});
    CHECK(std::get<correlation_source>(read.source).matrix == doubles{1, 0.5, 0.5, 1});
  }
  const auto some = loaded("arms: [c, a]\n" + yaml, "a,b,c\n1,0.1,0.2\n0.1,1,0.3\n0.2,0.3,1\n").arms;
  CHECK(std::get<correlation_source>(some.source).matrix == doubles{1, 0.2, 0.2, 1});
  CHECK_THROWS_WITH(loaded(yaml, "a,b\n1,0.5\n"), mentions("2 columns of numbers and 1 rows"));
  CHECK_THROWS_WITH(loaded(yaml, "a,b\n1,\n0.5,1\n"), mentions("t.csv:2: `b` is blank"));
  CHECK_THROWS_WITH(loaded(yaml, ",a,b\nb,0.5,1\na,1,0.5\n"), mentions("order of the header"));
}
