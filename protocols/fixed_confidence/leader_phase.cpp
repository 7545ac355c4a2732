#include "protocols/fixed_confidence/leader_phase.hpp"

#include "protocols/fixed_confidence/normal_screen.hpp"
#include "protocols/fixed_confidence/race_grid.hpp"
#include "protocols/normal_guards.hpp"
#include "protocols/pilot_grid.hpp"
#include "protocols/planner.hpp"
#include "stats/quantiles.hpp"

namespace topcut {
namespace {

/// How many times the pulls of a challenger's window a leader gets.
double leader_ratio(std::size_t leaders, std::size_t challengers) {
  return std::max(0.75, 0.5 * std::sqrt(real(challengers) / real(leaders)));
}

race_grid grid_for(const context& run, const phase_config& config) {
  grid_config grid{
      .arms = config.arms.size(), .places = config.places, .delta = config.delta, .rounds = config.rounds};
  grid.first_pulls = first_race_pulls(run.problem);
  grid.most_pulls = floor_count(run.setting("most_pulls").value());
  if (has_closing_round(run.problem)) {
    grid.closing_tolerance = run.problem.tolerance;
  } else if (run.problem.budget && config.rounds) {
    grid.most_pulls = std::min(grid.most_pulls, *run.problem.budget / 8);
    // One round would test nothing, so the planner may as well have it.
    if (config.rounds == 1)
      grid.rounds = 0;
  }
  return race_grid(grid);
}

/// Works on the smaller side of the cut: for m above n / 2 it finds the worst n - m, and answers the others.
class leader_phase final : public race_phase {
public:
  leader_phase(const context& run, phase_config config)
      : run_(run), grid_(grid_for(run, config)), arms_(std::move(config.arms)),
        inverted_(config.places > arms_.size() / 2), flipped_(inverted_ != config.lowest),
        places_(inverted_ ? arms_.size() - config.places : config.places), active_(all_arms(arms_.size())),
        cells_(arms_.size() * grid_.window), starts_(grid_.rounds() + 1) {}

  std::optional<plan> next_plan() override {
    if (settled_ || round_ > grid_.rounds())
      return std::nullopt;
    name_leaders();
    starts_[round_] = {places_, active_.size() - places_, typical_variance()};
    draws_.clear();
    plan jobs;
    if (closing()) {
      const double pairs = real(places_) * real(active_.size() - places_);
      const pull_count pulls =
          ceil_count(std::log(pairs / grid_.round_delta) / square(run_.problem.tolerance));
      for (const arm_index entry : active_)
        draw(jobs, entry, fresh, std::max<pull_count>(1, pulls));
      return jobs;
    }
    const std::size_t leading = round_ > 1 ? places_ : 0;
    const pull_count leader_pulls = design().leader_pulls;
    for (const arm_index entry : std::span(active_).first(leading))
      draw(jobs, entry, fresh, leader_pulls);
    for (const arm_index entry : std::span(active_).subspan(leading))
      for (std::size_t number = window_start(); number <= round_; ++number)
        if (cell_of(entry, number).number != number)
          draw(jobs, entry, number, cell_size(number));
    return jobs;
  }

  void take(const outcome& results) override {
    std::vector<evidence> fresh_batches;
    for (std::size_t i = 0; i < draws_.size(); ++i) {
      const tally pulls = oriented(results.tallies[i]);
      const double surprise = pulls.m2 + real(pulls.count) * square(pulls.mean - draws_[i].expected);
      if (draws_[i].cell == fresh)
        fresh_batches.push_back({pulls, surprise});
      else
        cell_of(draws_[i].entry, draws_[i].cell) = {draws_[i].cell, pulls.mean, pulls.m2, surprise};
    }
    if (closing()) {
      decide_by_means(fresh_batches);
    } else if (round_ == 1) {
      name_leaders();
      chosen_ = leaders();
      if (uses_pilot())
        fit_grid_to_pilot();
    } else {
      test(fresh_batches);
    }
    ++round_;
  }

  bool settled() const override { return settled_; }

  bool nearly_settled() const override {
    if (closing() || round_ == 1)
      return closing();
    const std::size_t cut = flipped_ ? active_.size() - places_ : places_;
    const cut_target target{cut, cut, false, run_.problem.model == reward_model::binary};
    double misplaced = 0;
    for (const arm_demand& each : assess(run_.ledger.totals, at_positions(arms_, active_), target))
      misplaced += normal_tail(std::sqrt(each.score2));
    return misplaced <= 0.3;
  }

