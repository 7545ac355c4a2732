#include "protocols/correlated/survivors.hpp"

#include "protocols/correlated/describe_sets.hpp"

#include <topcut/error.hpp>

#include <fmt/core.h>

namespace topcut {
namespace {

constexpr const char* constant_arms_note =
    "These arms were constant in all that was seen, so they have no correlation";
constexpr const char* duplicate_arms_note =
    "Warning: these arms look like duplicates, as each has a correlation of 1 with another";
constexpr const char* search_ran_out =
    "A subset search ran out of work, so a better set may exist. Raise the protocol's `work_limit`.";
constexpr const char* too_few_vary = "Too few arms vary, so the answer is filled up with constant ones.";
constexpr const char* pairs_unknown = "Some pairs share fewer than 4 observations, or do not vary in those "
                                      "that they share. They count as uncorrelated.";

/// Keeps a sentence among the notes for just as long as it is true.
void note_while(context& run, bool holds, const char* sentence) {
  if (holds)
    run.note(sentence);
  else
    std::erase(run.standing.notes, sentence);
}

/// Replaces the entries of `list` for the `observed` arms with those whose position passes `test`.
template <class Test>
void relist(std::vector<arm_index>& list, const std::vector<arm_index>& observed, Test test) {
  std::erase_if(list, [&](arm_index arm) { return std::ranges::binary_search(observed, arm); });
  for (std::size_t position = 0; position < observed.size(); ++position)
    if (test(position))
      list.push_back(observed[position]);
  std::ranges::sort(list);
}

std::vector<arm_index> positions_in(const std::vector<arm_index>& all, std::vector<arm_index> arms) {
  for (arm_index& each : arms) {
    const auto match = std::ranges::lower_bound(all, each);
    each = match != all.end() && *match == each ? static_cast<arm_index>(match - all.begin())
                                                : joint_tally::absent;
  }
  return arms;
}

/// The lightest subset but `best`, as far as the search has work left. Empty if there is none.
std::vector<arm_index> lightest_other(subset_search& search, const std::vector<arm_index>& best) {
  subset other;
  search.enumerate(std::nullopt, infinity, [&](const subset& each) {
    if (each.arms != best)
      other = each;
    return other.arms.empty() ? infinity : just_below(other.weight);
  });
  return other.arms;
}

estimator chosen_estimator(const context& run) {
  if (const auto choice = run.setting("estimator"))
    return static_cast<estimator>(floor_count(*choice));
  return run.problem.unit_variance ? estimator::difference : estimator::pearson;
}

} // namespace

protocol_option estimator_option(estimator last) {
  std::vector<std::string> choices{"difference", "pearson", "classical"};
  choices.resize(static_cast<std::size_t>(last) + 1);
  return {.name = "estimator",
          .summary =
              "Of a correlation. The default is difference for a simulated matrix, and otherwise pearson",
          .choices = std::move(choices)};
}

protocol_option work_limit_option() {
  return {.name = "work_limit",
          .summary = "The most candidates that one search for correlated subsets looks at",
          .fallback = real(default_work_limit),
          .min = 1,
          .max = 1e15,
          .whole = true};
}

protocol_option max_vectors_option() {
  return {.name = "max_vectors",
          .summary =
              "Ends a tie after this many joint observations. Without a budget or items the default is "
              "1,000,000, or 50,000,000 over the open arms if that is less",
          .min = 100,
          .max = 1e12,
          .whole = true};
}

survivors::survivors(context& run)
    : run_(&run), kind_(chosen_estimator(run)), arms_(all_arms(run.problem.arms)), latest_(run.problem.arms) {
  run.standing.interval_share = 0;
  if (rows_left() < fewest_observations(kind_))
    throw error("pull", fmt::format("There are only {} rows, and a correlation needs at least {}. Add rows.",
                                    rows_left(), fewest_observations(kind_)));
  if (kind_ != estimator::pearson && !run.problem.unit_variance)
    run.note("This estimator measures correlation only if every arm has mean 0 and variance 1.");
}

survivors survivors::that_vary(context& run) {
  survivors remaining(run);
  const problem& problem = run.problem;
  const std::size_t count = std::min(problem.constant_arms.size(), problem.arms - problem.places - 1);
  remaining.arms_ = complement(problem.arms, std::span(problem.constant_arms).first(count));
  run.standing.open = remaining.arms_;
  remaining.constant_ = problem.constant_arms;
  remaining.note_arms();
  return remaining;
}

std::uint64_t survivors::work_limit() const {
  return floor_count(run_->setting("work_limit").value_or(real(default_work_limit)));
}

pull_count survivors::rows_left() const {
  return run_->problem.items ? *run_->problem.items - rows_read_ : most_pulls;
}

pull_count survivors::vectors_for(pull_count pulls) const {
  return std::min(rows_left(), run_->round_size(pulls, size()) / size());
}

pull_count survivors::in_whole_turns(pull_count count) const {
  const pull_count turn = run_->problem.budget_is_time ? run_->problem.agents : 1;
  return ceil_divide(count, turn) * turn;
}

bool survivors::provable() const {
  return run_->problem.model == reward_model::normal && !run_->problem.items;
}

void survivors::require_budget(pull_count least) const {
  const bool timed = run_->problem.budget_is_time;
  const char* key = timed ? "time" : "budget";
  const pull_count given = run_->budget() / (timed ? run_->problem.agents : 1);
  if (given < least)
    throw error(key,
                fmt::format("`{}` is {}, too little for this protocol to estimate the correlations of {} "
                            "arms. Raise it to at least {}.",
                            key, given, size(), least));
}

void survivors::require_first_round() const {
  require_budget(size() * ceil_divide(fewest_observations(kind_), in_whole_turns(1)));
}

bool survivors::stops_before(pull_count count) const {
  const bool bounded = run_->problem.budget || run_->problem.items;
  const double most =
      run_->setting("max_vectors").value_or(bounded ? infinity : std::min(1e6, 5e7 / real(size())));
  if (real(count) <= most)
    return false;
  run_->note(fmt::format("The best set is still undecided after {} joint observations, and may be tied. Give "
                         "`correlated_race` a `tolerance`, or raise the protocol's `max_vectors`.",
                         vectors_));
  return true;
}

task<done> survivors::observe(pull_count count) {
  if (count == 0)
    co_return done{};
  plan jobs;
  jobs.joint = joint_job{arms_, count, rows_read_};
  auto results = co_await play_round(std::move(jobs));
  results.joint.fold();
  seen_.merge(results.joint);
  if (!run_->problem.raised_budgets.empty())
    past_.push_back({arms_, std::move(results.joint), count});
  vectors_ += count;
  rows_read_ += count;
  run_->standing.tolerance.reset();
  estimate();
  choose_answer();
  if (rows_left() == 0 && run_->ledger.pulls < rows_read_ * run_->problem.arms)
    run_->note("The rows ran out. Arms that were dropped on the way were not compared on all of them.");
  co_return done{};
}

void survivors::estimate() {
  const pair_weights fresh = estimate_distances(seen_, kind_);
  const auto constant = [&](std::size_t at) { return vectors_ > 1 && seen_.columns[at].constant(); };
  std::vector<bool> duplicate(size());
  bool unknown = false;
  for_each_pair(size(), [&](arm_index j, arm_index l) {
    latest_.set(arms_[j], arms_[l], fresh(j, l));
    if (constant(j) || constant(l))
      return;
    unknown = unknown || !can_estimate(seen_, kind_, j, l);
    if (vectors_ >= 4 && std::abs(fresh(j, l)) < 1e-9)
      duplicate[j] = duplicate[l] = true;
  });
  relist(constant_, arms_, constant);
  relist(duplicates_, arms_, [&](std::size_t at) -> bool { return duplicate[at]; });
  note_arms();
  note_while(*run_, unknown, pairs_unknown);
}

void survivors::note_arms() const {
  run_->standing.arm_notes = {{constant_arms_note, constant_}, {duplicate_arms_note, duplicates_}};
}

void survivors::choose_answer() {
  standing& now = run_->standing;
  subset_search search(distances(), run_->problem.places, work_limit());
  auto constants = positions_of(constant_);
  std::erase(constants, joint_tally::absent);
  const std::size_t spare = size() - run_->problem.places;
  for (const arm_index position : std::span(constants).first(std::min(spare, constants.size())))
    search.exclude(position);
  const auto best = search.lightest().arms;
  now.answer = at_positions(arms_, best);
  now.search_exact = drops_exact_ && search.exact();
  note_while(*run_, constants.size() > spare, too_few_vary);
  note_while(*run_, !now.search_exact, search_ran_out);
  // Once only the answer is left, its last rival stays the runner-up.
  if (spare > 0 || now.runner_up == now.answer)
    now.runner_up = at_positions(arms_, lightest_other(search, best));
  describe_sets(latest_, constant_, now);
}

std::vector<arm_index> survivors::positions_of(const std::vector<arm_index>& arms) const {
  return positions_in(arms_, arms);
}

void survivors::keep(const std::vector<arm_index>& positions) {
  if (positions.size() == size())
    return;
  seen_ = seen_.rearranged(positions);
  arms_ = at_positions(arms_, positions);
  if (!on_the_side_)
    run_->standing.open = arms_;
  if (size() == run_->problem.places || !std::ranges::includes(arms_, run_->standing.answer))
    choose_answer();
}

void survivors::reopen(std::vector<arm_index> arms) {
  arms_ = std::move(arms);
  seen_ = {};
  for (const past_round& round : past_)
    seen_.merge(round.seen.rearranged(positions_in(round.arms, arms_)));
  if (!on_the_side_)
    run_->standing.open = arms_;
}

survivors survivors::side_copy() const {
  survivors copy = *this;
  copy.on_the_side_ = true;
  copy.past_.clear();
  if (vectors_ > 0 && !run_->problem.raised_budgets.empty())
    copy.past_.push_back({arms_, seen_, vectors_});
  return copy;
}

void survivors::doubt_search() {
  drops_exact_ = false;
  run_->standing.search_exact = false;
  run_->note(search_ran_out);
}

void survivors::finish(const char* unproved_because) {
  if (run_->problem.items)
    unproved_because = "the rows that were not read could change it";
  else if (!provable())
    unproved_because = "the values are not declared `rewards: normal`";
  run_->standing.open.emplace();
  run_->standing.certified = unproved_because == nullptr;
  if (unproved_because != nullptr)
    run_->note(
        fmt::format("The stopping rule was met, but the answer is not certified: {}.", unproved_because));
}

} // namespace topcut
