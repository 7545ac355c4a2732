#include "tests/support/play.hpp"

#include "engine/agent_work.hpp"
#include "engine/check.hpp"
#include "engine/run_state.hpp"

namespace topcut::testing {
namespace {

result play_setup(const run_setup& setup, const std::function<void(const plan&)>& on_plan,
                  std::optional<std::size_t> interrupt_after = std::nullopt,
                  const std::function<void(outcome&)>& tamper = nullptr) {
  const auto source = make_sampler(setup.arms, {});
  puller pulls(*source, setup.arms.roster, {});
  pulls.follow(setup.rules, {});
  run_state run(setup);
  while (const plan* jobs = run.next()) {
    if (run.so_far().rounds == interrupt_after)
      return run.result(status::interrupted);
    if (on_plan)
      on_plan(*jobs);
    round_outcome round = play_inline(*jobs, setup.split, pulls);
    if (tamper)
      tamper(round.results);
    run.take(std::move(round));
  }
  return run.result();
}

} // namespace

arms coins(std::vector<double> means) {
  return {.roster = numbered(means.size()), .source = bernoulli_source{std::move(means)}};
}

arms normals(std::vector<double> means, double sd) {
  const std::size_t count = means.size();
  return {.roster = numbered(count), .source = normal_source{std::move(means), std::vector(count, sd)}};
}

arms scored_items(std::span<const std::size_t> solved, std::size_t items) {
  table_source table;
  for (const std::size_t count : solved) {
    auto& column = table.columns.emplace_back(items);
    std::fill_n(column.begin(), count, 1);
    stream(table.columns.size()).shuffle(column);
  }
  return {.roster = numbered(solved.size()), .items = numbered(items), .source = std::move(table)};
}

std::vector<double> evenly(std::size_t count, double first, double last) {
  std::vector<double> means(count);
  for (std::size_t i = 0; i < count; ++i)
    means[i] = std::lerp(first, last, real(i) / real(count - 1));
  return means;
}

result play(const arms& candidates, const options& asked, const std::function<void(const plan&)>& on_plan) {
  return play_setup(check(candidates, asked), on_plan);
}

result play_tampered(const arms& candidates, const options& asked,
                     const std::function<void(outcome&)>& tamper) {
  return play_setup(check(candidates, asked), nullptr, std::nullopt, tamper);
}

result play_raised(const arms& candidates, const options& asked, std::vector<pull_count> raised_budgets) {
  return play_setup(check(candidates, asked, std::move(raised_budgets)), nullptr);
}

result play_interrupted(const arms& candidates, const options& asked, std::size_t rounds) {
  return play_setup(check(candidates, asked), nullptr, rounds);
}

options with_protocol(options asked, const std::string& like, protocol_body body) {
  auto protocols = std::make_shared<catalogue>();
  protocol_info entry = *protocols->find(like);
  entry.name = "under_test";
  entry.make = from_coroutine(std::move(body));
  protocols->add(entry);
  asked.protocol.name = entry.name;
  asked.protocols = protocols;
  return asked;
}

bool is_right(const result& found, std::vector<double> means, double tolerance) {
  if (found.goal == goal::minimize)
    for (double& mean : means)
      mean = -mean;
  tolerance += 1e-12;
  if (found.task == task_kind::select) {
    const double own = means[found.answer.at(0)];
    std::ranges::sort(means, std::greater{});
    return std::abs(own - means[found.places - 1]) <= tolerance;
  }
  double worst_in = infinity;
  for (const std::size_t arm : found.answer)
    worst_in = std::min(worst_in, std::exchange(means[arm], -infinity));
  return found.answer.size() == found.places && std::ranges::max(means) <= worst_in + tolerance;
}

std::vector<std::size_t> sorted_answer(const result& found) {
  auto answer = found.answer;
  std::ranges::sort(answer);
  return answer;
}

bool has_note(const result& found, const std::string& words) {
  return std::ranges::any_of(found.notes, [&](const auto& note) { return note.contains(words); });
}

trial_summary repeat(const arms& candidates, options asked, std::size_t trials) {
  const auto means = true_means(candidates.source).value();
  trial_summary summary;
  for (std::size_t seed = 1; seed <= trials; ++seed) {
    asked.seed = seed;
    const result found = play(candidates, asked);
    summary.wrong += is_right(found, means, asked.tolerance) ? 0 : 1;
    summary.certified += found.status == status::uncertified ? 0 : 1;
    summary.false_guarantees +=
        found.guarantee && !is_right(found, means, found.guarantee->tolerance) ? 1 : 0;
    summary.mean_pulls += real(found.pulls) / real(trials);
    summary.most_rounds = std::max(summary.most_rounds, found.rounds);
  }
  return summary;
}

std::size_t most_events(std::size_t trials, double chance) {
  const double expected = real(trials) * chance;
  return floor_count(expected + 3.1 * std::sqrt(expected * (1 - chance)) + 1);
}

} // namespace topcut::testing
