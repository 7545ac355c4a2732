#include "config/families.hpp"

#include "config/key_table.hpp"
#include "config/keys.hpp"
#include "stats/numbers.hpp"
#include "stats/stream.hpp"

#include <topcut/limits.hpp>

#include <fmt/format.h>

#include <charconv>
#include <numbers>

namespace topcut {
namespace {

/// A parameter that must lie strictly between two bounds.
double family_number(const setting& keys, const char* name, double fallback,
                     double above = -limits::magnitude, double below = limits::magnitude) {
  const setting* given = keys.find(name);
  const double value = given != nullptr ? given->number() : fallback;
  const setting& place = given != nullptr ? *given : keys;
  if (value <= above)
    place.fail(fmt::format("`{}` is {}. Choose a number above {}.", name, value, above));
  if (value >= below)
    place.fail(fmt::format("`{}` is {}. Choose a number below {}.", name, value, below));
  return value;
}

template <class Formula>
std::vector<double> means_by_rank(std::size_t count, Formula mean) {
  std::vector<double> means(count);
  for (std::size_t i = 0; i < count; ++i)
    means[i] = mean(real(i));
  return means;
}

/// Means that fall from `high` and would reach `low` after `steps` arms.
std::vector<double> falling_means(const setting& keys, std::size_t count, std::size_t steps, double power) {
  const double high = family_number(keys, "high", 0.9);
  const double low = family_number(keys, "low", 0.1, -limits::magnitude, high);
  return means_by_rank(count, [&](double above) {
    return std::lerp(high, low, std::pow(above / real(std::max<std::size_t>(steps, 1)), power));
  });
}

std::vector<double> power_law_means(const setting& keys, std::size_t count) {
  const double high = family_number(keys, "high", 0.9, 0);
  const double power = family_number(keys, "power", 0.5, 0);
  return means_by_rank(count, [&](double above) { return high * std::pow(above + 1, -power); });
}

std::vector<double> two_level_means(const setting& keys, std::size_t count, const options& options) {
  const double gap = family_number(keys, "gap", 0.1, 0);
  const bool has_low = keys.find("low") != nullptr;
  if (has_low && keys.find("high") != nullptr && keys.find("gap") != nullptr)
    keys.fail("`high`, `low` and `gap` are all given, but any two fix the third. Remove one.");
  const double high = family_number(keys, "high", has_low ? family_number(keys, "low", 0) + gap : 0.6);
  const double low = has_low ? family_number(keys, "low", 0, -limits::magnitude, high) : high - gap;
  const setting* given = keys.find("leaders");
  const std::size_t leaders =
      given != nullptr ? given->count(1, count) : options.top.value_or(options.select.value_or(1));
  return means_by_rank(count, [&](double above) { return above < real(leaders) ? high : low; });
}

/// The distribution I(C, mu, n) of Karpov, Zhang and Zhou, section 4.2.1. The paper's base case is n <= K^10.
/// It also assumes a large n: here a block that is too small to hold its own blocks stays flat.
struct hard_family {
  double base_size;
  stream random;
  std::vector<double> means{};

  /// The paper's eta: the smallest odd number above the fourth root.
  static std::size_t block_size(std::size_t count) {
    std::size_t size = 1;
    while (size * size * size * size <= count)
      size += 2;
    return size;
  }

  /// Whether every bias leaves a count of top and of bottom arms that is not negative.
  static bool holds_blocks(std::size_t count) {
    return count >= block_size(count) * (4 * block_size(count) + 1);
  }

