#pragma once

// Numbers for people. A bound is rounded away from what it bounds, so that the printed claim still holds.

#include <topcut/result.hpp>

namespace topcut::reporting {

enum class rounding { down, nearest, up };

/// `value` to this many significant digits, with no zeros after the last that matters.
std::string significant(double value, int digits, rounding way = rounding::nearest);

/// A share as a percentage of this many significant digits. The default gives a user's figure back.
std::string percent(double share, int digits = 12, rounding way = rounding::nearest);

/// An estimated chance, in whole percent: "72%", or "<1%".
std::string chance_percent(double chance);

/// "12 ms", "3.4 s", "5 min 12 s" or "2 h 5 min".
std::string duration(double seconds);

/// A large quantity that need not be whole: "12.5", "1,204,331" or "3.1e18".
std::string amount(double value);

/// Prints the means and intervals of some arms in one unit, to the digits that their intervals call for.
class value_format {
public:
  value_format(std::span<const arm_result> arms, bool timed);

  /// "s", "ms" or "µs" for timings, and otherwise empty.
  const std::string& unit() const { return unit_; }

  /// The power of ten that the unit, or else the suffix of each number, stands for.
  int exponent() const { return exponent_; }

  /// Each is empty if its value is unknown.
  std::string mean(const arm_result& arm) const;
  std::string low(const arm_result& arm) const;
  std::string high(const arm_result& arm) const;

private:
  std::string print(std::optional<double> value, const arm_result& arm, rounding way) const;

  int place_ = 0; ///< The power of ten of the last digit.
  int exponent_ = 0;
  std::string unit_;
  std::string suffix_;
};

} // namespace topcut::reporting
