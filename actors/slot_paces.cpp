#include "actors/slot_paces.hpp"

#include "stats/numbers.hpp"

#include <algorithm>

namespace topcut {
namespace {

/// A slot gets a quarter of its part of the waiting work at a time. Messages thus start long, which hides
/// their cost, and shrink, which ends the round evenly.
constexpr double messages_for_the_rest = 4;
constexpr double shortest_message_seconds = 0.002;
constexpr double shortest_message_latencies = 5;
constexpr double longest_message_seconds = 0.25;

/// A pace that rests on few pulls may be luck, so a slot gets at most this many times what it has done.
constexpr double most_growth = 8;

constexpr double cheap_pull_seconds = 1e-7;

} // namespace

void slot_paces::pace::add(double more_seconds, double more_size, double weight_of_past) {
  seconds = weight_of_past * seconds + more_seconds;
  size = weight_of_past * size + more_size;
}

double slot_paces::pace::seconds_each() const {
  return std::max(seconds, 1e-9) / size;
}

void slot_paces::measure(slot_id slot, double size, double seconds, double elapsed) {
  slot_record& own = slots_.at(slot);
  own.latency_seconds = std::min(own.latency_seconds, elapsed - seconds);
  if (size == 0)
    return;
  own.measured += size;
  own.recent.add(seconds, size, 0.75);
  overall_.add(seconds, size, 1 - 0.25 / real(count()));
}

double slot_paces::room(slot_id slot, double waiting, double whole, double most_seconds) const {
  const slot_record& own = slots_.at(slot);
  if (own.measured == 0)
    return 1;
  const double own_pace = own.recent.seconds_each();
  const double slower_pace = std::max(own_pace, overall_.seconds_each());
  const double share = count() == 1 ? infinity
                                    : waiting / (messages_for_the_rest * real(count())) *
                                          overall_.seconds_each() / slower_pace;
  const double least_seconds =
      std::max(shortest_message_seconds, shortest_message_latencies * own.latency_seconds);
  const double least = std::min(least_seconds / slower_pace, whole / real(count()));
  return std::min({std::max(share, least), std::min(most_seconds, longest_message_seconds) / own_pace,
                   most_growth * own.measured});
}

bool slot_paces::has_cheap_pulls(slot_id slot) const {
  const slot_record& own = slots_.at(slot);
  return own.measured > 0 && own.recent.seconds_each() < cheap_pull_seconds;
}

} // namespace topcut
