#pragma once

#include "stats/numbers.hpp"

#include <array>
#include <optional>

namespace topcut {

/// A bet that values in [0, 1] have a mean above `null_mean`, spread over ten stakes.
///
/// If the mean is no higher, the wealth ever reaches `threshold` with chance at most 1 / `threshold`.
/// The values are i.i.d., or drawn without replacement from a set of `items`.
class bet {
public:
  bet(double null_mean, std::optional<pull_count> items, double threshold)
      : null_mean_(null_mean), items_(real(items.value_or(0))), threshold_(threshold) {}

  /// Takes the next value, and says whether the bet is won.
  bool play(double value) {
    double expected = null_mean_;
    if (items_ > 0) {
      expected = (items_ * null_mean_ - sum_) / (items_ - played_);
      skip(value);
      if (sum_ > items_ * null_mean_ + 1e-9)
        return true;
    }
    const double gain = value / std::max(expected, 1e-12) - 1;
    for (std::size_t i = 0; i < size; ++i) {
      const double grown = wealths_[i] * (1 + stakes[i] * gain);
      wealths_[i] = grown < 1e-280 ? 0 : grown; // Denormal numbers are slow.
    }
    return wealth() >= threshold_;
  }

  /// Takes the next value with no stake on it.
  void skip(double value) {
    sum_ += value;
    played_ += 1;
  }

  double wealth() const {
    double even = 0;
    double odd = 0;
    for (std::size_t i = 0; i < size; i += 2) {
      even += wealths_[i];
      odd += wealths_[i + 1];
    }
    return even + odd;
  }

  /// The largest of the stakes that is at most `wanted`, or else the least, and its share of the first
  /// wealth.
  static std::pair<double, double> stake_near(double wanted) {
    std::size_t i = 0;
    while (i + 1 < size && stakes[i] > wanted)
      ++i;
    return {stakes[i], first_wealths[i]};
  }

private:
  static constexpr std::size_t size = 10;
  using row = std::array<double, size>;

  static constexpr row stakes = [] {
    row halving{0.9};
    for (std::size_t i = 1; i < size; ++i)
      halving[i] = halving[i - 1] / 2;
    return halving;
  }();

  static constexpr row first_wealths = [] {
    double total = 0;
    for (std::size_t i = 1; i <= size; ++i)
      total += 1 / real(i);
    row harmonic{};
    for (std::size_t i = 0; i < size; ++i)
      harmonic[i] = 1 / (real(i + 1) * total);
    return harmonic;
  }();

  double null_mean_;
  double items_;
  double threshold_;
  double sum_ = 0;
  double played_ = 0;
  row wealths_ = first_wealths;
};

} // namespace topcut
