#include "stats/stream.hpp"
#include "tables/data_table.hpp"
#include "tests/config/loading.hpp"
#include "tests/support/property.hpp"

#include <topcut/limits.hpp>

#include <algorithm>
#include <fstream>
#include <thread>

#include <sys/stat.h>

using namespace topcut;
using namespace topcut::testing;

namespace {

data_table csv_of(const std::string& text, const texts& expected = {"arm", "value"}) {
  return {text, "t.csv", expected};
}

/// The header and then each row, as fields.
std::vector<texts> fields_of(const data_table& table) {
  std::vector<texts> rows{table.header()};
  for (std::size_t row = 0; row < table.rows(); ++row) {
    rows.emplace_back();
    for (std::size_t column = 0; column < table.header().size(); ++column)
      rows.back().push_back(table.field(row, column));
  }
  return rows;
}

std::vector<texts> random_csv_rows(stream& random) {
  const texts pieces{"a", "007", "no", "é", "名", "x y", "p,q", "p;q", "p\tq", "\"", "p\nq", "p|q", "#"};
  std::vector<texts> rows{{"arm", "value", "note"}};
  for (auto left = 1 + random.below(12); left > 0; --left) {
    std::string name = "n";
    for (auto more = random.below(4); more > 0; --more)
      name += pieces[random.below(pieces.size())];
    rows.push_back({name, std::to_string(random.below(2000)) + '.' + std::to_string(random.below(100)),
                    random.below(3) == 0 ? "" : pieces[random.below(pieces.size())]});
  }
  return rows;
}

std::string saved_cell(const std::string& cell, char separator, bool quote) {
  if (!quote && cell.find_first_of(std::string("\"\n") + separator) == std::string::npos)
    return cell;
  std::string text = "\"";
  for (const char letter : cell)
    text += letter == '"' ? "\"\"" : std::string(1, letter);
  return text + '"';
}

std::string in_random_dialect(std::vector<texts> rows, stream& random) {
  const auto maybe = [&](const std::string& text) { return random.below(2) == 0 ? text : ""; };
  const char separator = std::string_view(",;\t|")[random.below(4)];
  const std::string gap(1, separator);
  const std::string end = texts{"\n", "\r\n", "\r"}[random.below(3)];
  const std::string margin = maybe(gap);
  const bool decimal_commas = separator == ';' && random.below(2) == 0;
  std::string text = maybe("\xEF\xBB\xBF");
  text += maybe("sep=" + gap + end);
  text += maybe("Trial 7, second try; draft" + end);
  for (texts& row : rows) {
    if (decimal_commas)
      std::ranges::replace(row[1], '.', ',');
    text += maybe(maybe(gap + gap) + end);
    for (std::size_t i = 0; i < row.size(); ++i) {
      text += (i == 0 ? margin : gap) + maybe(" ");
      text += saved_cell(row[i], separator, i != 1 && random.below(3) == 0);
      text += maybe(" ");
    }
    text += maybe(gap) + end;
  }
  return text;
}

} // namespace

TEST_CASE("csv: each way of saving a table gives the clean table") {
  const std::vector<texts> clean{{"arm", "value"}, {"007", "0.5"}, {"no", "-1.25"}};
  const std::string text = GENERATE(
      as<std::string>{}, "arm,value\n007,0.5\nno,-1.25",
      "\xEF\xBB\xBF"
      "arm,value\r\n007,0.5\r\nno,-1.25\r\n",
      "arm,value\r007,0.5\rno,-1.25\r", "arm;value\n007;0,5\nno;-1,25\n", "arm\tvalue\n007\t0.5\nno\t-1.25\n",
      "sep=;\narm;value\n007;0,5\nno;-1,25\n", "Results\narm,value\n007,0.5\nno,-1.25\n",
      "Results, May\nby,me,today\narm,value\n007,0.5\nno,-1.25\n",
      "# made, by, a, script\narm,value\n007,0.5\nno,-1.25\n",
      ",,,,\n,arm,,value,\n\n,007,,0.5,\n,,,,\n,no,,-1.25,\n",
      " arm , \"value\" \n007\xC2\xA0, 0.5\n \"no\" ,-1.25\n", "arm,value\n007,0.5\narm,value\nno,-1.25\n");
  CAPTURE(text);
  CHECK(fields_of(csv_of(text)) == clean);
  CHECK(csv_of(text).number(1, 1) == -1.25);
}

TEST_CASE("csv: the header is found without an expected name") {
  const std::vector<texts> clean{{"a", "b", "c"}, {"1.5", "2.5", "3"}, {"4.5", "5.5", "6"}};
  CHECK(fields_of(csv_of("a;b;c\n1,5;2,5;3\n4,5;5,5;6\n")) == clean);
  CHECK(fields_of(csv_of("Wind,,\na,b,c\n1.5,2.5,3\n4.5,5.5,6\n")) == clean);
  CHECK(fields_of(csv_of("Saved,today\n\na,b,c\n1.5,2.5,3\n4.5,5.5,6\n")) == clean);
  CHECK(fields_of(csv_of("level\n1,5\n2,5\n")) == std::vector<texts>{{"level"}, {"1.5"}, {"2.5"}});
  CHECK(fields_of(csv_of("codec\ngzip,\n,,\n")) == std::vector<texts>{{"codec"}, {"gzip"}});
}

