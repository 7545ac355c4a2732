#include "protocols/task.hpp"

#include "stats/numbers.hpp"

#include <iterator>

namespace topcut {
namespace {

plan join_plans(std::vector<lane>& lanes) {
  plan joined;
  for (lane& each : lanes) {
    if (!each.waiting)
      continue;
    ensure(!each.pending.joint && !each.pending.keep_values, "tasks that share rounds ask only for tallies");
    joined.batches.append_range(each.pending.batches);
    std::ranges::move(each.pending.local_jobs, std::back_inserter(joined.local_jobs));
  }
  return joined;
}

template <class T>
std::vector<T> take_next(std::vector<T>& from, std::size_t& position, std::size_t count) {
  const auto first = std::make_move_iterator(from.begin() + static_cast<std::ptrdiff_t>(position));
  position += count;
  return {first, first + static_cast<std::ptrdiff_t>(count)};
}

} // namespace

task<done> share_rounds(std::vector<lane>& lanes) {
  while (std::ranges::any_of(lanes, [](const lane& each) { return each.waiting != nullptr; })) {
    auto results = co_await play_round(join_plans(lanes));
    std::size_t next_tally = 0;
    std::size_t next_local = 0;
    for (lane& each : lanes) {
      if (!each.waiting)
        continue;
      each.results.tallies = take_next(results.tallies, next_tally, each.pending.batches.size());
      each.results.local_outcomes =
          take_next(results.local_outcomes, next_local, each.pending.local_jobs.size());
      each.advance();
    }
  }
  co_return done{};
}

} // namespace topcut
