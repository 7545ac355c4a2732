#include "api/manual_rounds.hpp"

#include "api/replay.hpp"
#include "engine/agent_work.hpp"
#include "stats/numbers.hpp"

#include <topcut/limits.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace topcut {
namespace {

/// Spreadsheets keep 15 digits, so a value that has been through one may come back a little changed.
bool same_number(double a, double b) {
  return std::abs(a - b) <= 1e-14 * std::abs(a);
}

bool same_measurement(const measurement& a, const measurement& b) {
  return same_number(a.value, b.value) && a.pulls == b.pulls &&
         same_number(a.sd.value_or(-1), b.sd.value_or(-1)) &&
         same_number(a.cost.value_or(-1), b.cost.value_or(-1));
}

std::string in_words(const measurement& value) {
  return value.cost ? fmt::format("{} at a cost of {}", value.value, *value.cost)
                    : fmt::format("{}", value.value);
}

} // namespace

manual_rounds::manual_rounds(checked_run run)
    : setup_(std::move(run.setup)), takes_totals_(setup_.source().totals), file_(std::move(run.file)),
      first_id_(run.stored.numbering.first_request), requests_(std::move(run.stored.requests)),
      saved_requests_(requests_.size()), result_(std::move(run.stored.result)) {
  maker_.follow(setup_.rules);
  for (const stored_request& each : requests_)
    ids_[{each.arm, each.number}] = each.id;
  for_each_pull(run.stored, [&](const stored_pull& each) {
    if (!each.reused)
      told_[{each.arm, each.number}] = {.value = each.record.value, .pulls = 1, .cost = each.record.cost};
  });
  for (const told_total& each : run.stored.totals)
    told_[{each.arm, each.round}] = {
        .value = each.sum, .pulls = each.pulls, .sd = each.sd, .cost = each.cost};
  replay();
  if (!setup_.options.store.empty()) {
    file_ = create_file(setup_, std::move(run.stored.reused));
    save();
  }
}

auto manual_rounds::key_of(std::size_t id) const -> pull_key {
  const stored_request& asked = requests_[id - first_id_];
  return {asked.arm, asked.number};
}

std::optional<request> manual_rounds::find(std::size_t id) const {
  if (id < first_id_ || id - first_id_ >= requests_.size())
    return std::nullopt;
  const stored_request& stored = requests_[id - first_id_];
  request asked{id, stored.round, {.arm = stored.arm}, stored.pulls};
  if (!takes_totals_)
    maker_.make(stored.arm, stored.number, {&asked.pull, 1});
  return asked;
}

std::size_t manual_rounds::id_of(arm_index arm, pull_count number) {
  const auto [entry, is_new] = ids_.try_emplace({arm, number}, first_id_ + requests_.size());
  if (is_new)
    requests_.push_back({entry->second, takes_totals_ ? number : run_->so_far().rounds + 1, arm, number});
  return entry->second;
}

void manual_rounds::replay() {
  run_changes told;
  for (const auto& [key, value] : told_)
    add_to(told, key, value);
  run_.emplace(setup_, pull_index(std::move(told.pulls)));
  played_totals_.clear();
  last_told_round_ = 0;
  play_on();
  for (const stored_request& each : requests_)
    if (told_.contains({each.arm, each.number}))
      last_told_round_ = std::max(last_told_round_, each.round);
}

void manual_rounds::play_on() {
  waiting_ = false;
  play_to_end(*run_, [&](const plan& jobs) -> std::optional<round_outcome> {
    if (!takes_totals_ && jobs.cost() > limits::manual_pulls) {
      const auto reason =
          fmt::format("A round of {} pulls is more than the limit of {} for a manual run. Use "
                      "`{{manual: totals}}`, a smaller budget or a wider tolerance.",
                      jobs.cost(), limits::manual_pulls);
      if (requests_.empty() && told_.empty())
        throw error("pull", reason);
      run_->stop(reason);
      return std::nullopt;
    }
    open_round(jobs);
    auto round = finish_round(jobs);
    waiting_ = !round;
    return round;
  });
}

void manual_rounds::open_round(const plan& jobs) {
  const std::size_t round = run_->so_far().rounds + 1;
  open_ids_.clear();
  const auto ask_for = [&](arm_index arm, pull_count number, pull_count pulls) {
    if (setup_.reused.find(arm, number))
      return;
    stored_request& asked = requests_[id_of(arm, number) - first_id_];
    asked.round = round;
    asked.pulls = pulls;
    open_ids_.push_back(asked.id);
  };
  for (const batch& job : takes_totals_ ? jobs.batches : sheet_order(jobs, setup_.problem.seed))
    ask_for(job.arm, takes_totals_ ? round : job.first, job.count);
  if (const auto& job = jobs.joint)
    for (pull_count number = job->first; number < job->first + job->count; ++number)
      for (const arm_index arm : job->arms)
        ask_for(arm, number, 1);
}

/// Empty while a value of the open round is missing.
std::optional<round_outcome> manual_rounds::finish_round(const plan& jobs) {
  if (!std::ranges::all_of(open_ids_, [&](std::size_t id) { return told_.contains(key_of(id)); }))
    return std::nullopt;
  run_changes told{.pulls = setup_.reused.within(jobs)};
  for (const std::size_t id : open_ids_)
    add_to(told, key_of(id), told_.at(key_of(id)));
  if (!takes_totals_)
    return replay_round(setup_, jobs, std::move(told.pulls));
  totals_round& round = played_totals_.emplace_back();
  for (std::size_t i = 0; i < told.totals.size(); ++i)
    round.push_back({jobs.batches[i].count, told.totals[i]});
  return round_outcome{outcome_of(round, setup_.rules), busiest_share(jobs, setup_.problem.agents)};
}

