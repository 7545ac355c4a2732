#include "protocols/paired/shared_items.hpp"

#include "stats/numbers.hpp"
#include "stats/stream.hpp"

#include <numeric>

namespace topcut {
namespace {

constexpr pull_count most_held_values = 100'000'000;

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / real(values.size());
}

/// Least squares in closed form, which nested sets of items allow: longer arms fix the item effects for
/// shorter ones. Plain means would not do, as items differ in difficulty.
item_fit fit_nested(const std::vector<std::span<const double>>& values) {
  item_fit fit{std::vector(values.size(), -infinity), std::vector<tally>(values.size())};
  const auto length = [&](arm_index arm) { return values[arm].size(); };
  auto arms = all_arms(values.size());
  std::erase_if(arms, [&](arm_index arm) { return length(arm) == 0; });
  if (arms.empty())
    return fit;
  std::ranges::sort(arms, std::greater{}, [&](arm_index arm) { return std::pair(length(arm), arm); });

  std::vector<double> item_sums(length(arms.front()));
  std::vector<double> item_counts(item_sums.size());
  double offset = 0;
  for (std::size_t i = 0; i < arms.size(); ++i) {
    const auto& own = values[arms[i]];
    if (i > 0 && own.size() < length(arms[i - 1]))
      offset = mean_of(std::span(item_sums).first(own.size())) / real(i);
    const double score = fit.scores[arms[i]] = mean_of(own) - offset;
    for (std::size_t t = 0; t < own.size(); ++t) {
      item_sums[t] += own[t] - score;
      item_counts[t] += 1;
    }
  }

  const std::size_t shared = arms.size() > 1 ? length(arms[1]) : 0;
  std::vector<double> distances;
  for (const arm_index arm : arms) {
    distances.resize(std::min(shared, length(arm)));
    for (std::size_t t = 0; t < distances.size(); ++t) {
      const double own = values[arm][t] - fit.scores[arm];
      distances[t] = own - (item_sums[t] - own) / (item_counts[t] - 1);
    }
    fit.residuals[arm] = tally::of(distances);
  }
  return fit;
}

/// Shifts a later block's scores to agree with the earlier ones on the whole, and then pools the two.
void pool_fits(item_fit& all, const item_fit& later) {
  double shift = 0;
  double weight = 0;
  for (std::size_t arm = 0; arm < all.scores.size(); ++arm) {
    const double before = real(all.residuals[arm].count);
    const double now = real(later.residuals[arm].count);
    if (before > 0 && now > 0) {
      shift += before * now / (before + now) * (all.scores[arm] - later.scores[arm]);
      weight += before * now / (before + now);
    }
  }
  shift = weight > 0 ? shift / weight : 0;
  for (std::size_t arm = 0; arm < all.scores.size(); ++arm) {
    tally pooled{all.residuals[arm].count, all.scores[arm]};
    pooled.merge({later.residuals[arm].count, later.scores[arm] + shift});
    all.scores[arm] = pooled.mean;
    all.residuals[arm].merge(later.residuals[arm]);
  }
}

} // namespace

std::size_t shared_items::add_block() {
  if (blocks_.empty() || blocks_.back().length > 0)
    blocks_.push_back({std::vector<std::vector<double>>(problem_.arms)});
  return blocks_.size() - 1;
}

std::span<const double> shared_items::values(std::size_t block, arm_index arm) const {
  return in_ledger() ? cells_.values(arm) : blocks_[block].values[arm];
}

pull_count shared_items::room(std::size_t block, arm_index arm) const {
  return problem_.items.value_or(most_pulls) - unseen_ + blocks_[block].length - values(block, arm).size();
}

void shared_items::extend(plan& jobs, std::size_t block, arm_index arm, pull_count count) const {
  jobs.keep_values = true;
  pull_count held = values(block, arm).size();
  if (in_ledger()) {
    jobs.pull(arm, count, held);
    return;
  }
  for (const batch& range : blocks_[block].numbers) {
    const pull_count passed = std::min(held, range.count);
    const pull_count behind = std::min(count, range.count - passed);
    jobs.pull(arm, behind, range.first + passed);
    held -= passed;
    count -= behind;
  }
  jobs.pull(arm, count, unseen_);
}

void shared_items::take(std::size_t block, std::span<const batch> batches, std::span<const double> values) {
  held_ += values.size();
  if (block < fitted_blocks_)
    fitted_blocks_ = 0;
  if (in_ledger())
    return;
  value_block& into = blocks_[block];
  const pull_count first_new = unseen_;
  for (const batch& job : batches) {
    auto& own = into.values[job.arm];
    const auto fresh = values.first(job.count);
    own.append_range(fresh);
    values = values.subspan(job.count);
    unseen_ = std::max(unseen_, job.first + job.count);
  }
  into.numbers.push_back({.count = unseen_ - first_new, .first = first_new});
  into.length += unseen_ - first_new;
}

bool shared_items::can_hold(pull_count more) const {
  return held_ + more <= most_held_values;
}

item_fit shared_items::fit_block(std::size_t block) const {
  std::vector<std::span<const double>> rows(problem_.arms);
  for (arm_index arm = 0; arm < rows.size(); ++arm)
    rows[arm] = values(block, arm);
  return fit_nested(rows);
}

item_fit shared_items::fit() {
  const auto with_block = [&](std::size_t block) {
    item_fit all = block == 0 ? fit_block(0) : earlier_fit_;
    if (block > 0)
      pool_fits(all, fit_block(block));
    return all;
  };
  for (; fitted_blocks_ + 1 < blocks_.size(); ++fitted_blocks_)
    earlier_fit_ = with_block(fitted_blocks_);
  return with_block(fitted_blocks_);
}

} // namespace topcut
