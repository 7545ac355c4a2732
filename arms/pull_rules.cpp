#include "arms/pull_rules.hpp"

#include "arms/source_traits.hpp"
#include "stats/numbers.hpp"

#include <topcut/error.hpp>
#include <topcut/limits.hpp>

#include <fmt/core.h>

namespace topcut {

double value_map::to_protocol(double value) const {
  return scale * (logarithm ? std::log(value) : value) + offset;
}

double value_map::to_user(double value) const {
  const double unscaled = (value - offset) / scale + 0.0; // Adding 0 turns -0 into 0.
  return logarithm ? std::exp(unscaled) : unscaled;
}

pull_rules seeding_of(const arms& candidates, const options& resolved) {
  const bool paired = resolved.paired.value();
  return {.seed = resolved.seed.value(),
          .paired = paired,
          .short_seeds = traits_of(candidates.source).short_seeds,
          .items = paired && candidates.items ? std::optional(candidates.items->size()) : std::nullopt,
          .arms = candidates.size()};
}

void pull_maker::follow(const pull_rules& rules) {
  paired_ = rules.paired;
  short_seeds_ = rules.short_seeds;
  seed_offset_ = rules.seed_offset;
  if (seed_ == rules.seed && item_order_.size() == rules.items.value_or(0))
    return;
  seed_ = rules.seed;
  pull_key_ = stream(rules.seed, purpose::pulls).seed();
  tally_key_ = stream(rules.seed, purpose::tallies).seed();
  item_order_ = permutation(rules.items.value_or(0), stream(rules.seed, purpose::items));
}

void pull_maker::make(std::size_t arm, pull_count first, std::span<pull> pulls) const {
  const pull_count first_seed = first + seed_offset_;
  if (short_seeds_ && first_seed + pulls.size() > short_seed_count)
    throw run_error("An arm has used all 2^31 seeds that a program can be given. Lower the budget.");
  const std::uint64_t key = paired_ ? pull_key_ : long_seed(pull_key_, arm);
  const bool short_seeds = short_seeds_;
  for (std::size_t i = 0; i < pulls.size(); ++i)
    pulls[i] = {arm, short_seeds ? short_seed(key, first_seed + i) : long_seed(key, first_seed + i),
                first + i};
  if (!item_order_.empty())
    for (pull& each : pulls)
      each.item = item_order_[each.item % item_order_.size()];
}

bool all_allowed(std::span<const double> values, const pull_rules& rules) {
  const bool ranged = rules.rewards && rules.rewards->has_range();
  const double floor = rules.map.logarithm ? std::numeric_limits<double>::min() : -limits::magnitude;
  const double least = ranged ? rules.rewards->min : floor;
  const double most = ranged ? rules.rewards->max : limits::magnitude;
  // Counting has no branch that depends on a value, which for coins would be mispredicted half the time.
  std::size_t allowed = 0;
  if (ranged && rules.rewards->model == reward_model::binary)
    for (const double value : values)
      allowed += static_cast<std::size_t>(value * (1 - value) == 0);
  else
    for (const double value : values)
      allowed += static_cast<std::size_t>(value >= least) & static_cast<std::size_t>(value <= most);
  return allowed == values.size();
}

std::string why_not_allowed(double value, const pull_rules& rules) {
  if (!std::isfinite(value))
    return fmt::format("{}, which is no finite number.", value);
  if (rules.rewards && rules.rewards->model == reward_model::binary)
    return fmt::format("{}, but `rewards` is binary. Give only 0 and 1, or declare a range with "
                       "`rewards: {{min: ..., max: ...}}`.",
                       value);
  if (rules.rewards && rules.rewards->has_range())
    return fmt::format("{}, outside the declared `rewards` of {} to {}. Widen the range, or cap the values.",
                       value, rules.rewards->min, rules.rewards->max);
  if (rules.map.logarithm && value < 1)
    return fmt::format("{}, but a relative tolerance needs values above 0. Use an absolute `tolerance`.",
                       value);
  return fmt::format("{}, beyond the limit of {} in size. Rescale the values.", value, limits::magnitude);
}

} // namespace topcut
