#include "engine/table_analysis.hpp"

#include "engine/check.hpp"
#include "engine/claim.hpp"
#include "engine/derive_guarantee.hpp"
#include "engine/relative_tolerance.hpp"
#include "engine/result_parts.hpp"
#include "protocols/normal_guards.hpp"
#include "protocols/planner.hpp"
#include "stats/fixed_sample.hpp"

#include <numeric>

namespace topcut {
namespace {

/// Past this many pairs, or cells read for them, the arms' own intervals serve about as well.
constexpr double most_pairs = 2e5;
constexpr double most_pair_cells = 1e9;

bool about_items(const run_setup& setup) {
  return setup.options.claim == claim::items;
}

std::vector<interval> table_intervals(const measured_table& table, const run_setup& setup, double delta) {
  std::vector<interval> intervals;
  intervals.reserve(table.totals().size());
  for (const tally& own : table.totals()) {
    const double seen = real(own.count) / real(table.items());
    if (about_items(setup) && (seen == 1 || setup.problem.has_range()))
      intervals.push_back({own.mean * seen, own.mean * seen + 1 - seen});
    else
      intervals.push_back(fixed_sample_interval(own, table.model(), delta / real(setup.problem.arms)));
  }
  return intervals;
}

/// Bounds one arm's lead over another, on the items that they share or, if those are few, on the others.
class lead_bound {
public:
  lead_bound(const measured_table& table, double alpha) : table_(table), alpha_(alpha) {}

  double of(arm_index rival, arm_index chosen) {
    if (table_.items() == 0)
      return most_lead(table_.totals()[rival], table_.totals()[chosen], table_.model(), alpha_);
    sort_cells(table_.cells(rival), table_.cells(chosen));
    if (differences_.size() > 1 &&
        3 * differences_.size() >= std::min(only_rival_.size(), only_chosen_.size()))
      return most_paired_lead(tally::of(differences_), table_.model(), alpha_);
    return most_lead(tally::of(only_rival_), tally::of(only_chosen_), table_.model(), alpha_);
  }

private:
  void sort_cells(std::span<const measured_table::cell> rival, std::span<const measured_table::cell> chosen) {
    for (auto* values : {&differences_, &only_rival_, &only_chosen_})
      values->clear();
    for (std::size_t i = 0, j = 0; i < rival.size() || j < chosen.size();)
      if (j == chosen.size() || (i < rival.size() && rival[i].item < chosen[j].item))
        only_rival_.push_back(rival[i++].value);
      else if (i == rival.size() || chosen[j].item < rival[i].item)
        only_chosen_.push_back(chosen[j++].value);
      else
        differences_.push_back(rival[i++].value - chosen[j++].value);
  }

