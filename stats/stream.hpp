#pragma once

#include <topcut/tally.hpp>

#include <array>
#include <utility>
#include <vector>

namespace topcut {

/// SplitMix64's output function (Steele, Lea and Flood 2014): a bijection that scrambles 64 bits.
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31U);
}

/// The seed of pull `number` under `key`. No two numbers share one.
constexpr std::uint64_t long_seed(std::uint64_t key, pull_count number) {
  return scramble(key + number * 0x9e3779b97f4a7c15U);
}

inline constexpr pull_count short_seed_count = pull_count{1} << 31U;

/// A keyed permutation of the numbers below 2^31. A hash cut to that length would repeat.
constexpr std::uint64_t short_seed(std::uint64_t key, pull_count number) {
  constexpr std::uint64_t mask = short_seed_count - 1;
  std::uint64_t x = number;
  for (const unsigned shift : {0U, 17U, 33U}) {
    x = ((x + (key >> shift)) * 0x2c1b3c6dU) & mask;
    x ^= x >> 15U;
  }
  return x;
}

/// What a run's seed is used for. Each use gets an unrelated stream.
enum class purpose : std::uint64_t { protocol, ties, pulls, tallies, items, interleaving, trials, instance };

/// A counter-based random stream (Philox). The same seed gives the same draws on every machine.
class stream {
public:
  using result_type = std::uint64_t;

  explicit stream(std::uint64_t seed) : key_(seed) {}
  stream(std::uint64_t seed, purpose use) : key_(stream(seed).fork(static_cast<std::uint64_t>(use)).key_) {}

  /// A stream unrelated to this one and to those of other labels. It draws nothing from this one.
  stream fork(std::uint64_t label) const;

  /// The seed that starts this stream afresh.
  std::uint64_t seed() const { return key_; }

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }
  result_type operator()();

  /// Uniform on [0, 1).
  double uniform() { return static_cast<double>((*this)() >> 11U) * 0x1p-53; }

  /// Uniform on 0 to `count` - 1.
  std::uint64_t below(std::uint64_t count);

  double normal();
  double chi_squared(double degrees);
  pull_count binomial(pull_count trials, double chance);

  template <class T>
  void shuffle(std::vector<T>& values) {
    for (std::size_t left = values.size(); left > 1; --left)
      std::swap(values[left - 1], values[below(left)]);
  }

private:
  std::uint64_t key_;
  std::uint64_t drawn_ = 0;
  std::array<std::uint64_t, 2> block_{};
};

/// The arms 0 to `count` - 1, in order.
std::vector<arm_index> all_arms(std::size_t count);

/// The numbers 0 to `count` - 1, in a random order.
std::vector<arm_index> permutation(std::size_t count, stream random);

} // namespace topcut
