#pragma once

#include <cstdint>
#include <limits>
#include <map>

namespace topcut {

using slot_id = std::uint64_t;

/// How fast each slot works, and so how much it gets at a time. Sizes count pulls or trials.
class slot_paces {
public:
  /// False if it was there already.
  bool add(slot_id slot) { return slots_.try_emplace(slot).second; }
  void remove(slot_id slot) { slots_.erase(slot); }
  std::size_t count() const { return slots_.size(); }

  /// Notes that some work took the slot `seconds`, and that its reply came after `elapsed`.
  void measure(slot_id slot, double size, double seconds, double elapsed);

  /// The size of the slot's next message, when `waiting` is left of work that had the size `whole`.
  double room(slot_id slot, double waiting, double whole, double most_seconds) const;

  /// True if its pulls are so quick that sending back each value would cost a good part of their time.
  bool has_cheap_pulls(slot_id slot) const;

private:
  /// Sums in which older measurements count less.
  struct pace {
    double seconds = 0;
    double size = 0;

    void add(double more_seconds, double more_size, double weight_of_past);
    double seconds_each() const;
  };

  struct slot_record {
    pace recent{};
    double measured = 0; ///< The size of all its work so far.
    double latency_seconds = std::numeric_limits<double>::infinity();
  };

  std::map<slot_id, slot_record> slots_;
  pace overall_;
};

} // namespace topcut
