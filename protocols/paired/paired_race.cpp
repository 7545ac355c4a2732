// `paired_race`, the default for a fixed confidence when all arms share their items or seeds.
//
// All open arms move in step, and pairs are compared on their differences, so the items' own difficulty and
// any drift cancel. At most delta of runs end with a wrong certificate, if the items are independent or a
// finite set and the declared model holds. On a finite set no cell is pulled twice. docs/guarantees.md has
// the proof.

#include "protocols/paired/paired_race.hpp"

#include "protocols/paired/item_grid.hpp"
#include "protocols/paired/paired_comparison.hpp"
#include "protocols/paired/paired_focus.hpp"

#include <numeric>

namespace topcut {
namespace {

/// Challengers this near the leaders may also count as witnesses against a worse arm.
constexpr std::size_t extra_witnesses = 16;

std::vector<pull_count> paired_grid(const context& run, std::optional<std::size_t> rounds) {
  if (run.problem.items)
    return finite_grid(*run.problem.items, rounds);
  const pull_count first = run.problem.has_range() ? 32 : 8;
  pull_count last = floor_count(run.setting("most_pulls").value());
  if (run.problem.budget && rounds)
    last = std::min(last, std::max(2 * first, *run.problem.budget / 8));
  return endless_grid(first, last, rounds);
}

class paired_phase final : public race_phase {
public:
  paired_phase(context& run, shared_items& items, phase_config config)
      : run_(run), items_(items), config_(std::move(config)), grid_(paired_grid(run, config_.rounds)),
        active_(config_.arms), places_(config_.places) {}

  std::optional<plan> next_plan() override {
    // The planner may have taken later items of a finite set out of turn, and those cannot be pulled again.
    if (settled_ || pairs_.size() == grid_.size() || (run_.problem.items && items_.blocks() > 1))
      return std::nullopt;
    // On endless seeds a heat has a block of its own, with values that no other decision has seen.
    if (!run_.problem.items && pairs_.empty() && run_.ledger.pulls > 0)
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
    pairs_.push_back(real(places_) * real(active_.size() - places_));
    run_.order.sort(active_, [&](arm_index arm) {
      const auto own = items_.values(block_, arm).first(seen_);
      return (config_.lowest ? -1 : 1) * std::accumulate(own.begin(), own.end(), 0.0);
    });
    chosen_ = joined(accepted_, std::span(active_).first(places_));
    scores_ = items_.fit().scores;
    settled_ = run_.problem.items == seen_;
    if (!settled_)
      test(design());
  }

  bool settled() const override { return settled_; }

  bool nearly_settled() const override {
    pull_count to_the_end = 0;
    for (const arm_index arm : active_)
      to_the_end += missing(arm, grid_.back());
    return run_.problem.items && to_the_end <= run_.pulls_left();
  }

  standing current() const override {
    const bool proved = run_.problem.has_range() || !run_.problem.items;
    return {.answer = chosen_,
            .certified = settled_ && proved,
            .tolerance = proved ? tolerance_ : std::nullopt,
            .open = settled_ ? std::vector<arm_index>() : active_,
            .scores = scores_};
  }

private:
  pull_count missing(arm_index arm, pull_count wanted) const {
    return wanted - std::min<pull_count>(wanted, items_.values(block_, arm).size());
  }

  /// Chooses the round's test and the first item that it reads.
  paired_comparison design() {
    const double all = real(run_.problem.arms);
    // A second heat on a finite set reads values that helped to choose its arms, so any pair may be the bad
    // one.
    const bool reuses = run_.problem.items && config_.arms.size() < run_.problem.arms;
    if (run_.problem.has_range())
      return paired_comparison::bounded(config_.delta / (reuses ? all * (all - 1) / 2 : pairs_.front()),
                                        run_.problem.items);
    // Forgetting the first sixteenth of the items lets delta be divided among the pairs that were open by
    // then.
    std::size_t forgotten = 0;
    while (!run_.problem.items && 16 * grid_[forgotten] <= seen_)
      ++forgotten;
    from_ = forgotten > 0 ? grid_[forgotten - 1] : 0;
    return paired_comparison::normal(config_.delta / (real(grid_.size()) * pairs_[forgotten]),
                                     run_.problem.items);
  }

