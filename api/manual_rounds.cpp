#include "api/manual_rounds.hpp"

#include "api/replay.hpp"
#include "engine/run_state.hpp"
#include "stats/numbers.hpp"

#include <topcut/limits.hpp>

#include <fmt/core.h>

namespace topcut {
namespace {

/// Spreadsheets keep 15 digits, so a value that has been through one may come back a little changed.
bool same_number(double a, double b) {
  return std::abs(a - b) <= 1e-14 * std::abs(a);
}

bool same_measurement(const measurement& a, const measurement& b) {
  return same_number(a.value, b.value) && a.pulls == b.pulls &&
         same_number(a.sd.value_or(-1), b.sd.value_or(-1));
}

} // namespace

manual_rounds::manual_rounds(run_setup setup) : manual_rounds(std::move(setup), std::nullopt, {}) {
  const options& options = setup_.options;
  if (options.store.empty())
    return;
  run_file::check_free(options.store);
  file_ = run_file::create(options.store, setup_.arms, options);
}

manual_rounds::manual_rounds(run_setup setup, std::optional<run_file> file, stored_run stored)
    : setup_(std::move(setup)), file_(std::move(file)), run_(setup_), result_(std::move(stored.result)) {
  maker_.follow(setup_.rules);
  const pull_index pulls(std::move(stored.pulls));
  open_round(pulls, stored.totals);
  play_complete_rounds(pulls, stored.totals);
}

void manual_rounds::add_request(arm_index arm, pull_count number, pull_count pulls) {
  request next{
      .id = requests_.size() + 1, .round = run_.so_far().rounds + 1, .pull = {.arm = arm}, .pulls = pulls};
  if (!takes_totals())
    maker_.make(arm, number, {&next.pull, 1});
  requests_.push_back(next);
  numbers_.push_back(number);
}

void manual_rounds::open_round(const pull_index& pulls, std::span<const told_total> totals) {
  first_open_ = requests_.size();
  open_plan_ = run_.next();
  if (open_plan_ != nullptr && !takes_totals() && open_plan_->cost() > limits::manual_pulls) {
    const auto reason = fmt::format("A round of {} pulls is more than the limit of {} for a manual run. Use "
                                    "`{{manual: totals}}`, a smaller budget or a wider tolerance.",
                                    open_plan_->cost(), limits::manual_pulls);
    if (requests_.empty())
      throw error("pull", reason);
    run_.stop(reason);
    open_plan_ = nullptr;
  }
  if (open_plan_ == nullptr)
    return;

  if (takes_totals())
    for (const batch& job : open_plan_->batches)
      add_request(job.arm, job.first, job.count);
  else
    for (const plan& share : split_plan(*open_plan_, setup_.split).shares)
      for (const batch& job : share.batches)
        add_request(job.arm, job.first, 1);
  if (const auto& job = open_plan_->joint)
    for (pull_count number = job->first; number < job->first + job->count; ++number)
      for (const arm_index arm : job->arms)
        add_request(arm, number, 1);

  told_.resize(requests_.size());
  const auto key = [](const told_total& total) { return std::pair(total.round, std::size_t{total.arm}); };
  for (const request& each : std::span(requests_).subspan(first_open_)) {
    if (const auto value = pulls.find(static_cast<arm_index>(each.pull.arm), numbers_[each.id - 1]))
      told_[each.id - 1] = {each.id, *value, 1};
    for (const told_total& total :
         std::ranges::equal_range(totals, std::pair(each.round, each.pull.arm), {}, key))
      told_[each.id - 1] = {each.id, total.sum, total.pulls, total.sd};
  }
}

/// Each mean counts with its planned pulls, whatever number was made. Open arms then have the same weight in
/// each round, so that a good or a bad week cannot favour one.
round_outcome manual_rounds::totals_outcome() const {
  round_outcome round{.time = busiest_share(*open_plan_, setup_.problem.agents)};
  for (std::size_t i = first_open_; i < requests_.size(); ++i) {
    const measurement& total = told_[i].value();
    const double planned = real(requests_[i].pulls);
    const double made = real(total.pulls.value());
    const double mean = total.value / made;
    const bool binary = setup_.rules.rewards && setup_.rules.rewards->model == reward_model::binary;
    const double variance = binary ? mean * (1 - mean) : square(total.sd.value_or(not_a_number));
    // This spread gives the planned count the standard error of the real one. Without an `sd` there is none.
    const tally planned_pulls{requests_[i].pulls, mean, variance * planned * planned / made};
    round.results.tallies.push_back(planned_pulls.mapped(setup_.rules.map.scale, setup_.rules.map.offset));
    round.results.pulls += requests_[i].pulls;
  }
  return round;
}

void manual_rounds::play_complete_rounds(const pull_index& pulls, std::span<const told_total> totals) {
  const auto is_told = [](const auto& value) { return value.has_value(); };
  while (open_plan_ != nullptr && std::ranges::all_of(std::span(told_).subspan(first_open_), is_told)) {
    pull_log known;
    for (std::size_t i = first_open_; i < requests_.size(); ++i)
      known.add(static_cast<arm_index>(requests_[i].pull.arm), numbers_[i], told_[i]->value);
    run_.take(takes_totals() ? totals_outcome()
                             : replay_round(setup_, *open_plan_, std::move(known)).value());
    open_round(pulls, totals);
  }
  if (open_plan_ != nullptr || result_)
    return;
  result_ = standing();
  if (file_)
    file_->store_result(*result_);
}

std::vector<request> manual_rounds::ask() const {
  std::vector<request> missing;
  for (std::size_t i = first_open_; i < requests_.size() && !result_; ++i)
    if (!told_[i])
      missing.push_back(requests_[i]);
  return missing;
}

std::optional<std::string> manual_rounds::fault_in(const measurement& value) const {
  const pull_count pulls = value.pulls.value();
  if (pulls == 0 || pulls > most_pulls || (!takes_totals() && pulls != 1))
    return fmt::format("`pulls` is {}. Give the number that was made, at least 1.", pulls);
  if (value.sd && !(*value.sd >= 0 && *value.sd <= limits::magnitude))
    return fmt::format("`sd` is {}. Give the standard deviation of one pull, or leave it blank.", *value.sd);
  pull_rules rules = setup_.rules;
  if (takes_totals() && rules.rewards && rules.rewards->has_range())
    rules.rewards->model = reward_model::bounded;
  const double mean = value.value / real(pulls);
  if (all_allowed({&mean, 1}, rules))
    return std::nullopt;
  return (takes_totals() ? "`sum` over `pulls` is " : "The value is ") + why_not_allowed(mean, rules);
}

std::size_t manual_rounds::tell(std::span<const measurement> values, bool replace) {
  std::map<std::size_t, measurement> news;
  for (std::size_t i = 0; i < values.size(); ++i) {
    measurement value = values[i];
    if (value.id < 1 || value.id > requests_.size())
      throw bad_measurement(
          i, fmt::format("Pull {} has not been asked for. Use the rows that `ask` gives.", value.id));
    value.pulls = value.pulls.value_or(requests_[value.id - 1].pulls);
    if (const auto fault = fault_in(value))
      throw bad_measurement(i, *fault);
    if (const auto [first, is_new] = news.emplace(value.id, value); !same_measurement(first->second, value))
      throw bad_measurement(
          i, fmt::format("This was already given above, as {}. Keep one of the two.", first->second.value));
    const auto& stored = told_[value.id - 1];
    const bool closed = value.id <= first_open_;
    if (stored && !same_measurement(*stored, value) && (closed || !replace))
      throw bad_measurement(i, fmt::format("This differs from the stored {}. {}", stored->value,
                                           closed ? "Its round has been played, so it can no longer change."
                                                  : "To correct it, use `--replace`."));
  }
  std::erase_if(news, [&](const auto& each) {
    return told_[each.first - 1] && same_measurement(*told_[each.first - 1], each.second);
  });
  if (file_ && !news.empty())
    store(news);
  for (const auto& [id, value] : news)
    told_[id - 1] = value;
  play_complete_rounds({}, {});
  return news.size();
}

void manual_rounds::store(const std::map<std::size_t, measurement>& news) {
  pull_log log;
  std::vector<batch> replaced;
  std::vector<told_total> totals;
  for (const auto& [id, value] : news) {
    const request& options = requests_[id - 1];
    // One range for each pull, so that any of them can be replaced.
    const batch range{static_cast<arm_index>(options.pull.arm), 1, numbers_[id - 1]};
    log.append({{range}, {value.value}});
    if (told_[id - 1])
      replaced.push_back(range);
    totals.push_back({options.round, range.arm, value.pulls.value(), value.value, value.sd});
  }
  takes_totals() ? file_->add_totals(totals) : file_->add_pulls(log, replaced);
}

void manual_rounds::count_real_pulls(result& found) const {
  std::vector<pull_count> by_arm(found.arms.size());
  found.pulls = 0;
  for (round_summary& round : found.history)
    round.pulls = 0;
  for (const request& each : std::span(requests_).first(first_open_)) {
    const pull_count made = told_[each.id - 1]->pulls.value();
    by_arm[each.pull.arm] += made;
    found.history[each.round - 1].pulls += made;
    found.pulls += made;
  }
  for (arm_result& row : found.arms)
    row.pulls = by_arm[row.arm];
}

result manual_rounds::standing() const {
  if (result_)
    return *result_;
  result found = run_.result(open_plan_ != nullptr ? std::optional(status::waiting) : std::nullopt);
  if (takes_totals())
    count_real_pulls(found);
  return found;
}

} // namespace topcut
