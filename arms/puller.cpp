#include "arms/puller.hpp"

#include "arms/pull_log.hpp"
#include "arms/row_walk.hpp"
#include "stats/numbers.hpp"

#include <array>
#include <numeric>
#include <utility>

namespace topcut {
namespace {

constexpr std::size_t block_size = 256;
constexpr std::size_t window_size = 4 * block_size;

std::size_t rows_in_window(std::size_t width) {
  return std::max<std::size_t>(1, window_size / width);
}

} // namespace

tally tally_in_blocks(std::span<const double> values) {
  tally sum;
  for (std::size_t done = 0; done < values.size(); done += block_size)
    sum.merge(tally::of(values.subspan(done, std::min(block_size, values.size() - done))));
  return sum;
}

void add_observations(std::span<const double> values, std::size_t width, outcome& results) {
  results.joint.arms = width;
  results.joint_arms.resize(width);
  std::vector<double> column;
  while (!values.empty()) {
    const auto rows = values.first(std::min(values.size(), rows_in_window(width) * width));
    values = values.subspan(rows.size());
    results.joint.add_rows(rows);
    for (std::size_t position = 0; position < width; ++position) {
      column.clear();
      for (std::size_t i = position; i < rows.size(); i += width)
        if (!std::isnan(rows[i]))
          column.push_back(rows[i]);
      results.joint_arms[position].merge(tally::of(column));
    }
  }
}

puller::puller(sampler& source, std::shared_ptr<const roster> names, pull_watch watch)
    : source_(source), requester_(source, std::move(names), std::move(watch)) {}

void puller::follow(const pull_rules& rules, pull_log known) {
  rules_ = rules;
  maker_.follow(rules);
  known_ = pull_index(std::move(known));
}

void puller::begin(bool interleave, bool itemize) {
  interleave_ = interleave;
  itemize_ = itemize;
  window_.size = 0;
  blocks_.clear();
}

void puller::end(outcome& results) {
  requester_.meter().take_timings(results.details);
  if (!itemize_ && !results.details.empty())
    merge_by_arm(results.details);
}

bool puller::summarize(const batch& job, tally& into) {
  auto random = maker_.tally_stream(job.arm, job.first);
  const auto drawn = source_.summarize(label(job.arm), job.count, random);
  if (drawn)
    into = drawn->mapped(rules_.map.scale, rules_.map.offset);
  return drawn.has_value();
}

void puller::pull(std::span<const batch> batches, std::span<tally> tallies, bool keep_values,
                  outcome& results) {
  if (!interleave_ || batches.size() == 1) {
    pull_in_turn(batches, tallies, keep_values, results);
    return;
  }
  auto values = pull_interleaved(batches, results);
  results.pulls += values.size();
  std::span<const double> rest(values);
  for (std::size_t i = 0; i < batches.size(); ++i) {
    tallies[i] = tally_in_blocks(rest.first(batches[i].count));
    rest = rest.subspan(batches[i].count);
  }
  if (keep_values)
    results.values = std::move(values);
}

/// Gives the values batch by batch.
std::vector<double> puller::pull_interleaved(std::span<const batch> batches, outcome& results) {
  std::vector<std::size_t> next_of_batch;
  next_of_batch.reserve(batches.size());
  std::size_t total = 0;
  for (const batch& job : batches)
    next_of_batch.push_back(std::exchange(total, total + job.count));
  std::vector<double> values(total);
  std::array<std::uint32_t, window_size> batch_at{};
  std::size_t queued = 0;
  const auto fetch_queued = [&] {
    window_.size = std::exchange(queued, 0);
    const auto fetched = fetch(1, results);
    for (std::size_t i = 0; i < fetched.size(); ++i)
      values[next_of_batch[batch_at[i]]++] = fetched[i];
  };
  window_.extend(window_size);
  for (row_walk rows(batches, rules_.paired, rules_.seed); !rows.done(); rows.advance(1)) {
    topcut::pull made;
    bool is_shared = false; // The pulls of a paired row differ only in their arms.
    for (const std::uint32_t member : rows.shuffled()) {
      const std::size_t arm = label(batches[member].arm);
      const pull_count number = rows.number(member);
      if (!std::exchange(is_shared, rules_.paired))
        maker_.make(arm, number, {&made, 1});
      window_.pulls[queued] = {arm, made.seed, made.item};
      window_.numbers[queued] = number;
      batch_at[queued] = member;
      if (++queued == window_size)
        fetch_queued();
    }
  }
  fetch_queued();
  return values;
}

void puller::pull_in_turn(std::span<const batch> batches, std::span<tally> tallies, bool keep_values,
                          outcome& results) {
  const bool may_summarize = !keep_values && !rules_.map.logarithm;
  pull_count summarized = 0;
  for (std::size_t i = 0; i < batches.size(); ++i) {
    const batch& job = batches[i];
    results.pulls += job.count;
    tallies[i] = {};
    if (may_summarize && summarize(job, tallies[i])) {
      summarized += job.count;
      continue;
    }
    for (pull_count done = 0; done < job.count; done += block_size) {
      const std::size_t size = std::min<pull_count>(block_size, job.count - done);
      if (window_.size + size > window_size)
        fold_blocks(keep_values, results);
      enqueue(job.arm, job.first + done, size);
      blocks_.push_back({&tallies[i], size});
    }
  }
  if (!blocks_.empty())
    fold_blocks(keep_values, results);
  requester_.meter().count_progress(summarized);
  requester_.throw_if_stopped();
}

void puller::enqueue(arm_index arm, pull_count first, std::size_t count) {
  const std::size_t start = window_.extend(count);
  maker_.make(label(arm), first, std::span(window_.pulls).subspan(start, count));
  const auto numbers = std::span(window_.numbers).subspan(start, count);
  std::ranges::iota(numbers, first);
}

std::span<const double> puller::fetch(std::size_t width, outcome& results) {
  requester_.fill(window_, width, rules_, known_);
  requester_.meter().count_progress(window_.size);
  if (window_.has_details())
    take_details(results);
  const auto values = std::span(window_.values).first(std::exchange(window_.size, 0));
  if (rules_.on_failure)
    for (std::size_t i = 0; i < values.size(); ++i)
      if (std::isnan(values[i])) {
        values[i] = *rules_.on_failure;
        results.failed.push_back(window_.arm(i));
      }
  const value_map map = rules_.map;
  if (map.logarithm)
    for (double& value : values)
      value = std::log(value);
  if (map.scale != 1 || map.offset != 0)
    for (double& value : values)
      value = map.scale * value + map.offset;
  return values;
}

void puller::take_details(outcome& results) const {
  for (std::size_t i = 0; i < window_.size; ++i) {
    arm_details details = details_of(window_.arm(i), window_.at(i));
    if (details.cost.count == 0 && details.extras.empty())
      continue;
    if (itemize_)
      results.details.push_back(std::move(details));
    else
      add_details(results.details, std::move(details));
  }
}

void puller::fold_blocks(bool keep_values, outcome& results) {
  auto values = fetch(1, results);
  if (keep_values)
    results.values.append_range(values);
  for (const block& each : blocks_) {
    each.into->merge(tally::of(values.first(each.size)));
    values = values.subspan(each.size);
  }
  blocks_.clear();
}

void puller::observe(const joint_job& job, outcome& results) {
  const std::size_t width = job.arms.size();
  results.pulls += job.count * width;
  for (pull_count done = 0; done < job.count; done += rows_in_window(width)) {
    for (pull_count row = done; row < std::min(job.count, done + rows_in_window(width)); ++row)
      for (const arm_index arm : job.arms)
        enqueue(arm, job.first + row, 1);
    const auto values = fetch(width, results);
    add_observations(values, width, results);
    if (itemize_)
      results.values.append_range(values);
  }
}

} // namespace topcut
