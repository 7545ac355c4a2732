#include "tests/support/browser.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/play.hpp"
#include "tests/support/samples.hpp"

#include <fmt/ranges.h>

#include <future>

namespace topcut::testing {
namespace {

const std::string markup_name = "</script><b>";

std::string problems_of_page(const std::string& html, const std::string& script, page_view view = {}) {
  const scratch folder;
  const auto problems = page_problems(folder.write("page.html", html), script, view);
  return fmt::format("{}", fmt::join(problems, "\n"));
}

/// A played run with markup wherever a user's text can stand.
result run_with_markup() {
  auto result = renamed(play(coins({0.9, 0.6, 0.5, 0.1}), {.top = 2, .budget = 4000, .seed = 1}),
                        {{markup_name, "<!--<script>", "{{title}}&amp;", "\xff\x1b"},
                         {markup_name},
                         {markup_name, "\"><b>", "'", ""}});
  result.notes = {markup_name};
  result.protocol = result.pull_is = result.source_file = markup_name;
  result.arms[0].extras = {{markup_name, 1}};
  return result;
}

constexpr const char* run_page_checks = R"(
  const names = () => Array.from(listing.tBodies[0].rows).filter((row) => !row.hidden).map((row) => row.cells[1].textContent);
  console.assert(!document.querySelector("b"), "A name became markup.");
  console.assert(names().join() === "</scr" + "ipt><b>,<" + "!--<script>,{{title}}&amp;,\\xff\\x1b", names().join());
  console.assert(document.querySelectorAll("#charts .card").length === 3, "A chart is missing.");
  const best = names()[0];
  listing.tHead.rows[0].cells[2].click();
  console.assert(names().at(-1) === best, "The table did not sort by mean.");
  const type = (words) => Object.assign(filter, { value: words }).dispatchEvent(new Event("input"));
  type("absent");
  console.assert(document.getElementById("matches").textContent.startsWith("No row matches"), "No match, no word.");
  type(" TITLE ");
  console.assert(names().length === 1, "The table did not filter.");
  filter.value = "";
  filterRows(listing, "");
  dispatchEvent(new Event("pageshow"));
  console.assert(names().length === 1, "The filter was lost on coming back.");
)";

/// Eight long names that differ only at their ends, each with a long field.
result run_with_long_names() {
  roster arms{.fields = {"prompt"}, .cells = std::vector(8, std::string(120, 'x'))};
  for (int arm = 0; arm < 8; ++arm)
    arms.names.push_back(fmt::format("meta-llama/Llama-3.1-70B-Instruct_temp0.{}", arm));
  return renamed(play(coins(evenly(8, 0.7, 0.5)), {.top = 2, .budget = 3000, .seed = 1}), arms);
}

// Printing is tested by switching the page's own rules for print on, and those for a screen off.
constexpr const char* dark_phone_checks = R"(
  const all = (selector) => Array.from(document.querySelectorAll(selector));
  const inView = (element) => element.getBoundingClientRect().right <= innerWidth && element.scrollWidth <= element.clientWidth;
  const brightness = (element) => Number(getComputedStyle(element).color.match(/\d+/)[0]);
  console.assert(innerWidth === 390 && document.documentElement.scrollWidth <= 390, "The page is too wide.");
  console.assert(all(".row .name").filter((name) => /meta-llama.*temp0\.\d/.test(name.textContent) && inView(name)).length === 8, "A name is cut.");
  console.assert(Array.from(listing.rows).every((row) => inView(row.cells[2])), "A name and its score cannot be seen together.");
  console.assert(all(".axis-title")[0].textContent.includes("higher is better"), "The axis has no direction.");
  const rival = all(".row:not(.chosen) .name")[0];
  console.assert(brightness(rival) > 200, "The names are dark on dark.");
  for (const { media } of document.styleSheets[0].cssRules)
    if (media) media.mediaText = media.mediaText === "print" ? "all" : "not all";
  console.assert(brightness(rival) < 50, "The names would not show on paper.");
  console.assert(getComputedStyle(all("#listing .chosen")[0]).webkitPrintColorAdjust === "exact", "The highlight is not printed.");
  console.assert(getComputedStyle(all(".scroll")[0]).overflowY === "visible" && getComputedStyle(all("th button")[0]).display === "contents", "The headings would not repeat.");
)";

constexpr const char* heat_map_checks = R"(
  const texts = Array.from(document.querySelectorAll(".heat td"), (cell) => cell.textContent);
  console.assert(texts.slice(4, 8).join() === "0.90,,0.80,-0.40", texts.join());
  console.assert(document.querySelector(".legend"), "The map has no scale.");
)";

constexpr const char* study_page_checks = R"(
  const charts = Array.from(document.querySelectorAll("canvas"), (canvas) => Chart.getChart(canvas));
  const errorless = charts[0].getDatasetMeta(0).data[2];
  console.assert(charts[0].scales.y.type === "logarithmic" && errorless.y < charts[0].chartArea.bottom, "No errors, no point.");
  console.assert(charts.some((chart) => chart.canvas.ariaLabel.startsWith("Speed-up")), "No speed-up is drawn.");
  console.assert(charts.some((chart) => chart.legend.legendItems.some((item) => item.text.startsWith("the paper's"))), "No legend names the paper's line.");
)";

} // namespace

TEST_CASE("report: pages render in a browser with no error and no request") {
  auto study = sample_budget_study();
  for (study_cell& cell : study.cells)
    cell.settings.emplace_back("agents", cell.protocol == "focus" ? "1" : "4");
  study.cells.back().speedup = 3;
  study.cells.back().paper_speedup = 2;
  study.cells.back().settings.front().second = markup_name;

  const auto open = [](const std::string& html, const char* checks) {
    return std::async(std::launch::async, problems_of_page, html, std::string(checks), page_view{});
  };
  auto run = open(as_html(run_with_markup()), run_page_checks);
  auto correlated = open(as_html(sample_correlated()), heat_map_checks);
  auto swept = open(as_html(study), study_page_checks);
  CHECK(run.get() == "");
  CHECK(correlated.get() == "");
  CHECK(swept.get() == "");
}

TEST_CASE("report: long names stay whole on a phone, in the dark and in print") {
  CHECK(problems_of_page(as_html(run_with_long_names()), dark_phone_checks, {.width = 390, .dark = true}) ==
        "");
}

TEST_CASE("report: the browser check finds errors, blocked requests and blank charts") {
  const std::string faults = R"(<img src="absent.png"><canvas></canvas><script>undeclared();</script>)";
  const std::string problems = problems_of_page(as_html(study_result{}) + faults, "");
  CAPTURE(problems);
  CHECK(problems.contains("absent.png"));
  CHECK(problems.contains("undeclared"));
  CHECK(problems.contains("A chart is blank"));
}

TEST_CASE("report: a page stays small however many arms and rounds there are, and says what it omits") {
  auto result = sample_result(200'000, 5000);
  result.history.resize(50'000);
  const std::string html = as_html(result);
  CHECK(html.size() < as_html(sample_result(2, 1)).size() + 200'000);
  CHECK(html.contains("Only 1,000 of 200,000 arms are listed"));
  for (const char* listed : {">a0<", ">a499<", ">a4750<", ">a5249<"})
    CHECK(html.contains(listed));
  CHECK(!html.contains(">a500<"));
  CHECK(html.contains("Released under the MIT License"));
}

} // namespace topcut::testing
