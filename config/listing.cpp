#include "config/listing.hpp"

#include "arms/command.hpp"
#include "arms/json_text.hpp"
#include "config/families.hpp"
#include "config/keys.hpp"
#include "config/words.hpp"
#include "stats/numbers.hpp"
#include "tables/name_index.hpp"
#include "text/reading.hpp"

#include <topcut/error.hpp>
#include <topcut/limits.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace topcut {
namespace {

// `noun` is "arm" or "item" throughout: what a row is, and the column that names it.

/// YAML's own spellings of true, false and null. An empty value is null too.
bool is_literal(const setting& value) {
  static const std::vector<std::string> truths{"true", "True", "TRUE", "false", "False", "FALSE"};
  return !value.quoted && (value.null || value.text.empty() || std::ranges::contains(truths, value.text));
}

std::string json_of(const setting& value) {
  if (value.is_text() && is_literal(value))
    return value.null || value.text.empty() ? "null" : lowered(value.text);
  if (value.is_text())
    return !value.quoted && is_json_number(value.text) ? value.text : json_string(value.text);
  std::vector<std::string> parts;
  for (const setting& part : value.children())
    parts.push_back((value.is_map() ? json_string(part.key) + ':' : "") + json_of(part));
  return fmt::format("{}{}{}", value.is_map() ? '{' : '[', fmt::join(parts, ","), value.is_map() ? '}' : ']');
}

/// A value as it was written, or as JSON if it is a list or a map.
std::string text_of(const setting& value) {
  return value.is_text() ? value.text : json_of(value);
}

cell_type type_of(const setting& value) {
  return !value.is_text() || is_literal(value) ? cell_type::json
         : value.quoted                        ? cell_type::text
                                               : cell_type::untyped;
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
  for (std::size_t i = 0; i < ordered.size(); ++i) {
    if (ordered[i] == nullptr)
      entry.fail(
          fmt::format("This {0} has no `{1}`. Give every {0} the same keys.", noun, first.children()[i].key));
    if (same_word(ordered[i]->key, noun)) {
      rows.names.back() = name_in_list(*ordered[i]);
    } else {
      rows.cells.push_back(text_of(*ordered[i]));
      rows.types.push_back(type_of(*ordered[i]));
    }
  }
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
  return checked(std::move(list), noun);
}

std::vector<std::string> grid_axis(const setting& axis) {
  if (same_word(axis.key, "arm"))
    axis.fail("A grid names its arms itself, so it can have no field `arm`. Rename it.");
  if (axis.is_map())
    axis.refuse("Give a list of values.");
  std::vector<std::string> values;
  std::ranges::transform(axis.elements(), std::back_inserter(values), text_of);
  if (values.empty())
    axis.fail(fmt::format("`{}` has no values. Give at least one.", axis.key));
  if (const auto pair = first_repeat(values))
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
  rows.names.resize(grid_size(grid, axes));
  rows.cells.reserve(rows.size() * axes.size());
  for (std::size_t row = 0; row < rows.size(); ++row)
    for (std::size_t field = 0, stride = rows.size(); field < axes.size(); ++field) {
      stride /= axes[field].size();
      const std::size_t value = row / stride % axes[field].size();
      rows.cells.push_back(axes[field][value]);
      rows.types.push_back(type_of(grid.children()[field].elements()[value]));
    }
  name_by_fields(rows, false);
  if (first_repeat(rows.names) ||
      std::ranges::any_of(rows.names, [](const std::string& name) { return trimmed(name).empty(); }))
    name_by_fields(rows, true);
  return checked(std::move(list), "arm");
}

listing listing_of_file(const setting& file, const std::string& noun, table_columns& columns) {
  return listing_of_table(read_table_file(file.path()), file.path(), noun, columns);
}

listing listing_of_output(const setting& command, table_columns& columns) {
  const auto words = command_words(command);
  const std::string folder = command.folder();
  try {
    return listing_of_table(output_of(words, folder, limits::csv_bytes), "the output of " + words.front(),
                            "arm", columns);
  } catch (const error& failure) {
    command.fail(failure.what());
  }
}

} // namespace

listing read_arms(const setting& value, const options& options, table_columns& columns) {
  if (value.is_text())
    return listing_of_file(value, "arm", columns);
  if (value.is_list())
    return listing_of_list(value, "arm");
  if (value.find("family") != nullptr)
    return {.rows = family_of(value, options), .source = value.place()};
  value.allow({"grid", "family", "command"});
  if (value.children().size() != 1)
    value.fail("`arms` takes exactly one of `grid`, `family` and `command`.");
  const setting& form = value.children().front();
  return form.key == "grid" ? listing_of_grid(form) : listing_of_output(form, columns);
}

listing read_items(const setting& value, table_columns& columns) {
  if (value.is_map())
    value.refuse("Give a file, a list or a count.");
  if (value.is_list())
    return listing_of_list(value, "item");
  if (parse_number(value.text))
    return {.rows = *numbered(value.count(1, limits::arms)), .source = value.place()};
  return listing_of_file(value, "item", columns);
}

} // namespace topcut
