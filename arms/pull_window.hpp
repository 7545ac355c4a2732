#pragma once

#include <topcut/assignment.hpp>

#include <span>
#include <vector>

namespace topcut {

/// Pulls that are to be made, and then what they gave.
struct pull_window {
  std::vector<pull> pulls;
  std::vector<pull_count> numbers;
  std::vector<double> values;
  pull_details details;
  std::size_t size = 0; ///< How much of the vectors is in use.

  /// Makes room for `count` more pulls, and returns the position of the first.
  std::size_t extend(std::size_t count);

  arm_index arm(std::size_t position) const { return static_cast<arm_index>(pulls[position].arm); }
  bool has_details() const { return !details.costs.empty() || !details.extras.empty(); }
  record at(std::size_t position) const;
  void set(std::size_t position, record given);
};

/// Some consecutive observations of a window, and the rules for their pulls.
struct pull_request {
  pull_window& window;
  const pull_rules& rules;
  std::size_t width = 1; ///< The pulls of one observation.
  std::size_t first = 0;
  std::size_t size = 0;

  std::size_t end() const { return first + size; }
  std::span<const pull> pulls() const { return std::span(window.pulls).subspan(first, size); }
  std::span<double> values() const { return std::span(window.values).subspan(first, size); }
  pull_request observation(std::size_t start) const { return {window, rules, width, start, width}; }
  double cost() const;

  /// Takes the costs and extras that go with its values.
  void set_details(pull_details given) const;

  void add_to(pull_log& log) const;
};

} // namespace topcut
