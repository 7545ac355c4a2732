// A run's state in the user's terms.

#include "engine/derive_guarantee.hpp"
#include "protocols/ranking.hpp"

#include <fmt/core.h>

namespace topcut {
namespace {

std::string some_names(const roster& arms, std::span<const arm_index> which) {
  constexpr std::size_t most = 5;
  std::string names;
  for (const arm_index arm : which.first(std::min(most, which.size())))
    names += (names.empty() ? "" : ", ") + arms.names[arm];
  return which.size() > most ? fmt::format("{} and {} more", names, which.size() - most) : names;
}

bool never_varied(const run_setup& setup, const run_state& run) {
  const auto& totals = run.so_far().totals;
  return std::holds_alternative<program_source>(setup.arms.source) &&
         std::ranges::any_of(totals, [](const tally& each) { return each.count > 1; }) &&
         std::ranges::all_of(totals, &tally::constant);
}

std::vector<std::string> notes_of(const run_setup& setup, const run_state& run, const standing& now) {
  auto notes = now.notes;
  if (never_varied(setup, run))
    notes.emplace_back(
        "Warning: the program's value never varies for any arm. Check that it uses its seed or "
        "item, and that `value` reads the right number.");
  for (const arm_note& note : now.arm_notes)
    if (!note.arms.empty())
      notes.push_back(fmt::format("{}: {}.", note.text, some_names(*setup.arms.roster, note.arms)));
  return notes;
}

/// Best first. The answer of a set task leads even where a rival's mean is higher.
std::vector<arm_index> ranked_arms(const problem& problem, const run_state& run, const standing& now) {
  const ranking order(problem.seed);
  const auto score = [&, mean = by_mean(run.so_far().totals)](arm_index arm) {
    return now.scores.empty() ? mean(arm) : now.scores[arm];
  };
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

arm_result describe_arm(arm_index arm, const tally& pulls, interval bounds, const value_map& map) {
  arm_result row{.arm = arm, .pulls = pulls.count};
  if (pulls.count == 0)
    return row;
  const auto in_user_units = [&](double value) {
    return std::isfinite(value) && std::isfinite(map.to_user(value)) ? std::optional(map.to_user(value))
                                                                     : std::nullopt;
  };
  row.mean = in_user_units(pulls.mean);
  row.low = in_user_units(map.scale > 0 ? bounds.low : bounds.high);
  row.high = in_user_units(map.scale > 0 ? bounds.high : bounds.low);
  return row;
}

void describe_arms(const run_setup& setup, const run_state& run, const standing& now, bool settled,
                   result& out) {
  const auto intervals = arm_intervals(setup.problem, run, 1 - out.interval_confidence);
  const auto verdict_of = verdicts(setup.problem.arms, now, settled);
  out.arms.reserve(setup.problem.arms);
  for (const arm_index arm : ranked_arms(setup.problem, run, now)) {
    auto row = describe_arm(arm, run.so_far().totals[arm], intervals[arm], setup.rules.map);
    row.verdict = verdict_of[arm];
    if (const auto failed = run.failures().find(arm); failed != run.failures().end())
      row.failures = failed->second;
    out.arms.push_back(row);
  }
  const std::size_t first = setup.problem.task == task_kind::select ? setup.problem.places - 1 : 0;
  // Before the first round has ended, an arm with no pulls is in the answer only by the order of ties.
  for (const arm_result& row : std::span(out.arms).subspan(first, now.answer.size()))
    if (row.pulls > 0 || settled || run.so_far().rounds > 0)
      out.answer.push_back(row.arm);
}

std::optional<guarantee> guarantee_of(const run_setup& setup, const derived_guarantee& shown) {
  if (!shown.tolerance || (setup.assumes.empty() && shown.confidence < 1))
    return std::nullopt;
  const options& options = setup.options;
  guarantee claim{shown.confidence, *shown.tolerance / std::abs(setup.rules.map.scale),
                  options.relative_tolerance, setup.assumes};
  if (claim.relative)
    claim.tolerance = std::expm1(claim.tolerance);
  // The user's own figures are given back as they were written, free of rounding.
  if (shown.status == status::certified)
    claim.tolerance = options.tolerance;
  if (options.confidence && std::abs(*options.confidence - claim.confidence) < 1e-12)
    claim.confidence = *options.confidence;
  if (shown.confidence == 1 && (shown.status == status::exact || claim.assumes.empty()))
    claim.assumes =
        shown.status == status::exact ? "nothing: every value of these items was seen" : "nothing";
  return std::isfinite(claim.tolerance) ? std::optional(claim) : std::nullopt;
}

correlation_result correlation_of(const standing& now) {
  correlation_result found{.pairs = now.pairs, .search_exact = now.search_exact};
  for (const pair_estimate& pair : now.pairs)
    found.mean += pair.correlation / real(now.pairs.size());
  return found;
}

} // namespace

result run_state::result(std::optional<status> unfinished) const {
  const run_state& run = *this;
  const run_setup& setup = setup_;
  const problem& problem = setup.problem;
  const standing now = run.current();
  const derived_guarantee shown = derive_guarantee(problem, run, now);
  topcut::result out{.task = problem.task,
                     .places = problem.places,
                     .goal = setup.options.goal,
                     .protocol = setup.protocol.name,
                     .status = unfinished.value_or(shown.status),
                     .guarantee = guarantee_of(setup, shown),
                     .confidence_asked = setup.options.confidence,
                     .interval_confidence = setup.options.confidence.value_or(1 - default_delta),
                     .intervals_approximate = shown.status != status::exact && setup.assumes.empty(),
                     .timed = problem.timed,
                     .geometric = setup.rules.map.logarithm,
                     .pulls = run.so_far().pulls,
                     .time = run.so_far().time,
                     .rounds = run.so_far().rounds,
                     .agents = problem.agents,
                     .seed = problem.seed,
                     .items = problem.items,
                     .history = run.history(),
                     .notes = notes_of(setup, run, now),
                     .roster = setup.arms.roster};
  describe_arms(setup, run, now, shown.status != status::uncertified, out);
  if (problem.task == task_kind::correlated)
    out.correlation = correlation_of(now);
  return out;
}

progress run_state::progress() const {
  const run_state& run = *this;
  const run_setup& setup = setup_;
  const standing now = run.current();
  const std::size_t open = now.open ? now.open->size() : setup.problem.arms;
  return {.rounds = run.so_far().rounds,
          .open = now.certified ? 0 : open,
          .pulls = run.so_far().pulls,
          .answer = {now.answer.begin(), now.answer.end()},
          .notes = notes_of(setup, run, now)};
}

const char* to_string(task_kind value) {
  return std::array{"top", "select", "correlated"}.at(static_cast<std::size_t>(value));
}

const char* to_string(goal value) {
  return value == goal::maximize ? "maximize" : "minimize";
}

const char* to_string(status value) {
  return std::array{"certified", "exact", "uncertified", "interrupted", "waiting"}.at(
      static_cast<std::size_t>(value));
}

const char* to_string(verdict value) {
  return std::array{"in", "out", "open"}.at(static_cast<std::size_t>(value));
}

} // namespace topcut
