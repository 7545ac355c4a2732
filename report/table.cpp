#include "report/columns.hpp"
#include "report/derived.hpp"
#include "report/text.hpp"
#include "report/wording.hpp"

#include <topcut/report.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <ostream>
#include <tuple>

namespace topcut::reporting {
namespace {

constexpr std::size_t most_answer_rows = 30;
constexpr std::size_t last_answer_rows = 3;
constexpr std::size_t most_misses = 3;
constexpr std::size_t most_printed_pairs = 15;
constexpr std::size_t widest_name = 48;
constexpr std::size_t widest_field = 32;

/// The rows of `result::arms` that a terminal shows, and the lines between them.
struct excerpt {
  std::vector<std::size_t> rows{};
  std::multimap<std::size_t, std::string> breaks{};

  void add(std::span<const std::size_t> more) { rows.insert(rows.end(), more.begin(), more.end()); }
  void add_break(std::string line = "") { breaks.emplace(rows.size(), std::move(line)); }
};

/// A long answer keeps its end, since the arms at the cut matter most.
void add_answer(excerpt& shown, std::span<const std::size_t> answer) {
  if (answer.size() <= most_answer_rows) {
    shown.add(answer);
    return;
  }
  const std::size_t first_rows = most_answer_rows / 2;
  shown.add(answer.first(first_rows));
  shown.add_break(
      fmt::format("… {} more in the answer", with_commas(answer.size() - first_rows - last_answer_rows)));
  shown.add(answer.last(last_answer_rows));
}

excerpt excerpt_of(const result& found) {
  const auto chosen = answer_flags(found);
  const auto correlations = correlations_with_answer(found);
  std::vector<std::size_t> above;
  std::vector<std::size_t> answer;
  std::vector<std::size_t> below;
  for (std::size_t row = 0; row < found.arms.size(); ++row) {
    const arm_result& arm = found.arms[row];
    const bool measured = found.correlation ? correlations.contains(arm.arm) : arm.pulls > 0;
    if (chosen[arm.arm])
      answer.push_back(row);
    else if (measured && below.size() < most_misses)
      (answer.empty() ? above : below).push_back(row);
  }
  excerpt shown;
  shown.add(std::span(above).last(std::min(most_misses, above.size())));
  if (!above.empty())
    shown.add_break();
  add_answer(shown, answer);
  if (!below.empty())
    shown.add_break();
  shown.add(below);
  return shown;
}

void print_arms(std::ostream& out, const result& found) {
  const excerpt shown = excerpt_of(found);
  text_table table{name_columns(found, shown.rows, widest_name), shown.breaks};
  const auto measures = measure_columns(found, shown.rows);
  std::size_t used = 0;
  for (const column& each : table.columns)
    used += width_of(each);
  for (const column& each : measures)
    used += width_of(each);
  for (column& field : field_columns(found, shown.rows, widest_field))
    if (const std::size_t width = width_of(field); used + width <= line_width) {
      used += width;
      table.columns.push_back(std::move(field));
    }
  table.columns.insert(table.columns.end(), measures.begin(), measures.end());
  print(out, table);
  out << '\n';
}

void print_pairs(std::ostream& out, const result& found) {
  const auto chosen = answer_flags(found);
  auto pairs = found.correlation->pairs;
  std::erase_if(pairs,
                [&](const pair_estimate& pair) { return !chosen[pair.first] || !chosen[pair.second]; });
  if (pairs.empty())
    return;
  std::ranges::sort(pairs, {}, [](const pair_estimate& pair) {
    return std::tuple(-pair.correlation, pair.first, pair.second);
  });
  text_table table;
  if (pairs.size() > most_printed_pairs) {
    table.breaks.emplace(most_printed_pairs,
                         "… " + counted(pairs.size() - most_printed_pairs, "weaker pair"));
    pairs.resize(most_printed_pairs);
  }
  const auto name = [&](std::size_t arm) { return clipped(found.name(arm), widest_field); };
  table.columns = {
      column_of("pair", align::left, pairs, [&](const pair_estimate& pair) { return name(pair.first); }),
      column_of("", align::left, pairs, [&](const pair_estimate& pair) { return name(pair.second); }),
      column_of("correlation", align::right, pairs,
                [](const pair_estimate& pair) { return fmt::format("{:.3f}", pair.correlation); })};
  print(out, table);
  out << '\n';
}

} // namespace
} // namespace topcut::reporting

namespace topcut {

void write_table(std::ostream& out, const result& found) {
  write_table(out, found, verbosity::normal);
}

void write_table(std::ostream& out, const result& found, verbosity /*level*/) {
  out << reporting::headline(found) << "\n\n";
  if (!found.answer.empty())
    reporting::print_arms(out, found);
  if (found.correlation)
    reporting::print_pairs(out, found);
  reporting::print_paragraph(out, reporting::guarantee_sentence(found));
  for (const std::string& remark : reporting::remarks(found))
    reporting::print_paragraph(out, remark);
  reporting::print_paragraph(out, reporting::cost_sentence(found));
}

void write_table(std::ostream& out, const study_result& study) {
  out << reporting::headline(study) << "\n\n";
  if (!study.cells.empty()) {
    reporting::print(out, {reporting::study_columns(study)});
    out << '\n';
  }
  for (const std::string& remark : reporting::remarks(study))
    reporting::print_paragraph(out, remark);
}

} // namespace topcut
