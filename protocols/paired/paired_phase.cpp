#include "protocols/paired/paired_phase.hpp"

#include "protocols/normal_guards.hpp"
#include "protocols/paired/item_grid.hpp"
#include "protocols/paired/paired_comparison.hpp"
#include "protocols/paired/paired_focus.hpp"
#include "protocols/paired/paired_screen.hpp"
#include "protocols/pilot_grid.hpp"
#include "stats/quantiles.hpp"

#include <bit>
#include <numeric>

namespace topcut {
namespace {

/// Challengers this near the leaders may also count as witnesses against a worse arm.
constexpr std::size_t extra_witnesses = 16;

/// From this many open pairs on, the clear ones are not tested item by item.
constexpr double pairs_worth_screening = 10'000;

/// A timed arm rests if it is this many times slower than the leaders, and wakes below the second factor.
constexpr double resting_factor = 3;
constexpr double waking_factor = 2;

/// The items on which differences are first judged.
pull_count first_look(const problem& problem) {
  return problem.has_range() ? 0 : std::bit_ceil(least_normal_pulls(problem));
}

std::vector<pull_count> paired_grid(const context& run, const phase_config& config, pull_count pilot) {
  const problem& problem = run.problem;
  if (problem.items && (problem.has_range() || !run.ledger.population)) {
    auto grid = finite_grid(*problem.items - pilot, config.rounds);
    for (pull_count& count : grid)
      count += pilot;
    return grid;
  }
  const bool looks_for_slow_arms = problem.negative_seconds && !config.rounds && !config.lowest;
  const pull_count first = problem.has_range() ? 32 : looks_for_slow_arms ? 4 : first_look(problem);
  pull_count last = problem.items.value_or(floor_count(run.setting("most_pulls").value()));
  if (problem.budget && config.rounds && !problem.items)
    last = std::min(last, std::max(2 * first, *problem.budget / 8));
  return endless_grid(first, last, config.rounds);
}

class paired_phase final : public race_phase {
public:
  paired_phase(context& run, shared_items& items, phase_config config, pull_count pilot)
      : run_(run), items_(items), config_(std::move(config)), grid_(paired_grid(run, config_, pilot)),
        active_(config_.arms), places_(config_.places), unread_(pilot) {}

  std::optional<plan> next_plan() override {
    // The planner may have taken later items of a finite set out of turn, and those cannot be pulled again.
    if (settled_ || pairs_.size() == grid_.size() || (run_.problem.items && items_.blocks() > 1))
      return std::nullopt;
    // On endless seeds a phase has a block of its own, with values that no other decision has seen.
    if (!run_.problem.items && pairs_.empty())
      block_ = items_.add_block();
    plan jobs;
    for (const arm_index arm : active_)
      items_.extend(jobs, block_, arm, missing(arm, grid_[pairs_.size()]));
    if (!items_.can_hold(jobs.cost())) {
      run_.note(out_of_room_note);
      return std::nullopt;
    }
    batches_ = jobs.batches;
    return jobs;
  }

  void take(const outcome& results) override {
    items_.take(block_, batches_, results.values);
    seen_ = grid_[pairs_.size()];
    pairs_.push_back(real(places_) * real(active_.size() + resting_.size() - places_));
    run_.order.sort(active_, [&](arm_index arm) { return (config_.lowest ? -1 : 1) * sum(arm, seen_); });
    chosen_ = joined(accepted_, std::span(active_).first(places_));
    fit_ = items_.fit();
    tolerance_.reset();
    screen_.reset();
    settled_ = fixed_items() == seen_;
    if (settled_ || wake_arms())
      return;
    const paired_comparison rule(design());
    if (seen_ >= first_look(run_.problem) || fixed_items())
      test(rule);
    else if (run_.problem.negative_seconds && !config_.lowest)
      rest_slow_arms(rule);
    if (out_of_items())
      run_.note("The items ran out before the arms at the cut could be told apart on their population. Add "
                "items or a `tolerance`, or set `claim: items` if each cell has one fixed value.");
    else if (!settled_ && uses_pilot())
      fit_grid_to_pilot();
  }

  bool settled() const override { return settled_; }

  bool out_of_items() const override { return !settled_ && run_.problem.items == seen_; }

  bool nearly_settled() const override {
    const pull_count end = fixed_items().value_or(first_look(run_.problem));
    plan to_the_end;
    for (const arm_index arm : active_)
      to_the_end.pull(arm, missing(arm, end));
    return seen_ < end && to_the_end.cost() <= run_.pulls_left() &&
           run_.share_of(to_the_end, run_.spending_left()) <= 1;
  }

