#include "protocols/fixed_confidence/adaptive_phase.hpp"

#include "protocols/normal_guards.hpp"
#include "stats/quantiles.hpp"

namespace topcut {

closing_round::closing_round(const problem& problem, std::size_t arms, std::size_t places, double delta)
    : pulls_each(std::max<pull_count>(
          1, ceil_count(std::log(real(places) * real(arms - places) / (delta_share * delta)) /
                        square(problem.tolerance)))),
      due_after(3 * real(arms) * real(pulls_each)) {}

adaptive_phase::adaptive_phase(const context& run, phase_config config)
    : run_(run), arms_(std::move(config.arms)), inverted_(config.places > arms_.size() / 2),
      flipped_(inverted_ != config.lowest), normal_(!run.problem.has_range()),
      skew_guard_(run.setting("skew_guard") != 0),
      spare_rounds_(run.rounds_left(0) - config.rounds.value_or(0)),
      schedule_(run.problem.model.value(), config.delta * (1 - closing_round::delta_share)),
      pulls_(arms_.size()) {
  if (has_closing_round(run.problem))
    closing_.emplace(run.problem, arms_.size(), config.places, config.delta);
  earlier_.resize(run.ledger.pulls > 0 ? arms_.size() : 0);
  for (std::size_t entry = 0; entry < earlier_.size(); ++entry)
    earlier_[entry] = run.ledger.totals[arms_[entry]];
  open_.leaders = all_arms(inverted_ ? arms_.size() - config.places : config.places);
  open_.challengers = complement(arms_.size(), open_.leaders);
  // With a range the first bets need no pilot.
  if (!normal_)
    schedule_.open_first(pulls_, open_, run.ledger.tolerance, first_pulls());
}

tally adaptive_phase::oriented(const tally& pulls) const {
  return flipped_ ? pulls.mapped(-1, normal_ ? 0 : 1) : pulls;
}

void adaptive_phase::read_pulls() {
  for (const arm_index entry : joined(open_.leaders, open_.challengers))
    pulls_[entry] =
        oriented(pulls_since(run_.ledger.totals[arms_[entry]], earlier_.empty() ? tally{} : earlier_[entry]));
}

void adaptive_phase::name_leaders(std::span<const tally> pulls) {
  // Both sides stay in rising order, so that a pass over a million arms reads memory in turn.
  std::vector<arm_index> entries(open_.size());
  std::ranges::merge(open_.leaders, open_.challengers, entries.begin());
  open_.leaders =
      run_.order.best(entries, open_.leaders.size(), [&](arm_index entry) { return pulls[entry].mean; });
  std::ranges::sort(open_.leaders);
  std::ranges::set_difference(entries, open_.leaders, open_.challengers.begin());
}

std::optional<plan> adaptive_phase::next_plan() {
  if (settled_ || run_.rounds_left(1) <= spare_rounds_)
    return std::nullopt;
  auto jobs = spent_ == 0 ? first_plan() : later_plan();
  planned_ = jobs ? real(jobs->cost()) : 0;
  closing_now_ = closing_ && spent_ + planned_ > closing_->due_after;
  if (!closing_now_)
    return jobs;
  pulls_to_finish_ = 0;
  return spread_evenly(at_positions(arms_, joined(open_.leaders, open_.challengers)),
                       open_.size() * closing_->pulls_each);
}

pull_count adaptive_phase::first_pulls() const {
  return normal_ ? least_normal_pulls(run_.problem) : 8;
}

plan adaptive_phase::first_plan() const {
  const pull_count count = first_pulls();
  const pull_count pilot = normal_ ? std::max<pull_count>(2, count / 8) : 0;
  plan jobs;
  for (const pull_count part : {pilot, count - pilot})
    for (const arm_index arm : arms_)
      jobs.pull(arm, part);
  return jobs;
}

std::optional<plan> adaptive_phase::later_plan() {
  read_pulls(); // The planner of a budget may have added some.
  const pull_count most = closing_ ? most_pulls : floor_count(run_.setting("most_pulls").value());
  const auto entries = joined(awake_.leaders, awake_.challengers);
  if (std::ranges::any_of(entries, [&](arm_index entry) { return pulls_[entry].count >= most; }))
    return std::nullopt;
  const planned_counts next = schedule_.next_counts(pulls_, awake_, run_.ledger.tolerance);
  pulls_to_finish_ = next.pulls_to_finish;
  plan jobs;
  jobs.batches.reserve(entries.size());
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const pull_count count = pulls_[entries[i]].count;
    const pull_count guarded = guard_of(entries[i], i < awake_.leaders.size()).more_pulls;
    jobs.pull(arms_[entries[i]], std::min(most, std::max(next.counts[i], count + guarded)) - count);
  }
  // The plan goes by arm, so that it says nothing of the ranks to whoever measures.
  std::ranges::sort(jobs.batches, {}, &batch::arm);
  return jobs;
}

