#include "protocols/context.hpp"

#include <fmt/core.h>

namespace topcut {
namespace {

class coroutine_protocol final : public protocol {
public:
  coroutine_protocol(const problem& problem, const ledger& so_far, const protocol_body& body)
      : context_(problem, so_far), root_(body(context_)) {}

  std::optional<plan> ask() override {
    if (!std::exchange(started_, true))
      root_.start(lane_);
    if (lane_.waiting)
      return std::move(lane_.pending);
    root_.take();
    return std::nullopt;
  }

  void tell(outcome&& results) override {
    lane_.results = std::move(results);
    lane_.advance();
  }

  standing current() const override { return context_.standing; }

private:
  context context_;
  lane lane_;
  task<done> root_;
  bool started_ = false;
};

} // namespace

context::context(const topcut::problem& problem, const topcut::ledger& so_far)
    : problem(problem), ledger(so_far), order(problem.seed), random(problem.seed, purpose::protocol) {}

std::optional<double> context::setting(const std::string& name) const {
  const auto found = problem.settings.find(name);
  return found == problem.settings.end() ? std::nullopt : std::optional(found->second);
}

pull_count context::budget() const {
  return raises_ > 0 ? problem.raised_budgets[raises_ - 1] : problem.budget.value_or(most_pulls);
}

pull_count context::pulls_left() const {
  const pull_count spent =
      problem.budget_is_time ? ledger.time * problem.agents : ledger.pulls - ledger.reused;
  return round_size(budget() - std::min(budget(), spent));
}

std::size_t context::rounds_left(std::size_t uncapped) const {
  if (!problem.rounds)
    return uncapped;
  return *problem.rounds - std::min(*problem.rounds, ledger.rounds - rounds_before_raise_);
}

pull_count context::round_size(pull_count wanted, pull_count unit) const {
  return wanted - wanted % (problem.budget_is_time ? unit * problem.agents : unit);
}

spending context::spending_left() const {
  if (problem.limits.empty())
    return {infinity, infinity};
  return {problem.limits[raises_].cost - ledger.spent.cost,
          problem.limits[raises_].seconds - ledger.spent.seconds};
}

double context::share_of(const plan& jobs, spending room) const {
  if (ledger.prices.empty())
    return 0;
  if (room.cost <= 0 || room.seconds <= 0)
    return infinity;
  spending total;
  for (const batch& job : jobs.batches) {
    total.cost += real(job.count) * ledger.prices[job.arm].cost;
    total.seconds += real(job.count) * ledger.prices[job.arm].seconds;
  }
  return std::max(total.cost / room.cost, total.seconds / room.seconds);
}

bool context::raise_budget() {
  if (raises_ == problem.raised_budgets.size())
    return false;
  ++raises_;
  rounds_before_raise_ = ledger.rounds;
  return true;
}

std::vector<arm_index> context::candidates() {
  auto arms = permutation(problem.arms, random.fork(0));
  if (!problem.best_effort)
    return arms;
  const pull_count wanted = std::max<pull_count>(2 * problem.places, budget() / 16);
  arms.resize(std::min<pull_count>({problem.arms, wanted, budget()}));
  if (arms.size() < problem.arms)
    note(fmt::format("The budget is small, so {} of the {} arms were not examined.",
                     problem.arms - arms.size(), problem.arms));
  return arms;
}

void context::note(std::string sentence) {
  if (!std::ranges::contains(standing.notes, sentence))
    standing.notes.push_back(std::move(sentence));
}

decltype(protocol_info::make) from_coroutine(protocol_body body) {
  return [body = std::move(body)](const problem& problem, const ledger& so_far) {
    return std::make_unique<coroutine_protocol>(problem, so_far, body);
  };
}

plan spread_evenly(std::span<const arm_index> arms, pull_count total) {
  plan jobs;
  jobs.batches.reserve(arms.size());
  for (std::size_t i = 0; i < arms.size(); ++i)
    jobs.pull(arms[i], even_share(total, arms.size(), i));
  return jobs;
}

} // namespace topcut