  standing current() const override {
    return {.answer =
                at_positions(arms_, inverted_ && round_ > 1 ? complement(arms_.size(), chosen_) : chosen_),
            .certified = settled_,
            .tolerance = tolerance_,
            .open = at_positions(arms_, settled_ ? std::vector<arm_index>() : active_),
            .arm_notes = screen_.notes(settled_)};
  }

private:
  /// In place of a cell's number: a batch that is tested once, alone, and is never part of a cell.
  static constexpr std::uint32_t fresh = 0;

  struct cell {
    std::size_t number = fresh;
    double mean = 0;
    double m2 = 0;
    double surprise = 0;
  };

  struct pending_draw {
    arm_index entry;
    std::uint32_t cell;
    double expected;
  };

  struct round_start {
    std::size_t leaders = 0;
    std::size_t challengers = 0;
    double variance = 0;
  };

  using verdicts = std::vector<std::optional<contender>>;

  bool closing() const { return has_closing_round(run_.problem) && round_ == grid_.rounds(); }
  std::size_t window_start() const {
    return std::max(first_tested_, round_ - std::min(round_, grid_.window) + 1);
  }
  pull_count cell_size(std::size_t number) const { return grid_.ends[number] - grid_.ends[number - 1]; }
  cell& cell_of(arm_index entry, std::size_t number) {
    return cells_[entry * grid_.window + number % grid_.window];
  }
  tally oriented(const tally& pulls) const {
    return flipped_ ? pulls.mapped(-1, run_.problem.has_range() ? 1 : 0) : pulls;
  }
  tally total(arm_index entry) const { return oriented(run_.ledger.totals[arms_[entry]]); }

  void name_leaders() {
    const double sign = flipped_ ? -1 : 1;
    run_.order.bring_forward(active_, places_,
                             [&](arm_index entry) { return sign * run_.ledger.totals[arms_[entry]].mean; });
  }

  std::vector<arm_index> leaders() const { return joined(accepted_, std::span(active_).first(places_)); }

  /// A round cap has made the grid steep, and there is a tolerance to size it by.
  bool uses_pilot() const {
    return !has_closing_round(run_.problem) && run_.problem.rounds && run_.ledger.tolerance > 0 &&
           grid_.rounds() > 1 && grid_.ends[2] > 2 * grid_.ends[1] + 1;
  }

  void fit_grid_to_pilot() {
    const auto variance = [&](arm_index entry) { return total(entry).m2 / real(total(entry).count - 1); };
    double leader_variance = 0;
    double cut = infinity;
    for (const arm_index entry : std::span(active_).first(places_)) {
      leader_variance = std::max(leader_variance, variance(entry));
      cut = std::min(cut, total(entry).mean);
    }
    double last = 2 * real(least_kept_pulls(run_.problem));
    for (const arm_index entry : std::span(active_).subspan(places_)) {
      const double both = leader_variance + variance(entry);
      const double least_gap = cut - total(entry).mean - 3 * std::sqrt(both / real(total(entry).count));
      last = std::max(last, pulls_to_show(run_.ledger.tolerance + std::max(0.0, least_gap), both,
                                          grid_.round_delta / real(places_)));
    }
    const auto ends =
        grid_after_pilot(grid_.ends[1], std::min(last, real(grid_.ends.back())), grid_.rounds());
    std::ranges::copy(ends, grid_.ends.begin() + 1);
    grid_.window = race_grid::window_for(real(ends.back()) / real(ends[ends.size() - 2]));
    cells_.assign(arms_.size() * grid_.window, {});
    first_tested_ = 2;
  }

  double typical_variance() const {
    if (round_ == 1 || run_.problem.model != reward_model::bounded)
      return 1.0 / 16;
    double sum = 0;
    for (const arm_index entry : active_)
      sum += (total(entry).m2 + 0.25) / real(total(entry).count + 1);
    return sum / real(active_.size());
  }

  /// The proof needs the counts from the start of the window, when none of its cells had been drawn.
  test_design design() const {
    const round_start& start = starts_[window_start()];
    const pull_count window_pulls = grid_.ends[round_] - grid_.ends[window_start() - 1];
    const double ratio = leader_ratio(start.leaders, start.challengers);
    return {run_.problem.model.value(), grid_.round_delta / real(start.leaders),
            ceil_count(real(window_pulls) * ratio), window_pulls, start.variance};
  }

  void draw(plan& jobs, arm_index entry, std::size_t number, pull_count count) {
    jobs.pull(arms_[entry], count);
    draws_.push_back({entry, static_cast<std::uint32_t>(number), round_ == 1 ? 0.5 : total(entry).mean});
  }