std::vector<request> manual_rounds::ask() const {
  std::vector<request> missing;
  if (waiting_ && !result_)
    for (const std::size_t id : open_ids_)
      if (!told_.contains(key_of(id)))
        missing.push_back(find(id).value());
  return missing;
}

std::optional<std::string> manual_rounds::fault_in(const measurement& value) const {
  const pull_count pulls = value.pulls.value();
  if (pulls > most_pulls || (!takes_totals_ && pulls != 1))
    return fmt::format("`pulls` is {}. Give the number that was made.", pulls);
  if (value.sd && !(*value.sd >= 0 && *value.sd <= limits::magnitude))
    return fmt::format("`sd` is {}. Give the standard deviation of one pull, or leave it blank.", *value.sd);
  if (value.cost && !(*value.cost >= 0 && *value.cost <= limits::magnitude))
    return fmt::format("`cost` is {}. Give a number of 0 or more, or leave it blank.", *value.cost);
  if (pulls == 0)
    return value.value == 0 ? std::nullopt
                            : std::optional(fmt::format("`sum` is {}, but `pulls` is 0. Correct one of them.",
                                                        value.value));
  pull_rules rules = setup_.rules;
  if (takes_totals_ && rules.rewards && rules.rewards->has_range())
    rules.rewards->model = reward_model::bounded;
  const double mean = value.value / real(pulls);
  if (all_allowed({&mean, 1}, rules))
    return std::nullopt;
  return (takes_totals_ ? "`sum` over `pulls` is " : "The value is ") + why_not_allowed(mean, rules);
}

/// Those of the values that differ from what is stored, by their ids.
std::map<std::size_t, measurement> manual_rounds::new_values(std::span<const measurement> values,
                                                             bool replace) const {
  std::map<std::size_t, measurement> news;
  for (std::size_t i = 0; i < values.size(); ++i) {
    measurement value = values[i];
    const auto asked = find(value.id);
    if (!asked)
      throw bad_measurement(
          i, is_unknown_id(value.id)
                 ? "An earlier topcut gave out this id, and did not store its meaning. Use the id "
                   "that `ask` now gives to the same arm and seed."
                 : fmt::format("Pull {} has not been asked for. Use the rows that `ask` gives.", value.id));
    const auto stored = told_.find(key_of(value.id));
    value.pulls = value.pulls.value_or(asked->pulls);
    if (!value.cost && stored != told_.end())
      value.cost = stored->second.cost;
    if (const auto fault = fault_in(value))
      throw bad_measurement(i, *fault);
    if (const auto [first, is_new] = news.emplace(value.id, value); !same_measurement(first->second, value))
      throw bad_measurement(i, fmt::format("This was already given above, as {}. Keep one of the two.",
                                           in_words(first->second)));
    const bool built_on = asked->round < last_told_round_;
    if (stored != told_.end() && !same_measurement(stored->second, value) && (built_on || !replace))
      throw bad_measurement(
          i, fmt::format("This differs from the stored {}. {}", in_words(stored->second),
                         built_on ? "Its round has been played, and values of a later one have been "
                                    "told, so it can no longer change."
                                  : "To correct it, use `--replace`."));
  }
  std::erase_if(news, [&](const auto& each) {
    const auto stored = told_.find(key_of(each.first));
    return stored != told_.end() && same_measurement(stored->second, each.second);
  });
  return news;
}

void manual_rounds::add_to(run_changes& changes, pull_key key, const measurement& value) const {
  const auto [arm, number] = key;
  if (takes_totals_)
    changes.totals.push_back({number, arm, value.pulls.value(), value.value, value.sd, value.cost});
  else
    changes.pulls.add(arm, number, record{value.value, value.cost});
}

std::size_t manual_rounds::tell(std::span<const measurement> values, bool replace) {
  const auto news = new_values(values, replace);
  run_changes changes;
  auto open_ids = waiting_ && !result_ ? open_ids_ : std::vector<std::size_t>();
  std::ranges::sort(open_ids);
  for (const auto& [id, value] : news) {
    add_to(changes, key_of(id), value);
    changes.replaces = changes.replaces || told_.contains(key_of(id));
    changes.reopens = changes.reopens || !std::ranges::binary_search(open_ids, id);
  }
  const bool from_start = changes.reopens;
  if (!news.empty())
    write(std::move(changes));
  for (const auto& [id, value] : news) {
    told_[key_of(id)] = value;
    last_told_round_ = std::max(last_told_round_, requests_[id - first_id_].round);
  }
  if (from_start) {
    result_.reset();
    replay();
  } else if (auto round = open_ids.empty() ? std::nullopt : finish_round(run_->open_plan())) {
    run_->take(std::move(*round));
    play_on();
  }
  save();
  return news.size();
}

void manual_rounds::write(run_changes changes) {
  changes.requests.assign(requests_.begin() + static_cast<std::ptrdiff_t>(saved_requests_), requests_.end());
  if (file_)
    file_->write(changes);
  saved_requests_ = requests_.size();
}

void manual_rounds::save() {
  if (result_ || (waiting_ && saved_requests_ == requests_.size()))
    return;
  auto ending = waiting_ ? std::nullopt : std::optional(standing());
  write({.result = ending});
  result_ = std::move(ending);
}

result manual_rounds::standing() const {
  if (result_)
    return *result_;
  result so_far = run_->result(waiting_ ? std::optional(status::waiting) : std::nullopt);
  if (takes_totals_)
    describe_totals(played_totals_, so_far);
  return so_far;
}

} // namespace topcut