  const measured_table& table_;
  double alpha_;
  std::vector<double> differences_;
  std::vector<double> only_rival_;
  std::vector<double> only_chosen_;
};

/// The pairs of which one must be misjudged if the answer is wrong.
double harmful_pairs(const problem& problem) {
  const auto across = [&](std::size_t cut) { return real(cut) * real(problem.arms - cut); };
  return across(problem.places) + (problem.task == task_kind::select ? across(problem.places - 1) : 0);
}

double shown_tolerance(const measured_table& table, const run_setup& setup,
                       std::span<const arm_index> ranked) {
  const problem& problem = setup.problem;
  const bool select = problem.task == task_kind::select;
  const double pairs = harmful_pairs(problem);
  const double tested = select ? real(problem.arms) : pairs;
  const auto top = ranked.first(problem.places);
  if (about_items(setup) || tested > most_pairs + real(problem.arms) * real(table.items()) ||
      tested * real(table.items()) > most_pair_cells) {
    const auto intervals = table_intervals(table, setup, problem.delta.value_or(default_delta));
    return select ? selection_tolerance(intervals, top.back(), problem.places)
                  : top_tolerance(intervals, top);
  }
  lead_bound lead(table, problem.delta.value() / pairs);
  double tolerance = 0;
  for (const arm_index chosen : select ? top.last(1) : top)
    for (const arm_index rival : ranked.subspan(problem.places))
      tolerance = std::max(tolerance, lead.of(rival, chosen));
  for (const arm_index above : top.first(select ? top.size() - 1 : 0))
    tolerance = std::max(tolerance, lead.of(top.back(), above));
  return tolerance;
}

void state_guarantee(const measured_table& table, const run_setup& setup, std::span<const arm_index> ranked,
                     result& out) {
  const problem& problem = setup.problem;
  if (about_items(setup) && !table.has_holes()) {
    out.status = status::exact;
    out.guarantee = {
        .confidence = 1, .assumes = "nothing: every value of these items was seen", .unconditional = true};
    return;
  }
  const std::string assumes = assumption(setup, !about_items(setup), true);
  if (assumes.empty())
    return;
  const double gap = shown_tolerance(table, setup, ranked);
  const double size =
      problem.relative
          ? least_size(*problem.relative,
                       mean_at_cut(problem,
                                   table_intervals(table, setup, size_bound_share * run_delta(problem)),
                                   {.answer = {out.answer.begin(), out.answer.end()}, .tolerance = gap}))
          : 0;
  const double tolerance = user_tolerance(setup, gap, size);
  if (!std::isfinite(tolerance) || (problem.has_range() && gap >= 1))
    return;
  out.status = tolerance <= setup.options.tolerance ? status::certified : status::uncertified;
  out.guarantee = {out.interval_confidence, std::max(tolerance, setup.options.tolerance),
                   problem.relative || out.geometric, assumes};
  if (!problem.has_range())
    out.guarantee->unseen_spike_share =
        unseen_spike_share(std::ranges::min(table.totals(), {}, &tally::count).count, run_delta(problem));
}

std::optional<chances> table_chances(const measured_table& table, const run_setup& setup, const result& out) {
  const std::vector<arm_index> answer(out.answer.begin(), out.answer.end());
  const problem& problem = setup.problem;
  const auto& fitted = table.fitted();
  const double tolerance =
      problem.relative
          ? problem.relative->share * std::abs(fitted[answer.back()].mean - problem.relative->zero)
          : problem.tolerance;
  const chance_question question{answer, problem.places, problem.task == task_kind::select, tolerance};
  if (table.items() == 0)
    return chances_from_tallies(fitted, table.model() == reward_model::binary, question);
  auto errors = shrunk_variances(fitted);
  std::vector<double> scores(fitted.size());
  for (arm_index arm = 0; arm < fitted.size(); ++arm) {
    const double count = real(fitted[arm].count);
    scores[arm] = fitted[arm].mean;
    errors[arm] = std::sqrt(errors[arm] / count * (about_items(setup) ? 1 - count / real(table.items()) : 1));
  }
  return chances_from_scores(scores, errors, question);
}

std::string advice_on_rewards(const measured_table& table, const run_setup& setup) {
  const auto is_coin = [&](const tally& each) {
    const double rate = setup.rules.map.to_user(each.mean);
    return std::abs(each.m2 - real(each.count) * rate * (1 - rate)) <= 1e-9 * real(each.count);
  };
  if (std::ranges::all_of(table.totals(), is_coin))
    return "For a guarantee, declare `rewards: binary` if every value can only be 0 or 1.";
  return "For a guarantee, declare `rewards: {min: ..., max: ...}` if the values have a range, or "
         "`rewards: normal` if they are roughly normal, with no rare spikes.";
}

} // namespace

run_setup check_analysis(const results_table& table) {
  options question = table.scenario.options;
  if (question.correlated)
    throw error("correlated",
                "`analyze` ranks arms. For correlations, use `topcut run --replay` on the table.");
  arms candidates = table.scenario.arms;
  candidates.source = function_source{};
  const double confidence = question.confidence.value_or(1 - default_delta);
  question.seed = question.seed.value_or(0);
  // Without `rewards` there are only estimates, as after a run on a budget.
  question.confidence = question.rewards ? std::optional(confidence) : std::nullopt;
  question.budget = most_pulls;
  run_setup setup = check(std::move(candidates), std::move(question));
  setup.options.confidence = setup.options.rewards ? confidence : table.scenario.options.confidence;
  setup.protocol = {.name = "analyze"};
  if (setup.problem.items)
    setup.protocol.normal_assumption = "normal differences between arms";
  return setup;
}

result analysis_of(const measured_table& table, const run_setup& setup) {
  const problem& problem = setup.problem;
  auto ranked = all_arms(problem.arms);
  ranking(problem.seed).sort(ranked, by_mean(table.fitted()));

  result out = result_of_scenario(setup);
  out.fixed_sample = true;
  out.agents = 0;
  out.pull_is = "one value of the table";
  out.pulls = std::reduce(table.rows().begin(), table.rows().end());
  const auto top = std::span(ranked).first(problem.places);
  out.answer.assign(problem.task == task_kind::select ? top.end() - 1 : top.begin(), top.end());
  if (problem.items) {
    out.claim = about_items(setup) ? claim::items : claim::population;
    out.claim_reason = setup.options.claim == claim::automatic
                           ? "a table does not show that its cells are free of noise"
                           : "`claim` says so";
  }
  state_guarantee(table, setup, ranked, out);
  out.intervals_approximate =
      out.status != status::exact && assumption(setup, !about_items(setup), true).empty();
  if (out.status != status::exact && !setup.options.rewards)
    out.notes.push_back(advice_on_rewards(table, setup));

  const auto intervals = table_intervals(table, setup, 1 - out.interval_confidence);
  for (const arm_index arm : ranked) {
    arm_result row{.arm = arm, .pulls = table.rows()[arm]};
    describe_values(row, table.totals()[arm], table.fitted()[arm].mean, intervals[arm], setup.rules.map);
    const bool chosen = out.arms.size() < top.size() && out.arms.size() + out.answer.size() >= top.size();
    row.verdict = out.status == status::uncertified ? verdict::open : chosen ? verdict::in : verdict::out;
    out.arms.push_back(std::move(row));
  }
  if (out.status != status::exact)
    describe_chances(out, table_chances(table, setup, out));
  return out;
}

} // namespace topcut
