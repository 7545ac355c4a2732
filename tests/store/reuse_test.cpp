#include "tests/store/run_desk.hpp"

#include <topcut/run.hpp>

#include <fmt/core.h>

namespace topcut::testing {
namespace {

/// A server that notes each pull in `calls`, as "arm,item,seed". A cell's value is fixed.
struct grading_desk : desk {
  grading_desk() {
    server("grade", "print(pull['arm'], pull.get('item'), pull['seed'], sep=',', file=open('calls', 'a'))\n"
                    "  luck = random.Random(str((pull['arm'], pull.get('item', pull['seed'])))).random()\n"
                    "  return {'value': int(luck < int(pull['arm']) / 100), 'cost': 1}");
  }

  /// Plays a run, after which `calls` holds only its pulls.
  nlohmann::json play(const std::string& flags, int code = 0) const {
    write("calls", "");
    return result("topcut run --top 1 --goal maximize --rewards binary --jobs 1 --server ./grade " + flags,
                  code);
  }

  std::set<std::string> called(const std::string& columns) const {
    return distinct(lines_of(type("cut -d, -f" + columns + " calls").out));
  }
};

std::string items_from(int first, int last, int step = 1) {
  std::string list;
  for (int item = first; item != last + step; item += step)
    list += fmt::format("{}q{}", list.empty() ? "" : ", ", item);
  return " --items '[" + list + "]' ";
}

std::size_t in_both(const std::set<std::string>& some, const std::set<std::string>& others) {
  return shared_pulls({some.begin(), some.end()}, others);
}

} // namespace

TEST_CASE("three more arms pay for no cell twice, and cost at most half of a fresh run") {
  const grading_desk here;
  const std::string old_arms = "30, 35, 40, 45, 50, 53, 56, 59, 62, 65, 68, 75";
  const std::string question =
      GENERATE(" --confidence 0.95 --protocol paired_race", " --confidence 0.95 --protocol item_race");
  CAPTURE(question);
  here.play("--seed 1 --store old.db --arms '[" + old_arms + "]'" + question + items_from(1, 400));
  const auto paid = here.called("1,2");
  const std::string bytes = here.read("old.db");

  const std::string more_arms = "--arms '[42, 57, " + old_arms + ", 66]'" + question + items_from(400, 1, -1);
  const auto reusing = here.play(more_arms + "--reuse old.db --store new.db");
  const std::size_t calls = here.lines("calls").size();
  CHECK(in_both(here.called("1,2"), paid) == 0);
  CHECK(reusing["answer"] == words{"75"});
  CHECK(reusing["reused"] == reusing["pulls"].get<std::size_t>() - calls);
  CHECK(reusing["cost"] == calls);
  CHECK(here.read("old.db") == bytes);
  CHECK(2 * calls <= here.play(more_arms + "--seed 1 --no-store")["pulls"]);
  CHECK(here.result("rm old.db; topcut show new.db") == reusing);
}

TEST_CASE("a run that reuses pulls is the run that would have made them") {
  const std::string kind = GENERATE(as<std::string>{}, "--paired", "--protocol race",
                                    "--protocol paired_race" + items_from(1, 200));
  CAPTURE(kind);
  const grading_desk here;
  const std::string question = " --seed 2 --confidence 0.9 " + kind;
  here.play("--arms '[20, 45, 70]' --store old.db" + question);
  const auto paid = here.called("1-3");
  const auto reusing = here.play("--arms '[20, 45, 70, 40]' --reuse old.db --no-store" + question);
  CHECK(in_both(here.called("1-3"), paid) == 0);
  CHECK(reusing["reused"] > paid.size() / 2);
  const auto fresh = here.play("--arms '[20, 45, 70, 40]' --no-store" + question);
  CHECK(reusing["answer"] == fresh["answer"]);
  if (!kind.contains("items"))
    CHECK(reusing["arms"][0]["mean"] == fresh["arms"][0]["mean"]);
}

TEST_CASE("reused pulls are free under a budget, and no seed of theirs comes again") {
  const std::string old_items = GENERATE(as<std::string>{}, "", items_from(1, 100));
  const std::string new_items = old_items.empty() ? "" : items_from(130, 6, -1);
  const grading_desk here;
  here.play("--arms '[40, 50, 60]' --budget 90 --seed 3 --store old.db" + old_items);
  const auto seeds = here.called("3");
  const auto reusing =
      here.play("--arms '[55, 60, 50, 40]' --budget 150 --reuse old.db --store new.db" + new_items);
  CHECK(here.lines("calls").size() <= 150);
  CHECK(here.lines("calls").size() >= 120);
  CHECK(reusing["reused"] >= 50);
  CHECK(reusing["pulls"] == reusing["reused"].get<std::size_t>() + here.lines("calls").size());
  CHECK(in_both(here.called("3"), seeds) == 0);

  const auto raised = here.result("rm old.db; topcut resume new.db --budget 200");
  CHECK(here.called("1-3").size() == here.lines("calls").size());
  CHECK(here.lines("calls").size() <= 200);
  CHECK(raised["reused"] >= reusing["reused"]);
}

TEST_CASE("only a pull of the same arm and item serves, and a failed one is made again") {
  const desk here;
  here.script("score", "echo $1$2 >>calls; [ $1$2 != by ] || [ -e mended ] && echo $3");
  here.write("old.csv", "arm,level,colour\na,1,red\nb,2,red\nc,3,red\n");
  here.write("new.csv", "arm,colour,level\nc,blue,3\nb,red,2\na,red,1\n");
  const std::string line =
      "topcut run --top 1 --goal maximize --budget 99 --claim items --protocol uniform --jobs 1 "
      "--command './score {arm} {item} {level}' ";
  here.expect(0, line + "--arms old.csv --items '[x, y]' --on-failure 0 --store old.db");
  const ending end = here.expect(0, "rm calls; touch mended; " + line +
                                        "--arms new.csv --items '[y, z, x]' --reuse old.db --store new.db");
  CHECK_THAT(end.errors, mentions("3 of 6 earlier pulls"));
  CHECK(distinct(here.lines("calls")) == distinct({"az", "by", "bz", "cx", "cy", "cz"}));
  CHECK(distinct(lines_of(here.type("topcut show new.db --pulls | grep true$ | cut -d, -f1,2,5").out)) ==
        distinct({"a,x,1", "a,y,1", "b,x,2"}));
  const auto again =
      here.result(line + "--arms new.csv --items '[x, y, z]' --reuse '[old.db, new.db]' --no-store");
  CHECK(again["reused"] == 9);
  CHECK(here.lines("calls").size() == 6);
}

TEST_CASE("a claim that scores failures and reuses pulls assumes that none failed by chance") {
  const grading_desk here;
  const std::string line = "--arms '[10, 90]' --confidence 0.95 ";
  const auto assumes = [&](const std::string& flags) {
    return here.play(line + flags)["guarantee"]["assumes"].get<std::string>();
  };
  CHECK_THAT(assumes("--on-failure 0 --store old.db"), !mentions("failed by chance"));
  CHECK_THAT(assumes("--reuse old.db --no-store"), !mentions("failed by chance"));
  CHECK_THAT(assumes("--on-failure 0 --reuse old.db --no-store"), mentions("failed by chance"));
}

TEST_CASE("pulls that measured something else are refused, with the way to insist") {
  const coin_desk here;
  here.expect(0, coin_race + "--budget 20 --store old.db; cp coin other");
  const std::string line = "topcut run --top 1 --goal maximize --budget 20 --arms '[20, 80]' --reuse old.db ";
  CHECK_THAT(here.refusal(line + "--command './other {arm} {seed}'"),
             mentions("old.db") && mentions("force_reuse"));
  CHECK(here.result(line + "--command './other {arm} {seed}' --force-reuse")["reused"] > 0);
  const std::string same = line + "--command './coin {arm} {seed}' ";
  CHECK_THAT(here.refusal(same + "--paired"), mentions("paired: false"));
  CHECK_THAT(here.refusal(same + "--value wall_time"), mentions("Timings"));
  CHECK_THAT(here.refusal(same + "--rewards '{min: 2, max: 3}'"), mentions("outside the declared"));
  CHECK_THAT(here.refusal(same + "--csv old.db"), mentions("overwritten"));
  CHECK_THAT(here.refusal("rm old.db; " + same), mentions("old.db"));
}

TEST_CASE("a format 1 file can be reused") {
  const desk here;
  const std::string bytes = read_file(source_path("tests/fixtures/format-1/finished.db"));
  here.write("old.db", bytes);
  here.script("measure", "exit 1");
  const auto again =
      here.result("PATH=$PWD:$PATH topcut run --top 1 --goal maximize --confidence 0.9 --rewards binary "
                  "--protocol race --arms '[15, 35, 90]' --command 'measure {arm} {seed}' --reuse old.db");
  CHECK(again["status"] == "certified");
  CHECK(again["reused"] == again["pulls"]);
  CHECK(here.read("old.db") == bytes);
}

TEST_CASE("a manual run does not ask for what it reuses") {
  const desk here;
  const std::string line =
      "topcut run --top 1 --goal maximize --protocol uniform --pull manual --items '[x, y]' --budget 6 ";
  here.expect(0, line + "--arms '[a, b]' --store old.db && topcut ask old.db | sed 's/,$/,1/' >sheet.csv && "
                        "topcut tell old.db sheet.csv");
  here.expect(0, line + "--arms '[c, b, a]' --reuse old.db --store new.db");
  CHECK(here.expect(0, "topcut ask new.db | cut -d, -f2").out == "arm\nc\nc\n");
  const auto finished =
      here.result("topcut ask new.db | sed 's/,$/,2/' >sheet.csv; topcut tell new.db sheet.csv");
  CHECK(finished["answer"] == words{"c"});
  CHECK(finished["reused"] == 4);
}

TEST_CASE("a function's items are matched by name, and keep their positions") {
  const scratch here;
  std::size_t calls = 0;
  const auto graded_on = [&](const words& items) {
    arms candidates = function_arms(2, [&calls, items](pull each) {
      ++calls;
      return std::stod(items[each.item]) * static_cast<double>(each.arm);
    });
    candidates.items = named(items);
    return candidates;
  };
  options settings{
      .top = 1, .budget = 8, .protocol = {"uniform"}, .claim = claim::items, .store = here.path("old.db")};
  run(graded_on({"1", "2", "4"}), settings);
  settings.reuse = {std::exchange(settings.store, "")};
  const result again = run(graded_on({"9", "4", "1", "2"}), settings);
  CHECK(calls == 8);
  CHECK(again.reused == 6);
  CHECK(again.arms.front().mean == 4);
}

} // namespace topcut::testing
