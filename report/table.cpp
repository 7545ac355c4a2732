#include "report/columns.hpp"
#include "report/derived.hpp"
#include "report/wording.hpp"
#include "text/display.hpp"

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

  void add(std::span<const std::size_t> more) { rows.append_range(more); }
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

excerpt excerpt_of(const result& result) {
  const auto chosen = answer_flags(result);
  std::vector<std::size_t> above;
  std::vector<std::size_t> answer;
  std::vector<std::size_t> below;
  for (std::size_t row = 0; row < result.arms.size(); ++row) {
    const arm_result& arm = result.arms[row];
    if (chosen[arm.arm])
      answer.push_back(row);
    else if (arm.pulls > 0 && estimate_of(result, arm) && below.size() < most_misses)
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

/// Those of `wanted` that fit in the `room` that is left of a line.
std::vector<column> fitting_columns(std::vector<column> wanted, std::size_t& room) {
  std::vector<column> fitting;
  for (column& each : wanted)
    if (const std::size_t width = width_of(each); width <= room) {
      room -= width;
      fitting.push_back(std::move(each));
    }
  return fitting;
}

void print_arms(std::ostream& out, const result& result, verbosity level) {
  const excerpt shown = excerpt_of(result);
  text_table table{name_columns(result, shown.rows, widest_name), shown.breaks};
  const auto measures = measure_columns(result, shown.rows, level);
  std::size_t room = line_width;
  for (const auto& columns : {table.columns, measures})
    for (const column& each : columns)
      room -= std::min(room, width_of(each));
  const auto extras = fitting_columns(extra_columns(result, shown.rows, widest_field), room);
  const auto fields = fitting_columns(field_columns(result, shown.rows, widest_field), room);
  for (const auto& columns : {fields, measures, extras})
    table.columns.append_range(columns);
  print(out, table);
  out << '\n';
}

/// The headline, with the answer's names if they fit on its line.
std::string headline_with_answer(const result& result) {
  std::string line = headline(result);
  for (const std::size_t& arm : result.answer) {
    line += &arm == result.answer.data() ? ": " : ", ";
    line += one_line(result.name(arm));
    if (display_width(line) > line_width)
      return headline(result);
  }
  return line;
}

void print_paragraphs(std::ostream& out, std::span<const std::string> paragraphs) {
  for (const std::string& paragraph : paragraphs)
    print_paragraph(out, paragraph);
}

void print_pairs(std::ostream& out, const result& result) {
  auto pairs = result.correlation->pairs;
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
  const auto answer = std::span(result.arms).first(result.answer.size());
  const auto names = distinct_names(result, answer, widest_name);
  const auto name = [&](std::size_t arm) {
    return names.at(
        static_cast<std::size_t>(std::ranges::find(answer, arm, &arm_result::arm) - answer.begin()));
  };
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

void write_table(std::ostream& out, const result& result) {
  write_table(out, result, verbosity::normal);
}

void write_table(std::ostream& out, const result& result, verbosity level) {
  using namespace reporting;
  if (result.simulated) {
    print_paragraph(out, simulation_sentence(result));
    out << '\n';
  }
  out << headline_with_answer(result) << '\n';
  print_paragraph(out, certainty_sentence(result));
  out << '\n';
  if (!result.answer.empty()) {
    print_arms(out, result, level);
    if (result.correlation)
      print_pairs(out, result);
  }
  print_paragraphs(out, limits_of_claim(result));
  print_paragraphs(out, remarks(result));
  print_paragraph(out, cost_sentence(result));
  if (level == verbosity::verbose)
    print_paragraphs(out, details(result));
}

void write_table(std::ostream& out, const study_result& study) {
  out << reporting::headline(study) << "\n\n";
  if (!study.cells.empty()) {
    reporting::print(out, {reporting::study_columns(study)});
    out << '\n';
  }
  reporting::print_paragraphs(out, reporting::remarks(study));
}

} // namespace topcut
