#pragma once

#include <topcut/result.hpp>

#include <iosfwd>

namespace topcut {

/// `verbose` adds what a confidence means, the protocol, the agents and the complexity.
enum class verbosity { normal, verbose };

/// For a terminal: the answer, how sure it is, its arms beside the nearest misses, its limits and its cost.
void write_table(std::ostream& out, const result& result);
void write_table(std::ostream& out, const result& result, verbosity level);
/// One object, valid whatever bytes a name holds. docs/results.md lists its fields.
void write_json(std::ostream& out, const result& result);
/// One row for each arm, best first.
void write_csv(std::ostream& out, const result& result);
/// One page that needs no network.
void write_html(std::ostream& out, const result& result);

void write_table(std::ostream& out, const study_result& study);
void write_json(std::ostream& out, const study_result& study);
/// One row for each cell.
void write_csv(std::ostream& out, const study_result& study);
void write_html(std::ostream& out, const study_result& study);

void write_table(std::ostream& out, const preview& plan);
void write_json(std::ostream& out, const preview& plan);

void write_table(std::ostream& out, const catalogue& protocols);
void write_json(std::ostream& out, const catalogue& protocols);

/// One CSV row. Text that a spreadsheet would run as a formula gets a `'` in front.
void write_csv_row(std::ostream& out, std::span<const std::string> cells);

/// `text` with its control characters, other than line breaks, and any bytes that are not UTF-8 made visible,
/// so that it is safe on a terminal.
std::string for_terminal(std::string_view text);

/// A count with its thousands marked: 1,204,331.
std::string with_commas(pull_count count);

} // namespace topcut
