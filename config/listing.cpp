#include "config/listing.hpp"

#include "arms/command.hpp"
#include "config/csv.hpp"
#include "config/families.hpp"
#include "config/input.hpp"
#include "config/name_index.hpp"
#include "config/words.hpp"
#include "stats/numbers.hpp"
#include "text/reading.hpp"

#include <topcut/error.hpp>
#include <topcut/limits.hpp>

#include <fmt/core.h>

namespace topcut {
namespace {

// `noun` is "arm" or "item" throughout: what a row is, and the column that names it.

void check_fields(const roster& rows, const std::string& place) {
  std::vector<std::string> lower;
  std::ranges::transform(rows.fields, std::back_inserter(lower), lowered);
  if (const auto pair = name_index(lower).repeat())
    throw error(fmt::format("{}: The fields `{}` and `{}` differ only in letter case. Rename one.", place,
                            rows.fields[pair->first], rows.fields[pair->second]));
}

listing with_distinct_names(listing list, const std::string& noun) {
  if (list.rows.size() == 0)
    throw error(fmt::format("{}: There are no {}s. Give at least one.", list.source, noun));
  if (const auto pair = name_index(list.rows.names).repeat())
    throw error(fmt::format("{}: The {} {} is given twice, first at {}. Rename or remove one.",
                            list.place(pair->second), noun, quoted_excerpt(list.rows.names[pair->first]),
                            list.place(pair->first)));
  return list;
}

listing listing_of_table(const csv_table& table, const std::string& noun) {
  const auto& header = table.header();
  if (table.rows() > limits::arms)
    throw error(fmt::format("{}: {} {}s are more than the limit of {}.", table.file(), table.rows(), noun,
                            limits::arms));
  auto names = table.find(noun);
  if (!names && std::ranges::any_of(header, [](const auto& name) { return parse_number(name).has_value(); }))
    throw error(
        fmt::format("{}: The first row holds a number, so it seems to be no header. Add a header with a "
                    "column `{}`.",
                    table.header_place(), noun));
  if (!names && header.front().empty())
    names = 0;
  listing list{.source = table.file()};
  list.rows.numbered_rows = !names;
  std::vector<std::size_t> fields;
  for (std::size_t column = 0; column < header.size(); ++column)
    if (column != names && !header[column].empty()) {
      fields.push_back(column);
      list.rows.fields.push_back(header[column]);
    }
  check_fields(list.rows, table.header_place());
  list.rows.names.reserve(table.rows());
  list.rows.cells.reserve(table.rows() * fields.size());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    list.lines.push_back(table.line(row));
    list.rows.names.push_back(names ? std::string(table.name(row, *names)) : std::to_string(row + 1));
    for (const std::size_t column : fields)
      list.rows.cells.push_back(table.field(row, column));
  }
  return with_distinct_names(std::move(list), noun);
}

const std::string& name_in_list(const setting& name) {
  if (trimmed(name.word()).empty())
    name.fail("A name is empty. Give one, or remove the entry.");
  return name.text;
}

/// Adds a map that must have the keys of the `first` one, whose positions are in `keys`.
void add_map_row(roster& rows, const setting& entry, const setting& first, const name_index& keys,
                 const std::string& noun) {
  std::vector<const setting*> ordered(first.children().size());
  for (const setting& field : entry.children()) {
    const auto position = keys.find(field.key);
    if (!position)
      field.fail(fmt::format("The first {0} has no `{1}`. Give every {0} the same keys.", noun, field.key));
    ordered[*position] = &field;
  }
  rows.names.push_back(std::to_string(rows.size() + 1));
  for (std::size_t i = 0; i < ordered.size(); ++i)
    if (ordered[i] == nullptr)
      entry.fail(
          fmt::format("This {0} has no `{1}`. Give every {0} the same keys.", noun, first.children()[i].key));
    else if (same_word(ordered[i]->key, noun))
      rows.names.back() = name_in_list(*ordered[i]);
    else
      rows.cells.push_back(ordered[i]->word());
}

listing listing_of_list(const setting& value, const std::string& noun) {
  const auto entries = value.children();
  if (entries.empty())
    value.fail(fmt::format("There are no {}s. Give at least one.", noun));
  listing list{.source = value.source->name};
  const setting& first = entries.front();
  name_index keys;
  for (const setting& field : first.children()) {
    keys.add(field.key);
    if (!same_word(field.key, noun))
      list.rows.fields.push_back(field.key);
  }
  for (const setting& entry : entries) {
    if (entry.is_list() || entry.shape != first.shape)
      entry.fail(fmt::format("Give the {}s either all as names or all as maps of fields.", noun));
    if (entry.is_map())
      add_map_row(list.rows, entry, first, keys, noun);
    else
      list.rows.names.push_back(name_in_list(entry));
    if (entry.source->has_lines)
      list.lines.push_back(entry.line);
  }
  check_fields(list.rows, first.place());
  return with_distinct_names(std::move(list), noun);
}

std::vector<std::string> grid_axis(const setting& axis) {
  if (same_word(axis.key, "arm"))
    axis.fail("A grid names its arms itself, so it can have no field `arm`. Rename it.");
  if (!axis.is_list())
    return {axis.word()};
  std::vector<std::string> values;
  for (const setting& value : axis.children())
    values.push_back(value.word());
  if (values.empty())
    axis.fail(fmt::format("`{}` has no values. Give at least one.", axis.key));
  if (const auto pair = name_index(values).repeat())
    axis.children()[pair->second].refuse("That value is listed twice. Remove one.");
  return values;
}

/// The number of arms, once it is known that they fit.
std::size_t grid_size(const setting& grid, const std::vector<std::vector<std::string>>& axes) {
  double count = 1;
  double bytes_per_arm = 0;
  for (std::size_t field = 0; field < axes.size(); ++field) {
    count *= real(axes[field].size());
    bytes_per_arm += real(grid.children()[field].key.size());
    for (const std::string& value : axes[field])
      bytes_per_arm += real(value.size()) / real(axes[field].size());
  }
  if (count > real(limits::arms) || count * real(axes.size()) > real(limits::table_cells) ||
      count * bytes_per_arm > real(limits::csv_bytes))
    grid.fail(
        fmt::format("The grid has {:.10g} arms of {} fields, which is past the limit of {} arms, {} cells "
                    "or {} MiB. Remove some values.",
                    count, axes.size(), limits::arms, limits::table_cells, limits::csv_bytes >> 20U));
  return static_cast<std::size_t>(count);
}

/// Names such as `1-gzip`, or in full `level=1,codec=gzip`.
void name_by_fields(roster& rows, bool in_full) {
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::string& name = rows.names[row];
    name.clear();
    for (std::size_t field = 0; field < rows.fields.size(); ++field) {
      if (field > 0)
        name += in_full ? ',' : '-';
      if (in_full)
        name += rows.fields[field] + '=';
      name += rows.cell(row, field);
    }
  }
}