TEST_CASE("csv: a value that is an expected name is not taken for the header") {
  CHECK(csv_of("cpu,flag\nx86,O2\narm,O2\n").header() == texts{"cpu", "flag"});
  CHECK(csv_of("cpu,flag\narm,O2\narm,O3\nx86,O2\n").rows() == 3);
  CHECK_THROWS_WITH(csv_of("cpu,flag\narm,O2\nx86,O2\n"), mentions("Either line 1 or line 2"));
  CHECK(csv_of("Designs\n\narm\na\n").header() == texts{"arm"});
}

TEST_CASE("csv: columns are found in any case, and rows know their lines") {
  const auto table = csv_of("Title\n\nArm,VALUE\n\"two\nlines\",1\n\n5\" disk,\n'=x,2e3\n");
  CHECK(table.column("value") == 1);
  CHECK_FALSE(table.find("count"));
  CHECK_THROWS_WITH(table.column("count"), mentions("t.csv:3: There is no column `count`"));
  CHECK(table.name(0, 0) == "two\nlines");
  CHECK(table.place(1) == "t.csv:7");
  CHECK(table.name(1, 0) == "5\" disk");
  CHECK_FALSE(table.number_or_blank(1, 1));
  CHECK(table.name(2, 0) == "'=x");
  CHECK(table.count(2, 1) == 2000);
}

TEST_CASE("csv: a mark before three digits is read only where the file settles it") {
  CHECK(csv_of("arm;value\na;1,250\n").number(0, 1) == 1.25);
  CHECK(csv_of("arm\tvalue\na\t1,250\nb\t0,5\n").number(0, 1) == 1.25);
  CHECK(csv_of("arm;value\na;1.250\nb;0.5\n").number(0, 1) == 1.25);
  for (const char* text :
       {"arm\tvalue\na\t1,250\n", "arm;value\na;1.250\nb;0,5\n", "arm;value\na;1,250\nb;0.5\n"})
    CHECK_THROWS_WITH(csv_of(text).number(0, 1), mentions("t.csv:2: `value`") && mentions("thousands"));
  CHECK_THROWS_WITH(csv_of("arm,value\na,1.000\n").count(0, 1), mentions("thousands"));
  CHECK(csv_of("arm;cpus\na;0,1\nb;0,1,2\n").field(0, 1) == "0,1");
  CHECK(csv_of("arm,cpus\na,\"0,1\"\n").field(0, 1) == "0,1");
}

TEST_CASE("csv: a quoted cell is kept exactly, and the guard is dropped only from topcut's files") {
  const auto table = csv_of("arm,prompt\r\n\" a \",\"  Reply:\r\n\"\r\nb,\"\xC2\xA0'=x\t\"\r\nc,'-1\r\n");
  CHECK(fields_of(table) ==
        std::vector<texts>{{"arm", "prompt"}, {" a ", "  Reply:\r\n"}, {"b", "\xC2\xA0'=x\t"}, {"c", "'-1"}});
  CHECK(csv_of("arm,value\na,\" 1.5 \"\n").number(0, 1) == 1.5);
  CHECK(csv_of("rank,arm,answer,mean\n1,'=x,true,0\n").name(0, 1) == "=x");
  CHECK(data_table("pull,arm\n1,''@x\n", "t.csv", {}, data_table::writer::topcut).name(0, 1) == "'@x");
}

TEST_CASE("csv: a field's comma becomes a point only unquoted and between semicolons") {
  CHECK(csv_of("arm\tx\na\t64,32\n").field(0, 1) == "64,32");
  CHECK(csv_of("arm\tx\na\t64,32\n").number(0, 1) == 64.32);
  CHECK(csv_of("arm;x\na;64,32\n").field(0, 1) == "64.32");
  CHECK(csv_of("arm;x\na;\"64,32\"\n").field(0, 1) == "64,32");
  CHECK_THROWS_WITH(csv_of("arm;x\na;1,5\nb;1.250,5\n").field(1, 1),
                    mentions("t.csv:3") && mentions("thousands"));
}

TEST_CASE("csv: a field with a space between its thousands does not make its column a list") {
  const auto table = csv_of("arm;x\na;1,5\nb;1\u00a0250,5\n");
  CHECK(table.field(0, 1) == "1.5");
  CHECK_THROWS_WITH(table.field(1, 1), mentions("t.csv:3") && mentions("thousands"));
}