void adaptive_phase::take(const outcome& results) {
  spent_ += planned_;
  if (closing_now_)
    return close_by_means(results.tallies);
  if (schedule_.stages().empty())
    open_first_stage(std::span(results.tallies).last(arms_.size()));
  test();
}

/// The stage opens between the two jobs of round 1, so its bets have seen only the first.
void adaptive_phase::open_first_stage(std::span<const tally> second_jobs) {
  read_pulls();
  for (std::size_t entry = 0; entry < arms_.size(); ++entry)
    pulls_[entry] = pulls_since(pulls_[entry], oriented(second_jobs[entry]));
  name_leaders(pulls_);
  schedule_.open_first(pulls_, open_, run_.ledger.tolerance, first_pulls());
}

void adaptive_phase::close_by_means(std::span<const tally> fresh) {
  const auto entries = joined(open_.leaders, open_.challengers);
  for (std::size_t i = 0; i < entries.size(); ++i)
    pulls_[entries[i]] = oriented(fresh[i]);
  name_leaders(pulls_);
  settled_ = true;
}

void adaptive_phase::test() {
  if (spent_ == 0)
    return;
  read_pulls();
  name_leaders(pulls_);
  std::vector<std::uint32_t> failed_stages(arms_.size());
  awake_ = unproved(open_, run_.ledger.tolerance, failed_stages);
  settled_ = awake_.decided();
  if (settled_)
    return;
  cut_sides left = unproved(open_, 0, failed_stages);
  // Both lists keep the order of `open_.leaders`.
  auto still_open = left.leaders.begin();
  for (const arm_index entry : open_.leaders)
    if (still_open != left.leaders.end() && entry == *still_open)
      ++still_open;
    else
      accepted_.push_back(entry);
  open_ = std::move(left);
  tolerance_ = least_slack();
  schedule_.open_if_due(pulls_, open_, awake_, run_.ledger.tolerance);
  rest_behind_guards();
}

/// While a guard holds a leader back, nothing beats any challenger. More pulls would be wasted on those that
/// will lose once it is lifted, so they rest.
void adaptive_phase::rest_behind_guards() {
  if (std::ranges::none_of(awake_.leaders,
                           [&](arm_index entry) { return guard_of(entry, true).more_pulls > 0; }))
    return;
  const arm_index best = highest(awake_.challengers);
  for (const adaptive_stage& stage : schedule_.stages()) {
    std::vector<staked_pulls> unguarded;
    unguarded.reserve(awake_.leaders.size());
    for (const arm_index entry : awake_.leaders)
      unguarded.push_back(pulls_in(stage, entry));
    side_comparison leaders(stage.rule, std::move(unguarded));
    std::erase_if(awake_.challengers, [&](arm_index entry) {
      return entry != best && leaders.beats(staked(stage, entry, false), run_.ledger.tolerance);
    });
  }
}

adaptive_phase::arm_guard adaptive_phase::guard_of(arm_index entry, bool leader) const {
  if (!normal_)
    return {};
  const tally all = oriented(run_.ledger.totals[arms_[entry]]);
  const pull_count least =
      std::max(all.constant() ? constant_after : 0, leader != inverted_ ? least_kept_pulls(run_.problem) : 0);
  const double for_tail = skew_guard_ ? pulls_for_low_tail(leader ? all : all.mapped(-1, 0)) : 0;
  const pull_count missing = least - std::min(least, all.count);
  const pull_count to_least = all.constant() ? std::min(all.count, missing) : missing;
  return {all.count < least ? infinity : for_tail, real(all.count) < for_tail ? all.count : to_least};
}

staked_pulls adaptive_phase::pulls_in(const adaptive_stage& stage, arm_index entry) const {
  const auto* member = stage.find(entry);
  return member == nullptr
             ? staked_pulls{}
             : staked_pulls{pulls_since(pulls_[entry], member->pulls()), stage.scale_of(member->pulls())};
}

staked_pulls adaptive_phase::staked(const adaptive_stage& stage, arm_index entry, bool leader) const {
  staked_pulls own = pulls_in(stage, entry);
  if (own.pulls.count == 0 || real(own.pulls.count) < guard_of(entry, leader).stage_pulls)
    return {};
  if (!leader)
    own.pulls.mean = stage.rule.own_bets.mirrored(own.pulls.mean);
  return own;
}