  void add(double gap, double center, std::size_t count) {
    std::size_t top = count / 2;
    std::size_t middle = 1;
    if (real(count) > base_size && holds_blocks(count)) {
      const std::size_t size = block_size(count);
      const std::size_t blocks = 2 * size + 1;
      middle = blocks * size;
      top = (count - middle) / 2 + random.below(blocks) * size - size * size;
      const double spacing = gap / std::sqrt(std::sqrt(real(count))) / 8;
      for (std::size_t block = 0; block < blocks; ++block)
        add(gap * std::sqrt(real(size) / real(count)), center + (real(block) - real(size)) * spacing, size);
    } else {
      means.push_back(center);
    }
    means.insert(means.end(), top, center + gap / 2);
    means.insert(means.end(), count - middle - top, center - gap / 2);
  }
};

std::vector<double> hard_means(const setting& keys, std::size_t count, const options& options) {
  const setting* base_size = keys.find("base_size");
  const setting* seed = keys.find("seed");
  // The default number of agents puts K^10 beyond any count.
  const double by_agents = options.agents ? std::pow(real(*options.agents), 10) : infinity;
  hard_family family{base_size != nullptr ? real(base_size->count()) : by_agents,
                     stream(seed != nullptr ? seed->count() : 1, purpose::instance)};
  if (count % 2 == 0)
    keys.find("count")->refuse("The family `hard` has a median arm, so choose an odd number.");
  if (real(count) > family.base_size && !hard_family::holds_blocks(count))
    keys.find("count")->refuse("Above the base size, `hard` needs from 39 to 79 arms, or at least 105.");
  family.add(family_number(keys, "gap", 0.1, 0, 0.25), family_number(keys, "center", 0.5, 0.375, 0.625),
             count);
  std::ranges::sort(family.means, std::greater{});
  return std::move(family.means);
}

std::vector<double> family_means(const setting& keys, const options& options) {
  const std::string name =
      family_names.at(keys.find("family")->choice({family_names.begin(), family_names.end()}));
  auto own_keys = key_names(key_section::family, name);
  std::erase(own_keys, "family");
  for (const setting& entry : keys.children())
    if (entry.key != "family" && !std::ranges::contains(own_keys, entry.key))
      entry.fail(fmt::format("The family `{}` has no key `{}`. It takes: {}.", name, entry.key,
                             fmt::join(own_keys, ", ")));
  const std::size_t count = keys.need("count", "1001").count(1, limits::arms);
  if (name == "linear")
    return falling_means(keys, count, count - 1, 1);
  if (name == "polynomial")
    return falling_means(keys, count, count, family_number(keys, "power", 0.5, 0));
  if (name == "power_law")
    return power_law_means(keys, count);
  return name == "two_level" ? two_level_means(keys, count, options) : hard_means(keys, count, options);
}

std::pair<double, double> sd_range(const setting& sd) {
  if (sd.is_map())
    sd.allow({"min", "max"});
  const double least = (sd.is_map() ? sd.need("min", "0.1") : sd).number();
  const double most = (sd.is_map() ? sd.need("max", "1") : sd).number();
  if (least < 0 || most < least)
    sd.refuse("Give a number of 0 or more, or a `min` and a `max` in that order.");
  return {least, most};
}

/// Fifteen digits hide the rounding of the formulas, so that 0.6 less 0.1 shows as 0.5.
std::string family_cell(double value) {
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::general, 15).ptr};
}

} // namespace

roster family_of(const setting& keys, const options& options) {
  const std::vector<double> means = family_means(keys, options);
  const setting* sd = keys.find("sd");
  const auto [least_sd, most_sd] = sd != nullptr ? sd_range(*sd) : std::pair(0.0, 0.0);
  roster rows{.fields = {"mean", "sd"}};
  rows.fields.resize(sd != nullptr ? 2 : 1);
  rows.names.reserve(means.size());
  rows.cells.reserve(means.size() * rows.fields.size());
  for (std::size_t rank = 1; rank <= means.size(); ++rank) {
    rows.names.push_back('a' + std::to_string(rank));
    rows.cells.push_back(family_cell(means[rank - 1]));
    // Multiples of the golden ratio spread evenly, and in no order that follows the means.
    const double turns = real(rank) * std::numbers::phi;
    if (sd != nullptr)
      rows.cells.push_back(family_cell(std::lerp(least_sd, most_sd, turns - std::floor(turns))));
  }
  return rows;
}

} // namespace topcut
