// `correlated_race`, the default for correlated arms at a fixed confidence.
//
// At fixed counts of vectors it bounds every pair's distance. The best subset gets its upper bounds and all
// other pairs their lower ones. An arm is dropped if even then no subset that holds it is as light as the
// best. For independent, jointly normal vectors, an arm of the true answer is ever dropped with a chance of
// at most delta. docs/correlated.md has the proof. Other values are raced by the same rule, but not
// certified.

#include "protocols/correlated/race.hpp"

#include "protocols/correlated/halving.hpp"
#include "stats/quantiles.hpp"

namespace topcut {
namespace {

/// An earlier look would often come before two arms' first shared spike.
constexpr pull_count first_look_vectors = 256;

/// The counts grow by half up to this checkpoint, and then double.
constexpr std::size_t slow_checkpoints = 13;

/// The race between its rounds. Checkpoints are numbered from 1.
class subset_race {
public:
  explicit subset_race(context& run) : run_(run), remaining_(survivors::that_vary(run)) {
    remaining_.require_first_round();
  }

  task<done> play() {
    std::optional<survivors> spender;
    do {
      const pull_count before = remaining_.vectors();
      if (const bool ended = co_await race(); ended)
        break;
      if (!run_.problem.budget)
        break;
      // The budget is too small. The rest goes to a copy, so that a raise can take the race up again.
      if (!spender || remaining_.vectors() > before)
        spender = remaining_.side_copy();
      co_await narrow_down(run_, *spender);
      remaining_.skip_rows_of(*spender);
      if (checkpoint_ > 0 && remaining_.provable())
        run_.standing.tolerance = shortfall(search_against_best());
    } while (run_.raise_budget());
    co_return done{};
  }

private:
  /// Plays rounds while they are worth their cost. True if more pulls would be of no use.
  task<bool> race() {
    while (remaining_.rows_left() > 0) {
      if (run_.rounds_left(1) == 0) {
        run_.note("The race used all of its `rounds`.");
        co_return false;
      }
      const std::size_t next = next_checkpoint();
      const pull_count more = vectors_until(next);
      if (const pull_count allowed = floor_count(max_vectors()); remaining_.vectors() == 0 && allowed < more)
        co_await remaining_.observe(std::min(allowed, remaining_.vectors_for(run_.pulls_left())));
      if (remaining_.stops_before(remaining_.vectors() + more))
        co_return true;
      if (!affordable(next) || better_spent_elsewhere(more))
        co_return false;
      co_await remaining_.observe(more);
      if (remaining_.rows_left() == 0)
        break;
      checkpoint_ = next;
      if (drop_and_decide()) {
        remaining_.finish();
        break;
      }
    }
    co_return true;
  }

  double max_vectors() const { return run_.setting("max_vectors").value_or(infinity); }

  /// It depends on no value, as the proof needs.
  pull_count vectors_at(std::size_t checkpoint) const {
    pull_count count = remaining_.in_whole_turns(first_look_vectors);
    for (std::size_t step = 2; step <= checkpoint; ++step)
      count = remaining_.in_whole_turns(step <= slow_checkpoints ? ceil_divide(3 * count, 2) : 2 * count);
    return count;
  }

  pull_count vectors_until(std::size_t checkpoint) const {
    return std::min(remaining_.rows_left(), vectors_at(checkpoint) - remaining_.vectors());
  }

  bool affordable(std::size_t checkpoint) const {
    return vectors_until(checkpoint) <= remaining_.vectors_for(run_.pulls_left());
  }

  /// Under a tight round cap it skips checkpoints evenly, so that the last round still gets far.
  std::size_t next_checkpoint() const {
    std::size_t last = checkpoint_ + 1;
    while (last < slow_checkpoints && vectors_until(last) < remaining_.rows_left() && affordable(last + 1) &&
           real(vectors_at(last + 1)) <= max_vectors())
      ++last;
    return checkpoint_ + ceil_divide(last - checkpoint_, run_.rounds_left(slow_checkpoints));
  }