  standing current() const override {
    const bool proved = run_.problem.has_range() || !fixed_items();
    return {.answer = chosen_,
            .certified = settled_ && proved,
            .tolerance = proved ? tolerance_ : std::nullopt,
            .open = settled_                           ? std::vector<arm_index>()
                    : seen_ < first_look(run_.problem) ? joined(active_, resting_)
                                                       : active_,
            .scores = fit_.scores,
            .score_errors = score_errors(run_, fit_)};
  }

private:
  /// The number of items, if the claim is about their fixed values.
  std::optional<pull_count> fixed_items() const {
    return run_.ledger.population ? std::nullopt : run_.problem.items;
  }

  pull_count missing(arm_index arm, pull_count wanted) const {
    return wanted - std::min<pull_count>(wanted, items_.values(block_, arm).size());
  }

  double sum(arm_index arm, pull_count count) const {
    const auto own = items_.values(block_, arm).first(count);
    return std::accumulate(own.begin(), own.end(), 0.0);
  }

  paired_design design() const {
    // A second phase on a finite set reads values that helped to choose its arms, so any pair may be the bad
    // one.
    const double all = real(run_.problem.arms);
    const double pairs =
        run_.problem.items && config_.arms.size() < run_.problem.arms ? all * (all - 1) / 2 : pairs_.front();
    if (run_.problem.has_range())
      return {true, config_.delta / pairs, fixed_items(), unread_};
    // Forgetting the first sixteenth of the seeds lets delta be divided among the pairs that were open by
    // then.
    std::size_t forgotten = 0;
    while (!run_.problem.items && (16 * grid_[forgotten] <= seen_ || grid_[forgotten] <= unread_))
      ++forgotten;
    return {false, config_.delta / (real(grid_.size()) * (forgotten > 0 ? pairs_[forgotten] : pairs)),
            fixed_items(), forgotten > 0 ? grid_[forgotten - 1] : 0};
  }

  /// A round cap has made the grid steep, and there is a tolerance to size it by.
  bool uses_pilot() const {
    return !run_.problem.has_range() && !run_.problem.items && run_.ledger.tolerance > 0 &&
           pairs_.size() == 1 && grid_.size() > 1 && grid_[1] > 2 * grid_[0];
  }

  void fit_grid_to_pilot() {
    const double alpha = config_.delta / (real(grid_.size()) * pairs_.front());
    std::vector<double> differences(seen_);
    double last = 0;
    for (std::size_t challenger = places_; challenger < active_.size(); ++challenger) {
      const auto [x, y] = compared(places_ - 1, challenger);
      std::ranges::transform(x, y, differences.begin(), std::minus{});
      const tally gap = tally::of(differences);
      const double variance = gap.m2 / real(seen_ - 1);
      const double least_gap = std::max(0.0, gap.mean - 3 * std::sqrt(variance / real(seen_)));
      last = std::max(last, variance > 0 ? pulls_to_show(run_.ledger.tolerance + least_gap, variance, alpha)
                                         : real(constant_after));
    }
    grid_ = grid_after_pilot(seen_, std::min(real(seen_) + last, real(grid_.back())), grid_.size());
    unread_ = seen_;
  }

  /// The values of the arms at two ranks, with the one that should be higher first.
  std::pair<paired_comparison::values, paired_comparison::values> compared(std::size_t better,
                                                                           std::size_t worse) const {
    const auto seen = [&](std::size_t rank) { return items_.values(block_, active_[rank]).first(seen_); };
    return config_.lowest ? std::pair(seen(worse), seen(better)) : std::pair(seen(better), seen(worse));
  }

  bool beats(const paired_comparison& rule, std::size_t better, std::size_t worse, double slack) const {
    if (screen_ && screen_->beats(better, worse, slack))
      return true;
    const auto [x, y] = compared(better, worse);
    return rule.beats(x, y, slack);
  }

  bool beats_all_challengers(const paired_comparison& rule, std::size_t leader, double slack) const {
    const std::size_t unclear = screen_ ? screen_->beaten_from(leader, slack) : active_.size();
    for (std::size_t challenger = places_; challenger < unclear; ++challenger)
      if (!beats(rule, leader, challenger, slack))
        return false;
    return true;
  }