side_comparison adaptive_phase::side_in(const adaptive_stage& stage, const cut_sides& sides,
                                        bool leaders) const {
  const auto& entries = leaders ? sides.leaders : sides.challengers;
  std::vector<staked_pulls> arms;
  arms.reserve(entries.size());
  for (const arm_index entry : entries)
    arms.push_back(staked(stage, entry, leaders));
  return {leaders ? stage.rule : stage.rule.mirrored(), std::move(arms)};
}

/// A leader must first beat the best challenger, which spares most passes over all the others.
bool adaptive_phase::may_pass_a_leader(const adaptive_stage& stage, const cut_sides& sides,
                                       double slack) const {
  side_comparison best = side_in(stage, {.challengers = {highest(sides.challengers)}}, false);
  return std::ranges::any_of(sides.leaders,
                             [&](arm_index entry) { return best.beats(staked(stage, entry, true), slack); });
}

arm_index adaptive_phase::highest(std::span<const arm_index> entries) const {
  return std::ranges::max(entries, {}, [&](arm_index entry) { return pulls_[entry].mean; });
}

/// Removes an arm once it has passed against all that are still on the other side. So a side becomes empty
/// only when each leader has beaten each challenger in some stage.
/// An arm is not tried in its first `failed_stages`, which this counts up for a peel with less slack to
/// reuse.
cut_sides adaptive_phase::unproved(cut_sides sides, double slack,
                                   std::span<std::uint32_t> failed_stages) const {
  const auto& stages = schedule_.stages();
  for (std::uint32_t number = 0; number < stages.size(); ++number)
    for (const bool leader : {false, true}) {
      if (sides.decided())
        return sides;
      if (leader && !may_pass_a_leader(stages[number], sides, slack))
        continue;
      side_comparison others = side_in(stages[number], sides, !leader);
      std::erase_if(leader ? sides.leaders : sides.challengers, [&](arm_index entry) {
        if (number < failed_stages[entry])
          return false;
        const bool passed = others.beats(staked(stages[number], entry, leader), slack);
        failed_stages[entry] = passed ? number : number + 1;
        return passed;
      });
    }
  return sides;
}

/// The least slack with which each awake challenger loses to all awake leaders in some stage.
std::optional<double> adaptive_phase::least_slack() const {
  const auto& stages = schedule_.stages();
  std::vector<side_comparison> leaders;
  leaders.reserve(stages.size());
  for (const adaptive_stage& stage : stages)
    leaders.push_back(side_in(stage, awake_, true));

  double slack = run_.ledger.tolerance;
  for (const arm_index entry : awake_.challengers) {
    const auto loses = [&](double tried) {
      for (std::size_t i = 0; i < stages.size(); ++i)
        if (leaders[i].beats(staked(stages[i], entry, false), tried))
          return true;
      return false;
    };
    if (loses(slack))
      continue;
    if (!loses(normal_ ? 1e300 : 1))
      return std::nullopt;
    double enough = std::max({2 * slack, stages.back().resolution, 1e-300});
    while (!loses(enough))
      slack = std::exchange(enough, 2 * enough);
    slack = bisect(slack, enough, loses, 8);
  }
  return normal_ || slack < 1 ? std::optional(slack) : std::nullopt;
}

std::vector<arm_note> adaptive_phase::guard_notes() const {
  if (!normal_)
    return {};
  const auto many_pulls = [&](arm_index arm) { return run_.ledger.totals[arm].count >= constant_after; };
  std::vector<arm_index> constant;
  for (const arm_index arm : arms_)
    if (many_pulls(arm) && run_.ledger.totals[arm].constant())
      constant.push_back(arm);
  std::vector<arm_index> held;
  for (const bool leader : {true, false})
    for (const arm_index entry : leader ? awake_.leaders : awake_.challengers)
      if (!settled_ && many_pulls(arms_[entry]) && guard_of(entry, leader).more_pulls > 0)
        held.push_back(arms_[entry]);
  return normal_guard_notes(std::move(constant), std::move(held));
}

standing adaptive_phase::current() const {
  const auto chosen = joined(accepted_, open_.leaders);
  standing now{.certified = settled_, .tolerance = tolerance_, .arm_notes = guard_notes()};
  if (spent_ > 0 || settled_)
    now.answer = at_positions(arms_, inverted_ ? complement(arms_.size(), chosen) : chosen);
  now.open =
      settled_ ? std::vector<arm_index>() : at_positions(arms_, joined(open_.leaders, open_.challengers));
  return now;
}

} // namespace topcut