TEST_CASE("csv: Excel's encodings are read") {
  const auto western = csv_of("arm;value\r\nCaf\xE9 \x80;1,5\r\nb;2\r\n");
  CHECK(western.name(0, 0) == "Café €");
  CHECK(western.encoding() == "windows-1252");
  std::string wide = "\xFF\xFE";
  for (const char letter : std::string("arm\tvalue\r\nCaf\xE9\t1.5\r\n"))
    wide += {letter, '\0'};
  CHECK(fields_of(csv_of(wide)) == std::vector<texts>{{"arm", "value"}, {"Café", "1.5"}});
}

TEST_CASE("csv: a preamble and comments above the header are skipped") {
  const std::vector<texts> clean{{"name", "runs", "time"}, {"a", "1", "2"}, {"b", "3", "4"}};
  for (const std::string above :
       {"Running x\nLoad: 0.5, 0.6\n", "## a, b, c\n#d e, f, g\n", "x\ny\nz\nw\nv, 1\n"})
    CHECK(fields_of(csv_of(above + "name,runs,time\na,1,2\nb,3,4\n")) == clean);
}

TEST_CASE("csv: a fault is refused with its place") {
  const auto [text, message] = GENERATE(table<std::string, std::string>(
      {{"arm,value\na,\n", "t.csv:2: `value` is blank"},
       {"arm,value\na,\"0,5\"\n", "t.csv:2: `value` is \"0,5\". Write 0.5"},
       {"arm,value\na,0,5\n", "t.csv:2: Column 3 holds \"5\""},
       {"arm,value\na,12 ms\n", "no unit"},
       {"arm,value\na,inf\n", "plain number"},
       {"arm,value\na,1e200\n", "limit"},
       {"arm,value\na,−1\n", "hyphen"},
       {"arm,value\na,1\nb,\"2\nc,3\n", "t.csv:3: The cell in column 2 opens a quote"},
       {"arm,value\n\"a\" b,1\n\"c\",2\n", "t.csv:2: The cell in column 1 goes on"},
       {"arm,value\na,1\nSaved today\n", "t.csv:3: The row is only"},
       {"arm,value\n-,(ms)\na,1\n", "t.csv:2: This row seems to hold units"},
       {"arm,value,value\na,1,2\n", "t.csv:1: Columns 2 and 3"},
       {"arm,value\r\n\r\n\"a\r\nb\",0,5\r\n", "t.csv:3: Column 3"},
       {"arm,value\r\n\"a\r\nb\",1\rc,0,5\r\n", "t.csv:4: Column 3"},
       {"PK\x03\x04\x14", "t.csv: This is a spreadsheet (.xlsx"},
       {std::string("\x1f\x8b\x08\0\0\0\0\0\0\x03\xff", 11), "t.csv:1: This holds a NUL"},
       {"## Two rows, no more\nmethod ants\nas   10\nmmas 25\n",
        "t.csv:2: The columns seem to be parted by spaces"},
       {"\n,,\n", "t.csv: There is no table"}}));
  CHECK_THROWS_WITH(csv_of(text).number(0, 1), mentions(message));
}

TEST_CASE("csv: a pipe is read like a file") {
  const scratch folder;
  REQUIRE(mkfifo(folder.path("pipe").c_str(), 0600) == 0);
  const std::jthread writer([&] { std::ofstream(folder.path("pipe")) << "arm,value\na,3\n"; });
  CHECK(csv_of(read_table_file(folder.path("pipe"))).number(0, 1) == 3);
}

TEST_CASE("csv: cells past the limit are refused") {
  const std::string longest(limits::line_bytes, 'a');
  CHECK(csv_of("arm\n" + longest + "\nb\n").rows() == 2);
  CHECK_THROWS_WITH(csv_of("arm\n" + longest + "a\nb\n"),
                    mentions("t.csv:2: The cell in column 1 is longer"));
  CHECK_THROWS_WITH(csv_of("arm\n\"\n" + longest + '\n' + longest),
                    mentions("t.csv:2: The cell in column 1 is longer"));
}

TEST_CASE("csv: a random table in a random dialect reads back equal") {
  holds(1000, [](std::uint64_t seed) {
    stream random(seed);
    const auto rows = random_csv_rows(random);
    const std::string text = in_random_dialect(rows, random);
    RC_LOG(text);
    RC_ASSERT(fields_of(csv_of(text)) == rows);
  });
}

TEST_CASE("csv: damaged bytes give a table or an error that names the file") {
  holds(2000, [](std::uint64_t seed) {
    stream random(seed);
    std::string text = in_random_dialect(random_csv_rows(random), random);
    for (auto left = 1 + random.below(4); left > 0; --left)
      text[random.below(text.size())] =
          random.below(4) == 0 ? static_cast<char>(random()) : text[random.below(text.size())];
    try {
      RC_ASSERT(!fields_of(csv_of(text)).front().empty());
    } catch (const error& failure) {
      RC_ASSERT(std::string(failure.what()).starts_with("t.csv:"));
    }
  });
}
