#include "report/assets.hpp"
#include "report/chart_data.hpp"
#include "report/columns.hpp"
#include "report/derived.hpp"
#include "report/figures.hpp"
#include "report/page.hpp"
#include "report/wording.hpp"
#include "text/display.hpp"

#include <topcut/report.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <sstream>

namespace topcut::reporting {
namespace {

constexpr std::size_t most_listed_arms = 1000;
constexpr std::size_t most_listed_fields = 20;
constexpr std::size_t most_named_arms = 24;
constexpr std::size_t widest_listed_text = 120;

/// The rows around the cut, and as many of the best as then fit.
std::vector<std::size_t> listed_rows(const result& result) {
  std::vector<std::size_t> rows(std::min(most_listed_arms, result.arms.size()));
  std::ranges::iota(rows, 0);
  const auto near_cut = rows_around_cut(result, most_listed_arms / 2);
  if (!near_cut.empty() && near_cut.back() > rows.back())
    std::ranges::copy_backward(near_cut, rows.end());
  return rows;
}

std::string listing_caption(const result& result, std::span<const std::size_t> rows, std::size_t fields) {
  std::string caption;
  if (rows.size() < result.arms.size())
    caption = fmt::format("Only {} of {} are listed: the best, and those around the cut. ",
                          with_commas(rows.size()), counted(result.arms.size(), "arm"));
  if (fields > most_listed_fields)
    caption +=
        fmt::format("Only {} of {} fields and extras are shown. ", most_listed_fields, with_commas(fields));
  return caption + (caption.empty() ? "" : "The CSV output has all. ") + "The answer is highlighted.";
}

void add_listing(page& content, const result& result) {
  const auto rows = listed_rows(result);
  auto fields = extra_columns(result, rows, widest_listed_text);
  fields.append_range(field_columns(result, rows, widest_listed_text));
  content.unlisted_rows = result.arms.size() - rows.size();
  content.table_title = "Arms";
  content.table_caption = listing_caption(result, rows, fields.size());
  fields.resize(std::min(fields.size(), most_listed_fields));
  content.columns = name_columns(result, rows, widest_listed_text);
  content.columns.append_range(measure_columns(result, rows, verbosity::verbose));
  if (result.fell_short() || is_unfinished(result))
    content.columns.push_back(column_of(
        "verdict", align::left, rows, [&](std::size_t row) { return to_string(result.arms[row].verdict); }));
  content.columns.append_range(fields);
  const auto chosen = answer_flags(result);
  for (const std::size_t row : rows)
    content.highlighted.push_back(chosen[result.arms[row].arm]);
}

void add_answer_names(page& content, const result& result) {
  std::vector<arm_result> named(std::min(most_named_arms, result.answer.size()));
  for (std::size_t i = 0; i < named.size(); ++i)
    named[i].arm = result.answer[i];
  content.answer = distinct_names(result, named, widest_listed_text);
  if (result.answer.size() > most_named_arms)
    content.more_answer = fmt::format("and {} more", with_commas(result.answer.size() - most_named_arms));
}

void add_figures(page& content, const result& result) {
  content.figures = {{"arms", with_commas(result.arms.size())}, {"pulls", with_commas(result.pulls)}};
  if (result.fixed_sample)
    return;
  if (result.reused > 0)
    content.figures.emplace_back("of them reused", with_commas(result.reused));
  if (result.cost)
    content.figures.emplace_back("cost", significant(*result.cost, 6));
  content.figures.emplace_back(result.rounds == 1 ? "round" : "rounds", with_commas(result.rounds));
  if (const auto share = grid_share(result))
    content.figures.emplace_back("of arms × items", percent(*share, 3, rounding::down));
  if (result.seconds > 0)
    content.figures.emplace_back("elapsed", duration(result.seconds));
}

/// For a reader who was sent the page, and has never used the tool.
std::string subject_sentences(const result& result) {
  std::string text =
      fmt::format("An arm is one of the candidates that were compared{}. A pull is {}{}.",
                  result.source_file.empty() ? "" : ", here those of " + one_line(result.source_file),
                  result.pull_is.empty() ? "one measurement" : one_line(result.pull_is),
                  result.items ? ", for one arm on one of " + counted(*result.items, "item") : "");
  if (result.task == task_kind::top)
    text += result.goal == goal::maximize ? " Higher values are better." : " Lower values are better.";
  return text;
}

constexpr const char* study_subject =
    "A study plays many runs, called trials, on arms (candidates) whose true means are known. A pull is one "
    "measurement of one arm, and an error is a trial with a wrong answer.";

std::string status_label(const result& result) {
  return result.status == status::uncertified && !result.fell_short() ? "best guess"
                                                                      : to_string(result.status);
}

} // namespace
} // namespace topcut::reporting

namespace topcut {

void write_html(std::ostream& out, const result& result) {
  reporting::page content{.banner = reporting::simulation_sentence(result),
                          .title = reporting::headline(result),
                          .status = reporting::status_label(result),
                          .subject = reporting::subject_sentences(result),
                          .lead = reporting::certainty_sentence(result),
                          .limits = reporting::limits_of_claim(result),
                          .remarks = reporting::remarks(result),
                          .notes = result.notes,
                          .footer = reporting::details(result),
                          .json = reporting::chart_data(result),
                          .script = reporting::assets::run_js};
  content.footer.insert(content.footer.begin(), reporting::cost_sentence(result));
  reporting::add_answer_names(content, result);
  reporting::add_figures(content, result);
  reporting::add_listing(content, result);
  reporting::write_page(out, content);
}

void write_html(std::ostream& out, const study_result& study) {
  std::ostringstream json;
  write_json(json, study);
  reporting::write_page(out, {.title = reporting::headline(study),
                              .status = study.interrupted ? "interrupted" : "",
                              .subject = reporting::study_subject,
                              .remarks = reporting::remarks(study),
                              .table_title = "Settings",
                              .table_caption = "Intervals are exact (Clopper–Pearson).",
                              .columns = reporting::study_columns(study),
                              .highlighted = std::vector<bool>(study.cells.size()),
                              .json = json.str(),
                              .script = reporting::assets::study_js});
}

} // namespace topcut
