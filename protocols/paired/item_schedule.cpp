#include "protocols/paired/item_schedule.hpp"

#include "stats/numbers.hpp"

namespace topcut {
namespace {

/// By what factor the arm's information must grow for its bound to clear `cut`. It is 1 if the bound has.
double information_need(const row_state& row, double cut, double slack) {
  constexpr double whole_row = 1e9;
  const double gap = row.leader ? row.estimate + slack - cut : cut - row.estimate;
  const double radius = row.leader ? row.estimate - row.low : row.high - row.estimate;
  if (radius <= gap + 1e-10)
    return 1;
  return gap > 0 ? std::min(whole_row, square(radius / gap)) : whole_row;
}

/// The draws in all that multiply the information, which is drawn / unseen, by `factor`.
double draws_for(const row_state& row, double factor) {
  const double grown = real(row.drawn) * factor;
  return row.unseen == 0 ? real(row.drawn)
                         : real(row.drawn + row.unseen) * grown / (grown + real(row.unseen));
}

/// The value, between the two sides' estimates, that their bounds can clear with the fewest cells.
double cheapest_cut(std::span<const row_state> rows, double slack) {
  double lowest_leader = infinity;
  double highest_other = -infinity;
  for (const row_state& row : rows)
    if (row.leader)
      lowest_leader = std::min(lowest_leader, row.estimate);
    else
      highest_other = std::max(highest_other, row.estimate);

  double best = 0;
  double least_cells = infinity;
  for (int step = 1; step <= 16; ++step) {
    const double cut = std::lerp(highest_other, lowest_leader + slack, step / 16.0);
    double cells = 0;
    for (const row_state& row : rows)
      cells += draws_for(row, information_need(row, cut, slack));
    if (cells < least_cells) {
      best = cut;
      least_cells = cells;
    }
  }
  return best;
}

} // namespace

std::size_t first_cell_count(std::size_t arms, std::size_t places, std::size_t items) {
  return std::min<std::size_t>(items, std::max<std::size_t>(8, ceil_divide(places * items, 5 * arms)));
}

std::vector<std::size_t> next_cell_counts(std::span<const row_state> rows, double slack, std::size_t rounds) {
  const double cut = cheapest_cut(rows, slack);
  std::vector<std::size_t> counts(rows.size());
  std::ranges::transform(rows, counts.begin(), [&](const row_state& row) -> std::size_t {
    const double need = information_need(row, cut, slack);
    if (row.unseen == 0 || need == 1)
      return 0;
    double factor = std::clamp(std::sqrt(need), 1.25, row.leader ? 6 : 2.5);
    if (rounds <= 4)
      factor = std::max(factor, std::pow(1.3 * need, 1 / real(rounds)));
    return std::clamp<std::size_t>(ceil_count(draws_for(row, factor) - real(row.drawn) - 1e-6), 1,
                                   row.unseen);
  });
  return counts;
}

} // namespace topcut
