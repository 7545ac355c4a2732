#include "arms/source_traits.hpp"

#include "arms/bare_list.hpp"
#include "arms/program.hpp"
#include "arms/simulated.hpp"
#include "stats/numbers.hpp"
#include "text/reading.hpp"

#include <topcut/error.hpp>
#include <topcut/limits.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace topcut {
namespace {

void require_each_arm(bool holds, const char* what) {
  if (!holds)
    throw error("pull", fmt::format("The source must give each arm {}.", what));
}

bool all_within(const std::vector<double>& values, std::size_t count, double least, double most) {
  return values.size() == count &&
         std::ranges::all_of(values, [&](double value) { return value >= least && value <= most; });
}

void check_parts(const auto& /*values*/, const arms& /*candidates*/) {}

void check_parts(const bernoulli_source& coins, const arms& candidates) {
  require_each_arm(all_within(coins.means, candidates.size(), 0, 1), "a mean from 0 to 1");
}

void check_parts(const normal_source& laws, const arms& candidates) {
  require_each_arm(all_within(laws.means, candidates.size(), -limits::magnitude, limits::magnitude) &&
                       all_within(laws.sds, candidates.size(), 0, limits::magnitude),
                   "a mean, and an sd of at least 0");
}

void check_parts(const correlation_source& law, const arms& candidates) {
  check_correlation_matrix(law, *candidates.roster);
}

void check_parts(const replay_source& records, const arms& candidates) {
  require_each_arm(records.values.size() == candidates.size() && records.counts.size() == candidates.size(),
                   "values and their counts");
  for (std::size_t arm = 0; arm < candidates.size(); ++arm) {
    const auto& counts = records.counts[arm];
    if (counts.size() != records.values[arm].size() || std::reduce(counts.begin(), counts.end()) == 0)
      throw error("pull", fmt::format("Arm {} has no recorded value. Give it one, or remove it.",
                                      candidates.roster->names[arm]));
  }
}

void check_parts(const table_source& table, const arms& candidates) {
  const auto fits = [&](const auto& column) {
    return candidates.items && column.size() == candidates.items->size();
  };
  require_each_arm(table.columns.size() == candidates.size() && std::ranges::all_of(table.columns, fits),
                   "a column with a cell for each item");
}

void check_parts(const program_source& program, const arms& candidates) {
  check_program(program, candidates);
}

void check_parts(const manual_source& /*values*/, const arms& candidates) {
  // A sheet shows every field, so a column of numbers under its header is in use.
  for (const auto& [rows, noun] : {std::pair(candidates.roster, "arm"), std::pair(candidates.items, "item")})
    if (rows && !rows->cells.empty() && !parse_number(rows->cells.front()))
      refuse_bare_list(rows.get(), noun);
}

source_traits traits(const function_source& values) {
  return {.paid = true, .one_slot = true, .on_failure = values.on_failure};
}
source_traits traits(const bernoulli_source& /*values*/) {
  return {};
}
source_traits traits(const normal_source& /*values*/) {
  return {.unbounded = true};
}
source_traits traits(const correlation_source& law) {
  return {.unit_variance = true, .correlations = &law.matrix};
}
source_traits traits(const replay_source& /*values*/) {
  return {.resampled = true};
}
source_traits traits(const table_source& table) {
  return {.table = &table};
}
source_traits traits(const manual_source& values) {
  return {.paid = true, .manual = true, .totals = values.totals, .ignores_seed = true, .short_seeds = true};
}
source_traits traits(const program_source& program) {
  const auto has_seed = [](const std::string& word) { return word.find("{seed}") != std::string::npos; };
  return {.paid = true,
          .timed = program.timed(),
          .ignores_seed =
              program.timed() || (!program.server && std::ranges::none_of(program.words, has_seed)),
          .short_seeds = true,
          .one_slot = program.timed(),
          .on_failure = program.on_failure};
}

} // namespace

source_traits traits_of(const source& values) {
  return std::visit([](const auto& held) { return traits(held); }, values);
}

void check_source(const arms& candidates) {
  std::visit([&](const auto& values) { check_parts(values, candidates); }, candidates.source);
}

const std::vector<std::vector<double>>* possible_values(const source& values) {
  static const std::vector<std::vector<double>> coin{{0, 1}};
  if (const auto* records = std::get_if<replay_source>(&values))
    return &records->values;
  if (const auto* table = std::get_if<table_source>(&values))
    return &table->columns;
  return std::holds_alternative<bernoulli_source>(values) ? &coin : nullptr;
}

std::optional<rewards> implied_rewards(const source& values) {
  if (std::holds_alternative<normal_source>(values) || std::holds_alternative<correlation_source>(values))
    return rewards::normal();
  const auto* lists = possible_values(values);
  if (lists == nullptr)
    return std::nullopt;
  auto seen = rewards::range(infinity, -infinity);
  bool binary = true;
  for (const auto& list : *lists)
    for (const double value : list) {
      seen.min = std::min(seen.min, value);
      seen.max = std::max(seen.max, value);
      binary = binary && (value == 0 || value == 1);
    }
  if (seen.min == seen.max)
    seen.max += std::max(1.0, std::abs(seen.max));
  return binary ? rewards::binary() : seen;
}

} // namespace topcut
