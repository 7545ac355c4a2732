#include "report/figures.hpp"

#include "text/reading.hpp"

#include <topcut/report.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace topcut::reporting {
namespace {

/// The power of ten of the leading digit.
int leading_place(double value) {
  return value == 0 ? 0 : static_cast<int>(std::floor(std::log10(std::abs(value))));
}

/// `value` in units of 10^`exponent`, to the digit of 10^`place`.
std::string digits_to(double value, int place, int exponent, rounding way) {
  const int decimals = std::max(0, exponent - place);
  const long double scaled = value / std::pow(10.0L, exponent);
  const long double step = std::pow(10.0L, place - exponent);
  long double steps = std::round(scaled / step);
  const auto text = [&] { return fmt::format("{:.{}f}", steps == 0 ? 0 : steps * step, decimals); };
  // The digits are read back, since dividing would push a round value such as 0.3 a step outwards.
  const double shown = parse_number(fmt::format("{}e{}", text(), exponent)).value_or(value);
  if (way == rounding::down && shown > value)
    --steps;
  if (way == rounding::up && shown < value)
    ++steps;
  return text();
}

/// Zero where plain digits read better than an exponent.
int exponent_for(double value, int place) {
  const int leading = leading_place(value);
  return leading < -5 || leading > 14 || place > 6 ? leading : 0;
}

std::string exponent_suffix(int exponent) {
  return exponent == 0 ? "" : fmt::format("e{}", exponent);
}

std::string in_digits(double value, int digits, int shift, rounding way) {
  if (!std::isfinite(value))
    return fmt::format("{}", value);
  const int place = leading_place(value) - digits + 1;
  const int exponent = exponent_for(value * std::pow(10.0, shift), place + shift);
  std::string text = digits_to(value, place, exponent - shift, way);
  if (text.contains('.')) {
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.'))
      text.pop_back();
  }
  return text + exponent_suffix(exponent);
}

/// The place that shows two digits of an interval's width.
std::optional<int> place_for_width(const arm_result& arm) {
  if (!arm.low || !arm.high || !(*arm.high > *arm.low) || !std::isfinite(*arm.high - *arm.low))
    return std::nullopt;
  return leading_place(*arm.high - *arm.low) - 1;
}

/// Where there is no interval: four digits, or as many as tell the means apart.
int place_for_means(std::span<const arm_result> arms, double largest) {
  int place = leading_place(largest) - 3;
  for (const arm_result& arm : arms)
    if (arm.mean && arms.front().mean && std::abs(*arm.mean - *arms.front().mean) > 1e-13 * largest)
      place = std::min(place, leading_place(*arm.mean - *arms.front().mean));
  return place;
}

} // namespace

std::string significant(double value, int digits, rounding way) {
  return in_digits(value, digits, 0, way);
}

std::string percent(double share, int digits, rounding way) {
  return in_digits(share, digits, 2, way) + '%';
}

std::string chance_percent(double chance) {
  return chance < 0.005 ? "<1%" : fmt::format("{:.0f}%", 100 * chance);
}

std::string duration(double seconds) {
  if (seconds < 0.9995)
    return significant(seconds * 1000, seconds < 0.1 ? 2 : 3) + " ms";
  if (seconds < 59.5)
    return significant(seconds, 2) + " s";
  const long long whole = std::llround(seconds);
  return whole < 3600 ? fmt::format("{} min {} s", whole / 60, whole % 60)
                      : fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

std::string amount(double value) {
  return value >= 100 && value < 1e15 ? with_commas(static_cast<pull_count>(std::round(value)))
                                      : significant(value, 3);
}

value_format::value_format(std::span<const arm_result> arms, bool timed) {
  double largest = 0;
  std::optional<int> finest;
  for (const arm_result& arm : arms) {
    largest = std::max(largest, std::abs(arm.mean.value_or(0)));
    if (const auto place = place_for_width(arm))
      finest = std::min(finest.value_or(*place), *place);
  }
  // Wide intervals must not blur the means, and a double has only so many digits.
  place_ = finest ? std::min(*finest, leading_place(largest) - 2) : place_for_means(arms, largest);
  place_ = std::max(place_, leading_place(largest) - 14);
  if (timed) {
    exponent_ = largest >= 1 || largest == 0 ? 0 : largest >= 1e-3 ? -3 : -6;
    unit_ = exponent_ == 0 ? "s" : exponent_ == -3 ? "ms" : "µs";
  } else {
    exponent_ = exponent_for(largest, place_);
    suffix_ = exponent_suffix(exponent_);
  }
  place_ = std::min(place_, exponent_);
}

std::string value_format::print(std::optional<double> value, const arm_result& arm, rounding way) const {
  if (!value || !std::isfinite(*value))
    return "";
  // One narrow interval must not lend its many digits to an arm that is known far less well.
  const int place = std::max(place_, std::min(place_for_width(arm).value_or(place_) - 3, exponent_));
  return digits_to(*value, place, exponent_, way) + suffix_;
}

std::string value_format::mean(const arm_result& arm) const {
  return print(arm.mean, arm, rounding::nearest);
}

std::string value_format::low(const arm_result& arm) const {
  return print(arm.low, arm, rounding::down);
}

std::string value_format::high(const arm_result& arm) const {
  return print(arm.high, arm, rounding::up);
}

} // namespace topcut::reporting
