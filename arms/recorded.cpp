#include "arms/recorded.hpp"

#include "arms/simulated.hpp"
#include "arms/source_definition.hpp"
#include "stats/numbers.hpp"

#include <topcut/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace topcut {
namespace {

bool is_gap(double cell) {
  return std::isnan(cell);
}

class replay_sampler final : public independent_sampler {
public:
  explicit replay_sampler(const replay_source& records) : records_(records), ends_(records.counts) {
    for (auto& counts : ends_)
      std::partial_sum(counts.begin(), counts.end(), counts.begin());
  }

  /// A multinomial draw, as one binomial for each distinct value. A small batch is quicker pull by pull.
  std::optional<tally> summarize(std::size_t arm, pull_count count, stream& random) override {
    const auto& values = records_.values[arm];
    tally drawn;
    if (count < values.size()) {
      while (drawn.count < count)
        drawn.merge({1, draw(arm, random)});
      return drawn;
    }
    pull_count weight_left = ends_[arm].back();
    for (std::size_t i = 0; drawn.count < count; ++i) {
      const pull_count weight = records_.counts[arm][i];
      drawn.merge({random.binomial(count - drawn.count, real(weight) / real(weight_left)), values[i]});
      weight_left -= weight;
    }
    return drawn;
  }

private:
  double draw(std::size_t arm, stream& random) override {
    const auto& ends = ends_[arm];
    const auto position = std::ranges::upper_bound(ends, random.below(ends.back())) - ends.begin();
    return records_.values[arm][static_cast<std::size_t>(position)];
  }

  const replay_source& records_;
  std::vector<std::vector<pull_count>> ends_; ///< Running totals of the counts.
};

class table_sampler final : public sampler {
public:
  explicit table_sampler(const table_source& table) : table_(table) {}

  void sample(std::span<const pull> pulls, std::span<double> values, std::size_t /*width*/) override {
    for (std::size_t i = 0; i < pulls.size(); ++i)
      values[i] = table_.columns[pulls[i].arm][pulls[i].item];
  }

  bool has_gaps() const override { return true; }

private:
  const table_source& table_;
};

std::vector<double> recorded_means(const replay_source& values) {
  std::vector<double> means;
  for (std::size_t arm = 0; arm < values.values.size(); ++arm) {
    tally all;
    for (std::size_t i = 0; i < values.values[arm].size(); ++i)
      all.merge({values.counts[arm][i], values.values[arm][i]});
    means.push_back(all.mean);
  }
  return means;
}

std::vector<double> recorded_means(const table_source& values) {
  std::vector<double> means;
  for (auto column : values.columns) {
    std::erase_if(column, is_gap);
    means.push_back(tally::of(column).mean);
  }
  return means;
}

void check_recorded_values(const replay_source& records, const roster& arms) {
  require_each_arm(records.values.size() == arms.size() && records.counts.size() == arms.size(),
                   "values and their counts");
  for (std::size_t arm = 0; arm < arms.size(); ++arm) {
    const auto& counts = records.counts[arm];
    if (counts.size() != records.values[arm].size() || std::reduce(counts.begin(), counts.end()) == 0)
      throw error("pull",
                  fmt::format("Arm {} has no recorded value. Give it one, or remove it.", arms.names[arm]));
  }
}

void check_table_shape(const table_source& table, const arms& candidates) {
  const auto fits = [&](const auto& column) {
    return candidates.items && column.size() == candidates.items->size();
  };
  require_each_arm(table.columns.size() == candidates.size() && std::ranges::all_of(table.columns, fits),
                   "a column with a cell for each item");
}

} // namespace

std::unique_ptr<sampler> sampler_for(const replay_source& values) {
  return std::make_unique<replay_sampler>(values);
}

source_definition definition_of(const replay_source& records) {
  return {.traits = {.pull_is = "one value drawn from a recorded table", .resampled = true},
          .check = [&](const arms& candidates) { check_recorded_values(records, *candidates.roster); },
          .make_sampler = [&](const auto&... /*context*/) { return sampler_for(records); },
          .true_means = [&] { return recorded_means(records); },
          .possible_values = &records.values};
}

source_definition definition_of(const table_source& table) {
  return {.traits = {.pull_is = "one cell of a recorded table", .table = &table},
          .check = [&](const arms& candidates) { check_table_shape(table, candidates); },
          .make_sampler = [&](const auto&... /*context*/) { return std::make_unique<table_sampler>(table); },
          .true_means = [&] { return recorded_means(table); },
          .possible_values = &table.columns};
}

std::vector<arm_index> constant_columns(const table_source& table) {
  std::vector<arm_index> constant;
  for (arm_index arm = 0; arm < table.columns.size(); ++arm) {
    const auto& column = table.columns[arm];
    const auto first = std::ranges::find_if_not(column, is_gap);
    if (std::all_of(first, column.end(), [&](double cell) { return is_gap(cell) || cell == *first; }))
      constant.push_back(arm);
  }
  return constant;
}

replay_source without_items(const table_source& table) {
  replay_source records;
  for (auto column : table.columns) {
    std::erase_if(column, is_gap);
    std::ranges::sort(column);
    auto& values = records.values.emplace_back();
    auto& counts = records.counts.emplace_back();
    for (const double value : column) {
      if (values.empty() || values.back() != value) {
        values.push_back(value);
        counts.push_back(0);
      }
      ++counts.back();
    }
  }
  return records;
}

} // namespace topcut
