// Answers every question about a source from its definition.

#include "arms/source_definition.hpp"

#include "stats/numbers.hpp"

#include <topcut/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace topcut {

template <class Source>
static source_definition definition_of_held(const Source& values) {
  // Declared here, so that a new source needs no header. One that lacks its definition does not link.
  source_definition definition_of(const Source&); // NOLINT(readability-redundant-declaration)
  return definition_of(values);
}

static source_definition definition_for(const source& values) {
  return std::visit([](const auto& held) { return definition_of_held(held); }, values);
}

void require_each_arm(bool holds, const char* what) {
  if (!holds)
    throw error("pull", fmt::format("The source must give each arm {}.", what));
}

source_traits traits_of(const source& values) {
  return definition_for(values).traits;
}

bool is_paid(const source& values) {
  return traits_of(values).paid;
}

void check_source(const arms& candidates) {
  if (const auto check = definition_for(candidates.source).check)
    check(candidates);
}

void check_pullable(const arms& candidates, std::size_t slots) {
  if (const auto check = definition_for(candidates.source).check_machine)
    check(candidates, slots);
}

std::unique_ptr<sampler> make_sampler(const arms& candidates, const std::stop_token& stop,
                                      const slot_context& slot) {
  const auto make = definition_for(candidates.source).make_sampler;
  if (!make)
    throw error("pull", "These values come in through `ask` and `tell`, and cannot be pulled.");
  return make(candidates, stop, slot);
}

std::optional<std::vector<double>> true_means(const source& values) {
  const auto means = definition_for(values).true_means;
  return means ? std::optional(means()) : std::nullopt;
}

std::optional<std::string> shell_line_for(const arms& candidates, const pull& which) {
  const auto line = definition_for(candidates.source).shell_line;
  return line ? std::optional(line(candidates, which)) : std::nullopt;
}

const std::vector<std::vector<double>>* possible_values(const source& values) {
  return definition_for(values).possible_values;
}

std::optional<rewards> implied_rewards(const source& values) {
  const source_definition known = definition_for(values);
  if (known.traits.unbounded || known.traits.unit_variance)
    return rewards::normal();
  if (known.possible_values == nullptr)
    return std::nullopt;
  auto seen = rewards::range(infinity, -infinity);
  bool binary = true;
  for (const auto& list : *known.possible_values)
    for (const double value : list) {
      seen.min = std::min(seen.min, value);
      seen.max = std::max(seen.max, value);
      binary = binary && (value == 0 || value == 1);
    }
  if (seen.min == seen.max)
    seen.max += std::max(1.0, std::abs(seen.max));
  return binary ? rewards::binary() : seen;
}

void adapt_to_worker(source& values, const pull_function& function) {
  if (auto* program = std::get_if<program_source>(&values))
    program->folder.clear();
  if (auto* own = std::get_if<function_source>(&values))
    own->function = function;
}

} // namespace topcut
