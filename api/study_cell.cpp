#include "api/study_cell.hpp"

#include "engine/check.hpp"
#include "engine/run_state.hpp"
#include "stats/numbers.hpp"
#include "stats/quantiles.hpp"

namespace topcut {
namespace {

/// Trials are dealt in at most this many jobs at a time, and in at most so many trials, which bounds the
/// memory.
constexpr std::size_t most_jobs = 1024;
constexpr std::size_t most_trials_at_once = 100'000;

constexpr pull_count largest_searched_budget = pull_count{1} << 48U;

run_setup check_cell(const scenario& settings, std::uint64_t seed) {
  options options = settings.options;
  options.seed = options.seed.value_or(seed);
  if (settings.study.success && !options.budget && !options.time)
    options.budget = 16 * settings.arms.size();
  run_setup setup = check(settings.arms, std::move(options));
  if (setup.source().manual)
    throw error("pull", "A study makes its own pulls, so it cannot be manual.");
  if (!settings.study.success)
    run_state(setup).next();
  return setup;
}

} // namespace

cell_runner::cell_runner(const scenario& settings, std::uint64_t seed)
    : plan_(settings.study), setup_(check_cell(settings, seed)), is_right_(make_judge(setup_, plan_.truth)) {}

study_cell cell_runner::play(run_actors& actors, std::uint64_t first, std::size_t count,
                             const tick& on_tick) const {
  study_cell cell{
      .protocol = setup_.protocol.name, .agents = setup_.problem.agents, .budget = setup_.problem.budget};
  std::optional<std::size_t> before;
  const auto report_share = [&](std::size_t done) {
    before = before.value_or(done);
    on_tick(done, real(done - *before) / real(count));
  };
  for (std::uint64_t next = first; next < first + count && !setup_.options.stop.stop_requested();) {
    const std::size_t now = std::min<std::size_t>(most_trials_at_once, first + count - next);
    std::vector<assignment> work(std::min(now, most_jobs));
    for (std::size_t job = 0; job < work.size(); ++job) {
      const std::size_t share = even_share(now, work.size(), job);
      work[job] = {
          .agent = job, .rules = setup_.rules, .trials = {{cell.protocol, setup_.problem, next, share}}};
      next += share;
    }
    for (const report& reply : actors.do_all(std::move(work), report_share))
      for (const trial_outcome& trial : reply.trials) {
        ++cell.trials;
        cell.errors += is_right_(trial.answer) ? 0 : 1;
        cell.certified += trial.certified ? 1 : 0;
        cell.mean_pulls += real(trial.pulls);
        cell.mean_time += real(trial.time);
        cell.mean_rounds += real(trial.rounds);
        cell.max_rounds = std::max(cell.max_rounds, trial.rounds);
      }
  }
  const double trials = std::max(1.0, real(cell.trials));
  for (double* total : {&cell.mean_pulls, &cell.mean_time, &cell.mean_rounds})
    *total /= trials;
  cell.error_rate = real(cell.errors) / trials;
  cell.error_interval = binomial_interval(cell.errors, cell.trials);
  return cell;
}

/// A unit is a pull, or under `time` a pull of each agent.
void cell_runner::set_budget(pull_count units) {
  problem& problem = setup_.problem;
  problem.budget = units * (problem.budget_is_time ? problem.agents : 1);
}

bool cell_runner::reaches_success(run_actors& actors, pull_count units, std::size_t trials,
                                  const tick& on_tick) {
  set_budget(units);
  try {
    if (*setup_.problem.budget < setup_.problem.arms)
      return false;
    run_state(setup_).next();
  } catch (const error&) {
    return false;
  }
  return play(actors, 0, trials, on_tick).error_rate <= 1 - plan_.success.value() + 1e-12;
}

/// Steps by factors of 4 on few trials to come near, and then closes in on all trials, to within about 2%.
std::optional<pull_count> cell_runner::search_budget(run_actors& actors, const tick& on_tick) {
  constexpr int halvings = 5;
  int step = 0;
  const tick within_search = [&](std::size_t done, double share) {
    on_tick(done, (step + share) / (halvings + 4));
  };
  const auto reaches = [&](double units, std::size_t trials) {
    return setup_.options.stop.stop_requested() ||
           reaches_success(actors, ceil_count(units), trials, within_search);
  };
  const std::size_t few =
      std::min(plan_.trials, std::max(ceil_count(2 / (1 - *plan_.success)), plan_.trials / 10));
  const double most = real(largest_searched_budget / setup_.problem.agents);
  double enough = real(*setup_.problem.budget / (setup_.problem.budget_is_time ? setup_.problem.agents : 1));
  for (const auto& [trials, factor] : {std::pair(few, 4.0), std::pair(plan_.trials, 2.0)}) {
    const double start = enough;
    while (!reaches(enough, trials)) {
      enough *= factor;
      if (enough > most)
        return std::nullopt;
    }
    if (enough == start)
      while (enough > 1 && !setup_.options.stop.stop_requested() && reaches(enough / factor, trials))
        enough /= factor;
    ++step;
  }
  const auto passes = [&](double power) {
    ++step;
    return reaches(std::exp2(power), plan_.trials);
  };
  return ceil_count(std::exp2(bisect(std::log2(enough) - 1, std::log2(enough), passes, halvings)));
}

study_cell cell_runner::run(run_actors& actors, const tick& on_tick) {
  std::uint64_t first = 0;
  if (plan_.success) {
    const auto units = search_budget(actors, on_tick);
    if (!units)
      return {.protocol = setup_.protocol.name, .refused = "No budget up to 2^48 reaches this success rate."};
    set_budget(*units);
    // The trials that chose the budget would flatter it, so the cell reports fresh ones.
    first = plan_.trials;
  }
  study_cell cell = play(actors, first, plan_.trials, [&](std::size_t done, double share) {
    on_tick(done, plan_.success ? 0.9 + share / 10 : share);
  });
  cell.complexity = complexity_of(setup_);
  return cell;
}

} // namespace topcut
