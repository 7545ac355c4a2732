#include "tables/listing.hpp"

#include "tables/doubts.hpp"
#include "tables/name_index.hpp"
#include "text/reading.hpp"

#include <topcut/error.hpp>
#include <topcut/limits.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace topcut {
namespace {

/// A sentence on how a field's commas were taken, if they could mean two things.
std::string note_on_commas(const data_table& table, std::size_t column) {
  const auto row = table.row_with_comma(column);
  if (!row)
    return "";
  const std::string field = table.field(*row, column);
  return fmt::format(
      " In `{}`, {} is passed on as {}: {}.", table.header()[column], table.cell(*row, column), field,
      !field.contains(',') ? "put it in quotes if it is no decimal" : "write a point if it is a decimal");
}

} // namespace

listing checked(listing list, const std::string& noun) {
  const roster& rows = list.rows;
  if (rows.size() == 0)
    throw error(fmt::format("{}: There are no {}s. Give at least one.", list.source, noun));
  if (const auto pair = first_repeat(rows.fields, lowered))
    throw error(fmt::format("{}: The fields `{}` and `{}` differ only in letter case. Rename one.",
                            list.place(0), rows.fields[pair->first], rows.fields[pair->second]));
  if (const auto pair = first_repeat(rows.names))
    throw error(fmt::format("{}: The {} {} is given twice, first at {}. Rename or remove one.",
                            list.place(pair->second), noun, quoted_excerpt(rows.names[pair->first]),
                            list.place(pair->first)));
  return list;
}

listing listing_of_table(std::string bytes, const std::string& file, const std::string& noun,
                         table_columns& columns) {
  const data_table table =
      columns.open(std::move(bytes), file,
                   noun == "arm" ? std::vector<std::string>{noun, "mean", "sd"} : std::vector{noun});
  const auto& header = table.header();
  if (table.rows() > limits::arms)
    throw error(
        fmt::format("{}: {} {}s are more than the limit of {}.", file, table.rows(), noun, limits::arms));
  refuse_summary_row(table, is_total);
  auto names = columns.find(table, noun);
  if (!names && !table.is_typed() &&
      std::ranges::any_of(header, [](const auto& name) { return parse_number(name).has_value(); }))
    throw error(
        fmt::format("{}: The first row holds a number, so it seems to be no header. Add a header with a "
                    "column `{}`.",
                    table.header_place(), noun));
  if (!names && header.front().empty())
    names = 0;
  listing list{.rows = {.numbered_rows = !names}, .source = file};
  std::vector<std::size_t> fields;
  std::vector<std::string> uses(header.size());
  for (std::size_t column = 0; column < header.size(); ++column) {
    // A column that `columns` chose for the names still serves under its own name.
    if (!header[column].empty() && !same_word(header[column], noun) && !columns.ignores(header[column])) {
      fields.push_back(column);
      list.rows.fields.push_back(header[column]);
      uses[column] = "fields";
    }
    uses[column] = column == names ? noun + " names" : uses[column];
  }
  list.rows.cells.reserve(table.rows() * fields.size());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    list.lines.push_back(table.line(row));
    list.rows.names.push_back(names ? std::string(table.name(row, *names)) : std::to_string(row + 1));
    for (const std::size_t column : fields) {
      list.rows.cells.push_back(table.field(row, column));
      if (table.is_typed())
        list.rows.types.push_back(table.is_quoted(row, column) ? cell_type::text : cell_type::json);
    }
  }
  columns.describe(table, table.rows(), uses);
  for (const std::size_t column : fields)
    columns.sentences.back() += note_on_commas(table, column);
  return checked(std::move(list), noun);
}

} // namespace topcut