listing listing_of_grid(const setting& grid) {
  if (!grid.is_map() || grid.children().empty())
    grid.refuse("Give each field with its values, such as {level: [1, 5, 9], codec: [gzip, xz]}.");
  listing list{.source = grid.place()};
  roster& rows = list.rows;
  std::vector<std::vector<std::string>> axes;
  for (const setting& axis : grid.children()) {
    rows.fields.push_back(axis.key);
    axes.push_back(grid_axis(axis));
  }
  check_fields(rows, list.source);
  rows.names.resize(grid_size(grid, axes));
  rows.cells.reserve(rows.size() * axes.size());
  for (std::size_t row = 0; row < rows.size(); ++row)
    for (std::size_t stride = rows.size(); const auto& values : axes) {
      stride /= values.size();
      rows.cells.push_back(values[row / stride % values.size()]);
    }
  name_by_fields(rows, false);
  const auto is_blank = [](const std::string& name) { return trimmed(name).empty(); };
  if (!name_index(rows.names).repeat() && std::ranges::none_of(rows.names, is_blank))
    return list;
  name_by_fields(rows, true);
  return with_distinct_names(std::move(list), "arm");
}

const std::vector<std::string>& usual_arm_columns() {
  static const std::vector<std::string> columns{"arm", "mean", "sd"};
  return columns;
}

listing listing_of_output(const setting& command) {
  const auto words = command_words(command);
  const std::string folder = command.folder();
  try {
    return listing_of_table(
        {output_of(words, folder, limits::csv_bytes), "the output of " + words.front(), usual_arm_columns()},
        "arm");
  } catch (const error& failure) {
    command.fail(failure.what());
  }
}

} // namespace

std::string listing::place(std::size_t row) const {
  return lines.empty() ? source : fmt::format("{}:{}", source, lines[row]);
}

listing read_arms(const setting& value, const options& options) {
  if (value.is_text())
    return listing_of_table(read_csv(value.path(), usual_arm_columns()), "arm");
  if (value.is_list())
    return listing_of_list(value, "arm");
  if (value.find("family") != nullptr)
    return {.rows = family_of(value, options), .source = value.place()};
  value.allow({"grid", "family", "command"});
  if (value.children().size() != 1)
    value.fail("`arms` takes exactly one of `grid`, `family` and `command`.");
  const setting& form = value.children().front();
  return form.key == "grid" ? listing_of_grid(form) : listing_of_output(form);
}

listing read_items(const setting& value) {
  if (value.is_map())
    value.refuse("Give a CSV file, a list or a count.");
  if (value.is_list())
    return listing_of_list(value, "item");
  if (parse_number(value.text))
    return {.rows = *numbered(value.count(1, limits::arms)), .source = value.place()};
  return listing_of_table(read_csv(value.path(), {"item"}), "item");
}

} // namespace topcut