  /// True if as many arms beat this challenger as there are places.
  bool is_shut_out(const paired_comparison& rule, std::size_t challenger) const {
    const std::size_t clear = screen_ ? std::min(places_, screen_->first_to_beat(challenger)) : 0;
    std::size_t needed = places_ - clear;
    // The nearest witnesses come first, since they are the ones that fail.
    for (std::size_t end = std::min(challenger, places_ + extra_witnesses);
         needed > 0 && clear + needed <= end; --end)
      needed -= beats(rule, end - 1, challenger, 0) ? 1 : 0;
    return needed == 0;
  }

  double leaders_tolerance(const paired_comparison& rule) const {
    // Before the last round, only an interruption reads it.
    if (screen_ && pairs_.size() < grid_.size())
      return screen_->slack_for_all(places_);
    double slack = 0;
    for (std::size_t challenger = places_; challenger < active_.size(); ++challenger)
      for (std::size_t leader = places_; leader-- > 0 && slack < infinity;) {
        const auto [x, y] = compared(leader, challenger);
        if (!screen_ || !screen_->beats(leader, challenger, slack))
          slack = rule.least_slack(x, y, slack);
      }
    return slack;
  }

  /// How many times the slowest leader's time an arm takes, over the values that it has.
  double slowness(arm_index arm) const {
    const pull_count count = std::min<pull_count>(seen_, items_.values(block_, arm).size());
    return (sum(arm, count) / real(count)) / (sum(active_[places_ - 1], seen_) / real(seen_));
  }

  /// A stall could only make a slow arm slower, so it need not wait for the first look. It is shut out by the
  /// usual test, but that takes effect only if the leaders' own stalls do not bring them near it.
  void rest_slow_arms(const paired_comparison& rule) {
    for (std::size_t rank = active_.size(); rank-- > places_;)
      if (slowness(active_[rank]) >= resting_factor && is_shut_out(rule, rank)) {
        resting_.push_back(active_[rank]);
        active_.erase(active_.begin() + static_cast<std::ptrdiff_t>(rank));
      }
  }

  /// True if any resting arm has to catch up, so that nothing can be decided in this round.
  bool wake_arms() {
    const auto woken =
        std::ranges::partition(resting_, [&](arm_index arm) { return slowness(arm) >= waking_factor; });
    const bool any = !woken.empty();
    active_.append_range(woken);
    resting_.erase(woken.begin(), woken.end());
    return any;
  }

  void screen_pairs() {
    std::vector<paired_comparison::values> rows;
    rows.reserve(active_.size());
    for (const arm_index arm : active_)
      rows.push_back(items_.values(block_, arm).first(seen_));
    screen_.emplace(design(), rows, config_.lowest);
  }

  void test(const paired_comparison& rule) {
    if (pairs_.back() >= pairs_worth_screening && seen_ > design().unread + 1)
      screen_pairs();
    settled_ = true;
    for (std::size_t leader = places_; settled_ && leader-- > 0;)
      settled_ = beats_all_challengers(rule, leader, run_.ledger.tolerance);
    if (settled_)
      return;
    const double slack = leaders_tolerance(rule);
    tolerance_ = slack < infinity ? std::optional(slack) : std::nullopt;
    if (pairs_.size() == grid_.size())
      return;

    std::vector<arm_index> still_active;
    for (std::size_t rank = 0; rank < active_.size(); ++rank)
      if (rank < places_ && beats_all_challengers(rule, rank, 0))
        accepted_.push_back(active_[rank]);
      else if (rank < places_ || !is_shut_out(rule, rank))
        still_active.push_back(active_[rank]);
    active_ = std::move(still_active);
    places_ = config_.places - accepted_.size();
    settled_ = places_ == 0 || places_ == active_.size();
  }

  context& run_;
  shared_items& items_;
  phase_config config_;
  std::vector<pull_count> grid_;
  std::vector<arm_index> active_; ///< Best first, once a round has been played.
  std::size_t places_;            ///< Those still open.
  pull_count unread_;             ///< The first items, which no test may rest on, as they shaped the race.
  std::vector<arm_index> resting_;
  std::vector<arm_index> chosen_;
  std::vector<arm_index> accepted_;
  std::size_t block_ = 0;
  std::vector<batch> batches_;
  std::vector<double> pairs_; ///< For each round so far: leaders times challengers at its start.
  pull_count seen_ = 0;
  item_fit fit_;
  std::optional<paired_screen> screen_; ///< For the ranks of this round.
  std::optional<double> tolerance_;
  bool settled_ = false;
};

} // namespace

std::unique_ptr<race_phase> make_paired_phase(context& run, shared_items& items, phase_config config,
                                              pull_count pilot) {
  return std::make_unique<paired_phase>(run, items, std::move(config), pilot);
}

} // namespace topcut
