// A run's state in the user's terms.

#include "engine/claim.hpp"
#include "engine/derive_guarantee.hpp"
#include "engine/result_parts.hpp"
#include "protocols/normal_guards.hpp"
#include "protocols/ranking.hpp"
#include "stats/quantiles.hpp"
#include "text/display.hpp"
#include "text/spellings.hpp"

#include <fmt/core.h>

namespace topcut {
namespace {

std::string some_names(const roster& arms, std::span<const arm_index> which) {
  constexpr std::size_t most = 5;
  std::vector<std::string> names;
  for (const arm_index arm : which.first(std::min(most, which.size())))
    names.push_back(arms.names[arm]);
  return some_of(names, which.size());
}

/// While a run goes on, its first few pulls may well be equal by chance.
bool never_varied(const run_state& run, bool ended) {
  const auto& totals = run.so_far().totals;
  return run.setup().source().program && std::ranges::all_of(totals, &tally::constant) &&
         std::ranges::any_of(totals,
                             [&](const tally& each) { return each.count >= (ended ? 2 : constant_after); });
}

/// What orders the arms.
auto by_score(const run_state& run, const standing& now) {
  return [&now, mean = by_mean(run.so_far().totals)](arm_index arm) {
    return now.scores.empty() ? mean(arm) : now.scores[arm];
  };
}

/// Best first. The answer of a set task leads even where a rival's mean is higher.
std::vector<arm_index> ranked_arms(const problem& problem, const run_state& run, const standing& now) {
  const ranking order(problem.seed);
  const auto score = by_score(run, now);
  auto answer = now.answer;
  auto others = complement(problem.arms, answer);
  order.sort(answer, score);
  order.sort(others, score);
  const std::size_t above = problem.task == task_kind::select ? problem.places - 1 : 0;
  others.insert(others.begin() + static_cast<std::ptrdiff_t>(above), answer.begin(), answer.end());
  return others;
}

std::vector<verdict> verdicts(std::size_t arms, const standing& now, bool settled) {
  std::vector<verdict> all(arms, settled || now.open ? verdict::out : verdict::open);
  if (settled || now.open)
    for (const arm_index arm : now.answer)
      all[arm] = verdict::in;
  if (!settled && now.open)
    for (const arm_index arm : *now.open)
      all[arm] = verdict::open;
  return all;
}

void describe_details(arm_result& row, const arm_details& details) {
  if (details.cost.count > 0)
    row.cost = details.cost.mean;
  for (const auto& [name, values] : details.extras)
    row.extras.emplace_back(name, values.mean);
}

/// In the order of the rows.
std::vector<std::size_t> answer_in(std::span<const arm_result> rows, const problem& problem, bool any_round) {
  const bool select = problem.task == task_kind::select;
  std::vector<std::size_t> answer;
  // Before the first round has ended, an arm with no pulls is in the answer only by the order of ties.
  for (const arm_result& row : rows.subspan(select ? problem.places - 1 : 0, select ? 1 : problem.places))
    if (row.pulls > 0 || any_round)
      answer.push_back(row.arm);
  return answer;
}

/// The fewest pulls of an arm whose spikes could change the answer.
pull_count fewest_telling_pulls(const run_state& run, const standing& now) {
  const problem& problem = run.setup().problem;
  const auto pulls = [&](arm_index arm) { return run.so_far().totals[arm].count; };
  const bool only_answer = problem.negative_seconds && problem.task == task_kind::top;
  return pulls(std::ranges::min(only_answer ? now.answer : all_arms(problem.arms), {}, pulls));
}

std::optional<guarantee> guarantee_of(const run_state& run, const standing& now,
                                      const derived_guarantee& shown) {
  const run_setup& setup = run.setup();
  const options& options = setup.options;
  guarantee stated{.confidence = shown.confidence,
                   .relative = options.relative_tolerance || setup.rules.map.logarithm,
                   .assumes = assumption(setup, !run.claims_items(), shown.from_intervals)};
  if (!shown.tolerance || (stated.assumes.empty() && shown.confidence < 1))
    return std::nullopt;
  // The user's own figures are given back as they were written, free of rounding.
  stated.tolerance = shown.status == status::certified
                         ? options.tolerance
                         : user_tolerance(setup, *shown.tolerance, run.size_at_cut());
  if (const double asked = options.confidence.value_or(1 - default_delta);
      std::abs(asked - stated.confidence) < 1e-12)
    stated.confidence = asked;
  stated.unconditional = shown.confidence == 1 && (shown.status == status::exact || stated.assumes.empty());
  if (stated.unconditional)
    stated.assumes =
        shown.status == status::exact ? "nothing: every value of these items was seen" : "nothing";
  if (setup.problem.model == reward_model::normal && !options.correlated && shown.confidence < 1)
    stated.unseen_spike_share = unseen_spike_share(fewest_telling_pulls(run, now), 1 - stated.confidence);
  return std::isfinite(stated.tolerance) ? std::optional(stated) : std::nullopt;
}

correlation_result correlation_of(const standing& now) {
  correlation_result sets{.pairs = now.pairs,
                          .search_exact = now.search_exact,
                          .nearby_pairs = now.nearby_pairs,
                          .runner_up = {now.runner_up.begin(), now.runner_up.end()}};
  for (const pair_estimate& pair : now.pairs)
    sets.mean += pair.correlation / real(now.pairs.size());
  const auto in_runner_up = [&](arm_index arm) { return std::ranges::contains(now.runner_up, arm); };
  tally second;
  for (const auto* pairs : {&now.pairs, &now.nearby_pairs})
    for (const pair_estimate& pair : *pairs)
      if (in_runner_up(pair.first) && in_runner_up(pair.second))
        second.merge({1, pair.correlation});
  if (second.count > 0)
    sets.runner_up_mean = second.mean;
  return sets;
}

std::optional<chances> chances_of(const run_state& run, const standing& now) {
  const problem& problem = run.setup().problem;
  if (problem.task == task_kind::correlated || run.is_exact() || run.so_far().rounds == 0)
    return std::nullopt;
  const chance_question question{now.answer, problem.places, problem.task == task_kind::select,
                                 run.so_far().tolerance};
  if (!problem.paired)
    return chances_from_tallies(run.so_far().totals, problem.model == reward_model::binary, question);
  return now.score_errors.empty() ? std::nullopt
                                  : chances_from_scores(now.scores, now.score_errors, question);
}

} // namespace

std::vector<std::string> run_state::notes(const standing& now, bool ended) const {
  auto all = now.notes;
  if (never_varied(*this, ended))
    all.emplace_back("Warning: the program's value never varies for any arm. Check that it uses its seed or "
                     "item, and that `value` reads the right number.");
  if (ended && setup_.source().resampled)
    all.emplace_back("A replay draws the recorded values again and again, as a rehearsal. For what the "
                     "values themselves support, use `topcut analyze`.");
  for (const arm_note& note : now.arm_notes)
    if (!note.arms.empty())
      all.push_back(fmt::format("{}: {}.", note.text, some_names(*setup_.arms.roster, note.arms)));
  return all;
}

std::vector<std::size_t> run_state::leaders() const {
  constexpr std::size_t most = 10;
  const standing now = current();
  const ranking order(problem_.seed);
  auto best = order.best(now.answer, most, by_score(*this, now));
  order.sort(best, by_score(*this, now));
  return {best.begin(), best.end()};
}

std::vector<arm_result> run_state::describe_arms(const standing& now, bool settled, double delta) const {
  auto intervals = now.bounds.empty() ? arm_intervals(*this, delta) : std::vector<interval>();
  for (const auto& [low, high] : now.bounds)
    intervals.push_back({low, high});
  const auto verdict_of = verdicts(problem_.arms, now, settled);
  const auto score = by_score(*this, now);
  std::vector<arm_result> rows;
  rows.reserve(problem_.arms);
  for (const arm_index arm : ranked_arms(problem_, *this, now)) {
    const tally& pulls = ledger_.totals[arm];
    arm_result row{.arm = arm,
                   .pulls = pulls.count + static_cast<pull_count>(std::ranges::count(repeats_.arms(), arm)),
                   .verdict = verdict_of[arm]};
    describe_values(row, pulls, score(arm), intervals[arm], setup_.rules.map);
    if (const auto failed = failures_.find(arm); failed != failures_.end())
      row.failures = failed->second;
    if (const auto details = meter_.by_arm().find(arm); details != meter_.by_arm().end())
      describe_details(row, details->second);
    rows.push_back(std::move(row));
  }
  return rows;
}

result run_state::result(std::optional<status> unfinished) const {
  const standing now = current();
  const derived_guarantee shown = derive_guarantee(problem_, *this, now);
  const bool settled = shown.status != status::uncertified;
  topcut::result out = result_of_scenario(setup_);
  out.status = unfinished.value_or(shown.status);
  out.guarantee = guarantee_of(*this, now, shown);
  out.intervals_approximate = shown.status != status::exact && (problem_.task == task_kind::correlated
                                                                    ? assumption(setup_, false, false).empty()
                                                                    : !intervals_are_proved(*this));
  // The correlations of a table that was read whole are facts.
  out.simulated = !setup_.source().paid && !(problem_.task == task_kind::correlated && is_exact());
  if (problem_.items) {
    out.claim = claims_items() ? claim::items : claim::population;
    out.claim_reason = claim_reason(setup_, repeats_);
  }
  out.pulls = ledger_.pulls;
  out.reused = ledger_.reused;
  out.cost = meter_.has_costs() ? std::optional(ledger_.spent.cost) : std::nullopt;
  out.time = ledger_.time;
  out.rounds = ledger_.rounds;
  out.history = history_;
  out.notes = notes(now, true);
  out.arms = describe_arms(now, settled, 1 - out.interval_confidence);
  out.answer = answer_in(out.arms, problem_, settled || ledger_.rounds > 0);
  describe_chances(out, chances_of(*this, now));
  if (problem_.task == task_kind::correlated)
    out.correlation = correlation_of(now);
  return out;
}

progress run_state::progress() const {
  const standing now = current();
  const std::size_t open = now.open ? now.open->size() : problem_.arms;
  topcut::progress out{.rounds = ledger_.rounds,
                       .open = now.certified ? 0 : open,
                       .pulls = ledger_.pulls,
                       .answer = {now.answer.begin(), now.answer.end()},
                       .notes = notes(now, false)};
  out.cost = meter_.has_costs() ? std::optional(ledger_.spent.cost) : std::nullopt;
  return out;
}

const char* to_string(task_kind value) {
  return spelling(value);
}

const char* to_string(goal value) {
  return spelling(value);
}

const char* to_string(status value) {
  return spelling(value);
}

const char* to_string(verdict value) {
  return spelling(value);
}

} // namespace topcut