  /// Once half of the budget or all but one round would be gone, the race goes on only if the rest looks
  /// enough to drop half of the rivals. Otherwise halving finds a better answer with it.
  bool better_spent_elsewhere(pull_count more) const {
    if (!run_.problem.budget || checkpoint_ == 0 || remaining_.size() == run_.problem.places + 1)
      return false;
    const bool costly = run_.pulls_left() - more * remaining_.size() < run_.budget() / 2;
    if (!costly && run_.rounds_left(2) > 1)
      return false;
    auto forecast =
        search_against_best(1 + real(remaining_.vectors_for(run_.pulls_left())) / real(remaining_.vectors()));
    if (shortfall(forecast).value_or(infinity) <= run_.problem.tolerance)
      return false;
    return 2 * contenders(forecast).size() > remaining_.size() + run_.problem.places;
  }

  /// A checkpoint's share of delta goes half to the lower bounds of the true answer's pairs, and half to the
  /// upper bounds of all other pairs.
  bound_risks risks() const {
    const double beyond = real(checkpoint_) - real(slow_checkpoints);
    const double share =
        *run_.problem.delta / real(slow_checkpoints + 1) / (beyond > 0 ? beyond * (beyond + 1) : 1);
    const double inside = real(pair_count(run_.problem.places));
    return {share / (2 * inside), share / (2 * (real(pair_count(run_.problem.arms)) - inside))};
  }

  /// A search under the weights that are least kind to the answer.
  subset_search search_against_best(double growth = 1) const {
    auto bounds = bound_distances(remaining_.seen(), remaining_.kind(), risks(), growth);
    const auto best = remaining_.best();
    for_each_pair(best, [&](arm_index j, arm_index l) { bounds.low.set(j, l, bounds.high(j, l)); });
    subset_search search(std::move(bounds.low), run_.problem.places, remaining_.work_limit());
    // A constant arm has no bounds, and so keeps every arm in until it varies or is taken never to.
    for (arm_index at = 0; at < remaining_.size() && remaining_.provable(); ++at)
      if (const tally& values = remaining_.seen().columns[at];
          values.constant() && growth * real(values.count) >= constant_after &&
          !std::ranges::binary_search(best, at))
        search.exclude(at);
    return search;
  }

  /// The positions of the arms that may still be in the true answer. Ties stay, whatever the rounding.
  std::vector<arm_index> contenders(subset_search& search) const {
    return search.arms_within(search.weights().total(remaining_.best()) * (1 + 1e-9) + 1e-12);
  }

  /// The most by which another subset's mean correlation can exceed the answer's, if the search can tell.
  std::optional<double> shortfall(subset_search search) const {
    const double own = search.weights().total(remaining_.best());
    const double least = std::min(own, search.lightest().weight);
    const double gap = (own - least) / real(pair_count(run_.problem.places));
    return search.exact() && gap < 2 ? std::optional(gap) : std::nullopt;
  }

  bool drop_and_decide() {
    auto search = search_against_best();
    const bool wanted = remaining_.provable() || run_.problem.tolerance > 0;
    const auto gap = wanted ? shortfall(search) : std::nullopt;
    const auto answer = run_.standing.answer;
    remaining_.keep(contenders(search));
    ensure(run_.standing.answer == answer, "the answer is its own witness");
    if (remaining_.provable())
      run_.standing.tolerance = gap;
    if (!search.exact())
      run_.note("Some arms were kept only because their search ran out of work. A higher `work_limit` may "
                "save pulls.");
    return remaining_.size() == run_.problem.places ||
           (run_.problem.tolerance > 0 && gap.value_or(infinity) <= run_.problem.tolerance);
  }

  context& run_;
  survivors remaining_;
  std::size_t checkpoint_ = 0; ///< The last one that was tested.
};

task<done> correlated_race(context& run) {
  subset_race race(run);
  co_return co_await race.play();
}

} // namespace

protocol_info correlated_race_info() {
  return {
      .name = "correlated_race",
      .summary = "Drops the arms that cannot be in the most correlated set. The default for a confidence.",
      .source = "topcut",
      .guarantee = "For jointly normal values, the answer's mean pair correlation is within the tolerance "
                   "of the best, at the stated confidence.",
      .tasks = {task_kind::correlated},
      .needs = stop_rule::confidence,
      .pulls = pairing::paired,
      .takes_raised_budget = true,
      .options = {estimator_option(estimator::pearson), max_vectors_option(), work_limit_option()},
      .make = from_coroutine(correlated_race)};
}

} // namespace topcut