  /// The values of the arms at two ranks, with the one that should be higher first.
  auto compared(std::size_t better, std::size_t worse) const {
    const auto window = [&](std::size_t rank) {
      return items_.values(block_, active_[rank]).subspan(from_, seen_ - from_);
    };
    return config_.lowest ? std::pair(window(worse), window(better))
                          : std::pair(window(better), window(worse));
  }

  bool beats(const paired_comparison& rule, std::size_t better, std::size_t worse, double slack) const {
    const auto [x, y] = compared(better, worse);
    return rule.beats(x, y, slack);
  }

  bool beats_all_challengers(const paired_comparison& rule, std::size_t leader, double slack) const {
    for (std::size_t challenger = places_; challenger < active_.size(); ++challenger)
      if (!beats(rule, leader, challenger, slack))
        return false;
    return true;
  }

  /// True if as many arms beat this challenger as there are places.
  bool is_shut_out(const paired_comparison& rule, std::size_t challenger) const {
    const std::size_t witnesses = std::min(challenger, places_ + extra_witnesses);
    std::size_t needed = places_;
    for (std::size_t rank = 0; needed > 0 && needed <= witnesses - rank; ++rank)
      needed -= beats(rule, rank, challenger, 0) ? 1 : 0;
    return needed == 0;
  }

  double leaders_tolerance(const paired_comparison& rule) const {
    double slack = 0;
    for (std::size_t challenger = places_; challenger < active_.size(); ++challenger)
      for (std::size_t leader = places_; leader-- > 0 && slack < infinity;) {
        const auto [x, y] = compared(leader, challenger);
        slack = rule.least_slack(x, y, slack);
      }
    return slack;
  }

  void test(const paired_comparison& rule) {
    settled_ = true;
    for (std::size_t leader = places_; settled_ && leader-- > 0;)
      settled_ = beats_all_challengers(rule, leader, run_.problem.tolerance);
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
  std::vector<arm_index> chosen_;
  std::vector<arm_index> accepted_;
  std::size_t block_ = 0;
  std::vector<batch> batches_;
  std::vector<double> pairs_; ///< For each round so far: leaders times challengers at its start.
  pull_count from_ = 0;       ///< The round's tests read the items from here to `seen_`.
  pull_count seen_ = 0;
  std::vector<double> scores_;
  std::optional<double> tolerance_;
  bool settled_ = false;
};

class paired_rule final : public race_rule {
public:
  explicit paired_rule(context& run) : run_(run), items_(run.problem) { items_.add_block(); }

  bool closed() const override { return run_.problem.items.has_value(); }

  std::unique_ptr<race_phase> start(phase_config config) override {
    return std::make_unique<paired_phase>(run_, items_, std::move(config));
  }

  task<done> spend_rest(undecided left) override { return fill_by_items(run_, items_, std::move(left)); }

private:
  context& run_;
  shared_items items_;
};

task<done> paired_race(context& run) {
  if (run.problem.has_range() && run.problem.tolerance >= 1) {
    run.note(
        "The `tolerance` spans the whole range of `rewards`, so any answer is right and nothing was pulled.");
    run.standing.certified = true;
    co_return done{};
  }
  if (run.problem.items && !run.problem.has_range())
    run.note(
        "A finite set of items can be certified before its last item only with a range of rewards. Declare "
        "`rewards: {min: ..., max: ...}` for a certificate.");
  paired_rule rule(run);
  co_return co_await run_phases(run, rule);
}

} // namespace

protocol_info paired_race_info() {
  return {
      .name = "paired_race",
      .summary =
          "Races arms in step on shared items or seeds. The default for a confidence when pulls are paired.",
      .source = "topcut",
      .guarantee =
          "At most 1 - confidence of runs certify an answer that is wrong by more than the tolerance.",
      .tasks = {task_kind::top, task_kind::select},
      .needs = stop_rule::confidence,
      .pulls = pairing::paired,
      .takes_best_effort = true,
      .takes_raised_budget = true,
      .options = {{"most_pulls", "Pulls of one arm at which a race on endless seeds gives up", 0x1p20, 2, 1e8,
                   true}},
      .make = from_coroutine(paired_race)};
}

} // namespace topcut
