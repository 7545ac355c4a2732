#include "tests/support/catch.hpp"
#include "tests/support/play.hpp"
#include "tests/support/samples.hpp"

#include <algorithm>

namespace topcut::testing {
namespace {

/// Whether the table holds these words, wherever its lines break.
template <class Subject>
bool table_says(const Subject& subject, const std::string& words) {
  std::string text = as_table(subject);
  UNSCOPED_INFO(text);
  std::ranges::replace(text, '\n', ' ');
  const auto extra = std::ranges::unique(text, [](char a, char b) { return a == ' ' && b == ' '; });
  text.erase(extra.begin(), extra.end());
  return text.contains(words);
}

} // namespace

TEST_CASE("report: the table lines up names of any script and shows escapes as text") {
  auto result = renamed(sample_result(4, 2), {{"6-7-7", "日本語", "é\x1b[31m", "</script><b>"},
                                              {"level", "codec"},
                                              {"6", "gzip", "10", "xz", "7", "a\nb", "8", "zstd"}});
  result.arms[1].failures = 2;
  result.notes = {"This goes to standard error."};
  CHECK(as_table(result) == R"(Top 2 of 4 arms, by highest mean: 6-7-7, 日本語
Certified at 95% confidence: no arm left out beats a chosen one by more than 0.02.

  #  arm           level  codec   mean    95% interval  pulls  failures
  1  6-7-7             6  gzip   0.900  [0.887, 0.913]  4,000
  2  日本語           10  xz     0.700  [0.687, 0.713]  4,000         2
  ─────────────────────────────────────────────────────────────────────
  3  é\x1b[31m         7  a\nb   0.500  [0.487, 0.513]  4,000
  4  </script><b>      8  zstd   0.300  [0.287, 0.313]  4,000

This assumes independent pulls in [0, 1].
2 pulls failed.
Cost: 16,000 pulls in 2 rounds, 40 ms (seed 1).
)");
}

TEST_CASE("report: a run on a budget leads with its best guess, and shows the figure that orders") {
  CHECK(as_table(sample_best_guess()) == R"(Top 1 of 4 arms, by highest mean: a0
Best guess: its chance of being right is estimated at 72%, which is no guarantee.

    #  arm  estimate    95% interval  est. chance  pulls  cost/pull  mean =tokens
  ≈ 1  a0      0.900  [0.887, 0.913]          72%  4,000      0.002           812
  ───────────────────────────────────────────────────────────────────────────────
  ≈ 2  a1      0.700  [0.687, 0.713]          27%  4,000      0.002           812
    3  a2      0.500  [0.443, 0.557]           1%    200      0.002           812
    4  a3      0.300  [0.243, 0.357]          <1%    200      0.002           812

Shown at 95% confidence: no arm left out beats the chosen one by more than 0.02. A wide margin means
"not shown", not "probably wrong".
This assumes independent pulls in [0, 1].
The claim is about expected scores on items like these 8,000, because a repeated cell differed.
The estimate is not the plain mean: the arms were not all measured on the same items, and it takes
out the differences between those.
≈ marks an arm that is too close to call: 2 in all.
Cost: 12.5 for 8,000 new pulls, beside 400 reused, in 2 rounds, 40 ms (seed 1). Used 26.2% of the
grid of 4 arms × 8,000 items.
)");
}

TEST_CASE("report: the table says what limits a claim, and first of all that it is a simulation") {
  auto result = sample_result(2, 1);
  result.simulated = true;
  result.guarantee->unseen_spike_share = 0.0451;
  CHECK(as_table(result).starts_with("This is a simulation"));
  CHECK(table_says(result, "A spike that comes in under 4.6% of an arm's pulls could have gone unseen."));
  result.fixed_sample = true;
  CHECK(table_says(result, "the counts were not chosen by looking at the values"));
  CHECK_FALSE(table_says(result, "round"));
}

TEST_CASE("report: only a verbose table has the agents, the complexity and what a confidence means") {
  auto result = sample_result(2, 1);
  result.complexity = complexity{.top = 12345.6};
  std::ostringstream verbose;
  write_table(verbose, result, verbosity::verbose);
  for (const char* words : {"race, with 16 agents", "Complexity: H = 12,346.", "at most 5% of runs"}) {
    CHECK_THAT(verbose.str(), mentions(words));
    CHECK_FALSE(table_says(result, words));
  }
}

TEST_CASE("report: names that differ only at their ends are not cut to look alike") {
  const std::string stem(70, 'x');
  CHECK(table_says(renamed(sample_result(2, 1), {{stem + "1", stem + "2"}}), "2 " + stem + "2 0.500"));
}

TEST_CASE("report: a study flags a budget whose fresh trials missed the success rate") {
  auto study = sample_speedup_study();
  CHECK_FALSE(table_says(study, "too low"));
  study.cells[0].error_rate = 0.24;
  study.cells[0].error_interval = {0.13, 0.38};
  CHECK(table_says(study, "24% [13%, 38%] MISSED"));
  CHECK(table_says(study, "In 1 setting the budget that was found erred in more than 5% of fresh trials"));
}

TEST_CASE("report: a preview gives its limits in cost and time") {
  const preview plan{.max_cost = 2.5, .deadline_seconds = 600};
  CHECK(table_says(plan, "once 2.5 is spent Deadline no pull starts after 10 min"));
}

TEST_CASE("report: the table leaves out what would make it too wide or too long") {
  const std::string wide(30, 'x');
  const auto result =
      renamed(sample_result(1, 1), {{"a"}, {"one", "two", "three", "n"}, {wide, wide, wide, "7"}});
  CHECK(table_says(result, "arm one n mean"));
  auto many = sample_result(3000, 1500);
  many.guarantee->tolerance = 0;
  CHECK(table_says(many, "… 1,482 more in the answer 1,498 a1497"));
  CHECK(table_says(many, "1,503 a1502"));
  CHECK_FALSE(table_says(many, "a1503"));
}

TEST_CASE("report: a run that fell short gives the margin that holds and the arms in doubt") {
  auto result = sample_result(40, 20);
  result.status = status::uncertified;
  result.guarantee->tolerance = 0.1201;
  result.arms[19].verdict = result.arms[20].verdict = verdict::open;
  CHECK(table_says(result, "Not certified as asked. Best guess"));
  CHECK(table_says(result, "Shown at 95% confidence: no arm left out beats a chosen one by more than 0.13."));
  CHECK(table_says(result, R"("not shown", not "probably wrong")"));
  CHECK(table_says(result, "Could not separate: a19, a20."));
  for (arm_result& arm : result.arms)
    arm.verdict = verdict::open;
  CHECK(table_says(result, "Could not separate: a16, a17, a18, a19, a20, a21, a22, a23 and 32 more."));

  result.guarantee.reset();
  result.confidence_asked.reset();
  result.intervals_approximate = true;
  CHECK(table_says(result, "Nothing is guaranteed"));
  CHECK(table_says(result, "approx. 95% interval"));
  CHECK_FALSE(table_says(result, "Could not separate"));
}

TEST_CASE("report: an unfinished run says where it stands") {
  auto result = sample_result(5, 2);
  result.status = status::interrupted;
  result.arms[1].verdict = result.arms[2].verdict = verdict::open;
  CHECK(table_says(result, "Interrupted. Best guess so far"));
  CHECK(table_says(result, "Shown so far at 95% confidence"));
  CHECK(table_says(result, "1 in, 2 out, 2 open"));
  result.status = status::waiting;
  result.answer.clear();
  CHECK(table_says(result, "by highest mean Waiting for results. There is no answer yet."));
}

TEST_CASE("report: an exact result has no intervals and gives its share of the grid") {
  auto result = sample_result(2, 1);
  result.items = 8000;
  CHECK(table_says(result, "Used 50% of the grid of 2 arms × 8,000 items."));
  result.status = status::exact;
  result.guarantee = guarantee{.confidence = 1, .assumes = "nothing", .unconditional = true};
  CHECK_FALSE(table_says(result, "assumes"));
  CHECK(table_says(result,
                   "Exact: every value was seen, and on these items no arm left out beats the chosen one."));
  CHECK_FALSE(table_says(result, "interval"));
}

TEST_CASE("report: timings have a unit, ratios and a relative tolerance") {
  CHECK(table_says(sample_timing(), "geo. mean (ms)"));
  CHECK(table_says(sample_timing(), "2 gzip 50.00 [48.54, 51.51] 4.00×"));
  CHECK(table_says(sample_timing(), "by more than 2% in geometric mean."));
  auto ordinary = sample_timing();
  ordinary.geometric = false;
  CHECK(table_says(ordinary, "by more than 2% of the mean."));
}

TEST_CASE("report: correlated arms show their pairs and a search that ran out") {
  auto result = sample_correlated();
  CHECK(table_says(result, "4 a3 0.100"));
  CHECK(table_says(result, "a0 a1 0.900 a1 a2 0.800 a0 a2 0.700 This assumes"));
  CHECK(table_says(result, "The runner-up set has 0.467: a0, a2, a3."));
  CHECK_FALSE(table_says(result, "ran out"));
  result.correlation->search_exact = false;
  CHECK(table_says(result, "ran out of work"));
}

TEST_CASE("report: a selected arm stands between its neighbours") {
  const auto result = play(normals(evenly(20, 20, 1), 0.1), {.select = 12, .confidence = 0.95, .seed = 1});
  CHECK(table_says(result, "The 12th highest mean of 20 arms: 11 "));
  CHECK(table_says(result, "─ 12 11 "));
  CHECK(table_says(result, "─ 13 12 "));
  CHECK(table_says(result, "the chosen arm has the 12th highest mean"));
}

TEST_CASE("report: every format puts the lowest mean first when minimising") {
  const auto result =
      play(normals({3, 1, 2}, 0), {.top = 1, .goal = goal::minimize, .budget = 60, .seed = 1});
  CHECK(table_says(result, "# arm mean pulls 1 1 1.000"));
  CHECK(as_csv(result).contains("\n1,1,true,1,"));
  CHECK(as_json(result).contains("[\n    {\"name\": \"1\", \"mean\": 1,"));
  CHECK(as_html(result).contains(
      R"(<tr class="chosen"><td>1</td><td class="left"><span>1</span></td><td>1.000<)"));
}

TEST_CASE("report: a study's table has errors, refusals, budgets and speed-ups") {
  CHECK(table_says(sample_budget_study(), "focus 100000 1,000 0% [0%, 0.37%] 100,000 6,250 4.5 (5)"));
  CHECK(table_says(sample_budget_study(), "simple 1000 refused simple"));
  CHECK(table_says(sample_budget_study(), "Refused (protocol simple, budget 1000): `simple` needs"));
  CHECK(table_says(sample_speedup_study(),
                   "2 16 focus 16,000 1,000 2% [1.2%, 3.1%] met 16,000 1,000 2.0 (2) 8.0× 4.0×"));
}

TEST_CASE("report: the catalogue gives each option's range and default") {
  catalogue protocols;
  auto entry = *protocols.find("uniform");
  entry.name = "mine";
  entry.options = {{.name = "width", .summary = "How wide", .fallback = 8, .min = 2, .whole = true},
                   {.name = "share", .summary = "How much", .max = 0.5},
                   {.name = "mode", .summary = "How", .fallback = 1, .choices = {"fast", "slow"}}};
  protocols.add(entry);
  CHECK(table_says(protocols, "width (a whole number from 2; default 8): How wide"));
  CHECK(table_says(protocols, "share (a number from 0 to 0.5; default worked out)"));
  CHECK(table_says(protocols, "mode (fast or slow; default slow)"));
  CHECK(table_says(protocols, "source " + entry.source));
}

} // namespace topcut::testing