  void decide_by_means(const std::vector<evidence>& batches) {
    chosen_ = accepted_;
    for (const arm_index i : run_.order.best(all_arms(active_.size()), places_,
                                             [&](arm_index j) { return batches[j].pulls.mean; }))
      chosen_.push_back(active_[i]);
    settled_ = true;
  }

  evidence window_of(arm_index entry) {
    evidence seen;
    for (std::size_t number = window_start(); number <= round_; ++number) {
      const cell& part = cell_of(entry, number);
      seen.pulls.merge({cell_size(number), part.mean, part.m2});
      seen.surprise += part.surprise;
    }
    return seen;
  }

  std::optional<contender> judge(const leader_comparison& rule, arm_index entry, const evidence& seen,
                                 side role) {
    if (run_.problem.model != reward_model::normal)
      return rule.measure(seen, role);
    const bool kept = (role == side::leader) != inverted_;
    if (total(entry).count < (kept ? least_kept_pulls : least_normal_pulls)(run_.problem))
      return std::nullopt;
    return screen_.admit(rule, arms_[entry], total(entry), seen, role);
  }

  void test(const std::vector<evidence>& leader_batches) {
    const leader_comparison rule(design());
    screen_.start_round();
    verdicts open_arms;
    open_arms.reserve(active_.size());
    for (std::size_t i = 0; i < active_.size(); ++i)
      open_arms.push_back(i < places_ ? judge(rule, active_[i], leader_batches[i], side::leader)
                                      : judge(rule, active_[i], window_of(active_[i]), side::challenger));
    const auto challengers = std::span(open_arms).subspan(places_);
    const auto worst_leader = stand_in(std::span(open_arms).first(places_), side::leader);
    const auto best_challenger = stand_in(challengers, side::challenger);

    chosen_ = leaders();
    tolerance_.reset();
    if (worst_leader && best_challenger) {
      settled_ = std::ranges::all_of(challengers, [&](const auto& each) {
        return rule.beats(*worst_leader, *each, run_.ledger.tolerance);
      });
      double slack = 0;
      for (const auto& each : challengers)
        slack = rule.least_slack(*worst_leader, *each, slack);
      if (slack < (run_.problem.has_range() ? 1 : infinity))
        tolerance_ = slack;
    }
    if (!settled_ && round_ < grid_.rounds())
      decide(rule, open_arms, worst_leader, best_challenger);
  }

  void decide(const leader_comparison& rule, const verdicts& open_arms, std::optional<contender> worst_leader,
              std::optional<contender> best_challenger) {
    const auto beats = [&](const auto& x, const auto& y) { return x && y && rule.beats(*x, *y, 0); };
    const std::size_t leading = places_;
    std::vector<arm_index> still_active;
    for (std::size_t i = 0; i < active_.size(); ++i)
      if (i < leading && beats(open_arms[i], best_challenger)) {
        accepted_.push_back(active_[i]);
        --places_;
      } else if (i < leading || !beats(worst_leader, open_arms[i])) {
        still_active.push_back(active_[i]);
      }
    active_ = std::move(still_active);
    settled_ = places_ == 0 || places_ == active_.size();
  }

  // An entry is a position in `arms_`.
  const context& run_;
  race_grid grid_;
  std::vector<arm_index> arms_;
  bool inverted_;
  bool flipped_;
  normal_screen screen_{run_.setting("skew_guard") != 0};
  std::size_t places_;            ///< Those still open.
  std::vector<arm_index> active_; ///< Entries, the leaders first.
  std::vector<cell> cells_;       ///< Each entry's latest cells, as a ring.
  std::vector<round_start> starts_;
  std::size_t round_ = 1;
  std::size_t first_tested_ = 1; ///< The first cell that a test may read.
  std::vector<pending_draw> draws_;
  std::vector<arm_index> accepted_;
  std::vector<arm_index> chosen_; ///< The accepted entries and the leaders of the last test.
  std::optional<double> tolerance_;
  bool settled_ = false;
};

} // namespace

pull_count first_race_pulls(const problem& problem) {
  if (const auto given = problem.settings.find("first_pulls"); given != problem.settings.end())
    return floor_count(given->second);
  if (problem.has_range())
    return 8;
  // The first test, in round 2, then finds the challengers and the leaders at their floors.
  const double ratio = leader_ratio(problem.places, problem.arms - problem.places);
  return std::max(ceil_divide(least_normal_pulls(problem), 2),
                  ceil_count(real(least_kept_pulls(problem)) / (1 + 2 * ratio)));
}

std::unique_ptr<race_phase> make_leader_phase(const context& run, phase_config config) {
  return std::make_unique<leader_phase>(run, std::move(config));
}

} // namespace topcut
