#include "protocols/paired/item_rows.hpp"

namespace topcut {
namespace {

/// The draws must not repeat those that chose an earlier run's cells, so those cells go into their seed.
stream draws_after_known(const context& run) {
  std::uint64_t known = 0;
  for (const item_job& job : run.ledger.reusable)
    for (const std::size_t item : job.items)
      known = scramble(known + long_seed(job.arm, item + 1));
  return run.ledger.reusable.empty() ? run.random : run.random.fork(known);
}

} // namespace

item_rows::item_rows(const context& run)
    : run_(run), items_(run.problem.items.value()), places_(smaller_side(run.problem)),
      flipped_(places_ < run.problem.places), seen_(run.problem.arms), forecasts_(run.problem.arms, items_),
      states_(run.problem.arms, {.high = real(items_), .unseen = items_}) {
  // Only the upper bounds of the true top and the lower bounds of the others can make an answer wrong. Most
  // cells go into upper bounds, so those get most of delta.
  const double delta = run.problem.delta.value();
  bets_.assign(run.problem.arms, {{items_, real(run.problem.arms - places_) / (0.1 * delta), false},
                                  {items_, real(places_) / (0.9 * delta), true}});
}

void item_rows::stake(arm_index arm, std::span<const weighted_cell> unseen, std::size_t count) {
  states_[arm].drawn += count;
  if (count == unseen.size())
    return;
  bets_[arm].gains.stake(unseen, count);
  bets_[arm].losses.stake(unseen, count);
}

/// With the same forecast for every cell, the weights are equal, and the shuffled order is such a draw.
void item_rows::stake_on_prefix(std::size_t count) {
  stake(0, std::vector<weighted_cell>(items_), count);
  std::ranges::fill(bets_, arm_bets(bets_.front()));
  std::ranges::fill(states_, row_state(states_.front()));
}

plan item_rows::draw(std::span<const std::size_t> counts) {
  const stream random = draws_after_known(run_).fork(updates_);
  plan jobs;
  for (arm_index arm = 0; arm < counts.size(); ++arm) {
    const std::size_t count = std::min(counts[arm], states_[arm].unseen);
    if (count == 0)
      continue;
    auto cells = weigh_cells(forecasts_.unseen(arm, seen_[arm]), states_[arm].leader);
    draw_cells(cells, count, random.fork(arm).seed());
    stake(arm, cells, count);
    item_job& job = jobs.item_jobs.emplace_back(item_job{arm, std::vector<std::size_t>(count)});
    std::ranges::transform(std::span(cells).first(count), job.items.begin(),
                           [](const weighted_cell& cell) { return cell.forecast.item; });
  }
  return jobs;
}

plan item_rows::last_plan() const {
  const split safest = split_by(&row_state::low);
  plan jobs;
  for (arm_index arm = 0; arm < states_.size(); ++arm) {
    if (states_[arm].high <= safest.low + slack() && !std::ranges::binary_search(safest.chosen, arm))
      continue;
    item_job job{arm};
    for (const cell_forecast& cell : forecasts_.unseen(arm, seen_[arm]))
      job.items.push_back(cell.item);
    if (!job.items.empty())
      jobs.item_jobs.push_back(std::move(job));
  }
  return jobs;
}

void item_rows::update() {
  const cell_table& cells = run_.ledger.cells;
  for (arm_index arm = 0; arm < seen_.size(); ++arm) {
    const auto values = cells.values(arm);
    const std::size_t before = seen_[arm].size();
    if (values.size() == before)
      continue;
    for (std::size_t i = before; i < values.size(); ++i)
      seen_[arm].push_back(
          {static_cast<arm_index>(cells.item(arm, i)), flipped_ ? 1 - values[i] : values[i]});
    auto& [gains, losses] = bets_[arm];
    gains.take(std::span(seen_[arm]).subspan(before));
    losses.take(std::span(seen_[arm]).subspan(before));
    row_state& row = states_[arm];
    row.unseen = items_ - values.size();
    row.low = gains.lower_bound();
    row.high = row.unseen > 0 ? real(items_) - losses.lower_bound() : row.low;
  }
  forecasts_.fit(seen_, updates_++ == 0 ? 12 : 4);
  for (arm_index arm = 0; arm < seen_.size(); ++arm) {
    row_state& row = states_[arm];
    row.estimate = std::max(row.low, std::min(row.high, forecasts_.row_sum(arm, seen_[arm])));
    row.leader = false;
  }
  for (const arm_index arm : split_by(&row_state::estimate).chosen)
    states_[arm].leader = true;
}

item_rows::split item_rows::split_by(double row_state::* score) const {
  split sides{
      run_.order.best(all_arms(states_.size()), places_, [&](arm_index arm) { return states_[arm].*score; })};
  for (const arm_index arm : sides.chosen)
    sides.low = std::min(sides.low, states_[arm].low);
  for (const arm_index arm : complement(states_.size(), sides.chosen))
    sides.high = std::max(sides.high, states_[arm].high);
  return sides;
}

standing item_rows::described(const std::vector<arm_index>& chosen) const {
  standing now{.answer = flipped_ ? complement(states_.size(), chosen) : chosen,
               .interval_share = 0,
               .open = std::vector<arm_index>()};
  const auto mean = [&](double sum) { return flipped_ ? 1 - sum / real(items_) : sum / real(items_); };
  for (const row_state& row : states_) {
    now.scores.push_back(mean(row.estimate));
    now.bounds.push_back(std::minmax({mean(row.low), mean(row.high)}));
  }
  return now;
}

standing item_rows::current() const {
  const auto shortfall = [&](const split& sides) { return std::max(slack(), sides.high - sides.low - 1e-9); };
  const split best = std::min({split_by(&row_state::estimate), split_by(&row_state::low)},
                              [&](const split& a, const split& b) { return shortfall(a) < shortfall(b); });
  standing now = described(best.chosen);
  now.certified = shortfall(best) == slack();
  if (now.certified)
    return now;
  if (best.high - best.low < real(items_))
    now.tolerance = (best.high - best.low) / real(items_);
  for (arm_index arm = 0; arm < states_.size(); ++arm)
    if (std::ranges::binary_search(best.chosen, arm) ? states_[arm].low <= best.high
                                                     : states_[arm].high >= best.low)
      now.open->push_back(arm);
  return now;
}

standing item_rows::best_complete() const {
  standing now = described(run_.order.best(all_arms(states_.size()), places_, [&](arm_index arm) {
    return states_[arm].unseen == 0 ? states_[arm].low : -infinity;
  }));
  now.certified = true;
  return now;
}

} // namespace topcut
