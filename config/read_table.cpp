#include "config/read_table.hpp"

#include "stats/numbers.hpp"
#include "text/display.hpp"
#include "text/reading.hpp"

#include <topcut/limits.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace topcut {
namespace {

/// Equal values are merged, since a batch is drawn at a cost for each entry.
replay_source merged_values(std::vector<recorded_value> values, std::size_t arms) {
  std::erase_if(values, [](const recorded_value& each) { return each.count == 0; });
  std::ranges::sort(values, {}, &recorded_value::value);
  replay_source records{std::vector<std::vector<double>>(arms), std::vector<std::vector<pull_count>>(arms)};
  for (const recorded_value& each : values) {
    if (records.values[each.arm].empty() || records.values[each.arm].back() != each.value) {
      records.values[each.arm].push_back(each.value);
      records.counts[each.arm].push_back(0);
    }
    records.counts[each.arm].back() += each.count;
  }
  return records;
}

table_source averaged_values(const std::vector<recorded_value>& values, std::size_t arms, std::size_t items,
                             std::string& sentence) {
  table_source table{std::vector(arms, std::vector(items, not_a_number))};
  std::vector<double> weights(arms * items);
  std::size_t repeats = 0;
  for (const recorded_value& each : values) {
    if (std::isnan(each.value) || each.count == 0)
      continue;
    double& mean = table.columns[each.arm][each.item];
    const double weight = weights[each.arm * items + each.item] += real(each.count);
    repeats += std::isnan(mean) ? 0 : 1;
    mean = std::isnan(mean) ? each.value : std::lerp(mean, each.value, real(each.count) / weight);
  }
  if (repeats > 0)
    sentence += fmt::format(" An arm's values on one item are averaged ({}).", counted(repeats, "repeat"));
  return table;
}

/// The file, with the line of the first missing value of the first arm that lacks one, if it has a line.
std::string place_of_hole(const table_source& table, const std::vector<recorded_value>& values,
                          const std::string& path) {
  for (std::size_t arm = 0; arm < table.columns.size(); ++arm)
    for (std::size_t item = 0; item < table.columns[arm].size(); ++item)
      if (std::isnan(table.columns[arm][item])) {
        const auto hole = std::ranges::find_if(
            values, [&](const auto& each) { return each.arm == arm && each.item == item; });
        return hole == values.end() ? path : fmt::format("{}:{}", path, hole->line);
      }
  return path;
}

} // namespace

table_columns read_columns(const setting& root) {
  table_columns columns;
  const setting* map = root.find("columns");
  if (map == nullptr)
    return columns;
  map->allow({"arm", "item", "value", "count", "ignore", "keep"});
  for (const setting& entry : map->children())
    if (entry.key == "ignore" || entry.key == "keep")
      std::ranges::transform(entry.elements(),
                             std::back_inserter(entry.key == "keep" ? columns.keep : columns.ignore),
                             &setting::word);
    else if (std::ranges::any_of(columns.roles,
                                 [&](const auto& role) { return same_word(role.second, entry.word()); }))
      entry.refuse("That column has another use already. Name a different one.");
    else if (!entry.null)
      columns.roles[entry.key] = entry.word();
  return columns;
}

void check_columns_exist(const setting& root, const table_columns& columns) {
  const setting* map = root.find("columns");
  if (map == nullptr)
    return;
  if (columns.seen.empty())
    map->fail("`columns` names the columns of tables, but this scenario reads none. Remove it.");
  for (const setting& entry : map->children())
    for (const setting& name : entry.elements())
      if (entry.key != "keep" && !name.null && !name.text.starts_with('*') &&
          !columns.seen.contains(lowered(name.text)))
        name.refuse("No table has such a column. The columns are: " +
                    first_few({columns.seen.begin(), columns.seen.end()}, 30) + '.');
}

table_request table_of(const setting& pull, const options& options) {
  const setting* layout = pull.find("layout");
  return {.path = pull.find("replay")->path(),
          .wide = layout != nullptr ? std::optional(layout->choice({"long", "wide"}) == 1) : std::nullopt,
          .correlated = options.correlated.has_value()};
}

source read_replay(const setting& pull, scenario& given, listings& listed, table_columns& columns) {
  table_request request = table_of(pull, given.options);
  request.for_replay = true;
  auto values = read_values(request, listed, columns);
  const std::size_t arms = listed.arms->rows.size();
  if (!listed.items)
    return merged_values(std::move(values), arms);
  const std::size_t items = listed.items->rows.size();
  if (arms * items > limits::table_cells)
    throw error(fmt::format("{}: {} arms on {} items are more cells than the limit of {}. If the arms do not "
                            "share their items, remove the column `item`.",
                            request.path, arms, items, limits::table_cells));
  table_source table = averaged_values(values, arms, items, columns.sentences.back());
  given.places["hole"] = place_of_hole(table, values, request.path);
  return table;
}

} // namespace topcut
