#include "engine/measured_table.hpp"

#include "arms/pull_rules.hpp"
#include "stats/numbers.hpp"

#include <fmt/core.h>

namespace topcut {
namespace {

void check_row(const table_row& row, const results_table& table, const run_setup& setup) {
  if (row.arm >= setup.problem.arms || row.item >= setup.problem.items.value_or(1) || row.count == 0)
    throw error("A row of the table names an arm or an item that does not exist, or has a count of 0.");
  if (all_allowed({&row.value, 1}, setup.rules))
    return;
  const auto& files = table.scenario.files;
  throw error(
      fmt::format("{}A value of arm {} is {}",
                  row.line > 0 && !files.empty() ? fmt::format("{}:{}: ", files.front(), row.line) : "",
                  setup.arms.roster->names[row.arm], why_not_allowed(row.value, setup.rules)));
}

} // namespace

measured_table::measured_table(const results_table& table, const run_setup& setup)
    : items_(setup.problem.items.value_or(0)), model_(setup.problem.model.value_or(reward_model::normal)),
      cells_(setup.problem.arms), totals_(setup.problem.arms), rows_(setup.problem.arms) {
  std::vector<std::vector<table_row>> by_arm(items_ > 0 ? cells_.size() : 0);
  for (table_row row : table.rows) {
    check_row(row, table, setup);
    row.value = setup.rules.map.to_protocol(row.value);
    rows_[row.arm] += row.count;
    if (items_ > 0)
      by_arm[row.arm].push_back(row);
    else
      totals_[row.arm].merge({row.count, row.value});
  }
  for (arm_index arm = 0; arm < by_arm.size(); ++arm) {
    std::ranges::sort(by_arm[arm], {}, [](const table_row& row) { return std::pair(row.item, row.value); });
    average_repeats(arm, std::exchange(by_arm[arm], {}));
  }
  if (items_ > 0)
    fit_items();
}

void measured_table::average_repeats(arm_index arm, std::span<const table_row> rows) {
  for (std::size_t next = 0; next < rows.size();) {
    const std::size_t item = rows[next].item;
    tally repeats;
    for (; next < rows.size() && rows[next].item == item; ++next)
      repeats.merge({rows[next].count, rows[next].value});
    if (repeats.count > 1 && model_ == reward_model::binary)
      model_ = reward_model::bounded;
    cells_[arm].push_back({static_cast<arm_index>(item), repeats.mean});
    totals_[arm].merge({1, repeats.mean});
  }
}

bool measured_table::has_holes() const {
  return std::ranges::any_of(totals_, [&](const tally& each) { return each.count < items_; });
}

/// Alternates between the arms and the items. The items' effects average 0, so that an arm's effect estimates
/// its mean over all of them.
void measured_table::fit_items() {
  fitted_ = totals_;
  const bool holes = has_holes();
  std::vector<tally> effects;
  for (int sweeps = holes ? 30 : 1; sweeps > 0; --sweeps) {
    effects.assign(items_, {});
    for (arm_index arm = 0; arm < cells_.size(); ++arm)
      for (const cell& each : cells_[arm]) {
        ++effects[each.item].count;
        effects[each.item].mean += each.value - fitted_[arm].mean;
      }
    tally average;
    for (tally& effect : effects)
      if (effect.count > 0)
        average.merge({1, effect.mean /= real(effect.count)});
    for (arm_index arm = 0; arm < cells_.size() && holes; ++arm) {
      double sum = 0;
      for (const cell& each : cells_[arm])
        sum += each.value - effects[each.item].mean;
      fitted_[arm].mean = cells_[arm].empty() ? 0 : sum / real(cells_[arm].size()) + average.mean;
    }
    for (tally& effect : effects)
      effect.mean -= average.mean;
  }
  for (arm_index arm = 0; arm < cells_.size(); ++arm) {
    fitted_[arm].m2 = 0;
    // An arm's own value pulls the item's effect towards it, so the distance is that from the other arms.
    for (const auto& [item, value] : cells_[arm]) {
      const double others = real(effects[item].count - 1);
      fitted_[arm].m2 +=
          square(others > 0 ? (value - fitted_[arm].mean - effects[item].mean) * (others + 1) / others
                            : value - fitted_[arm].mean);
    }
  }
}

} // namespace topcut
