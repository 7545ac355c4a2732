#pragma once

#include "arms/sampler.hpp"

#include <functional>
#include <string>
#include <vector>

namespace topcut {

/// All that one kind of source says of itself. Each alternative `S` of `source` defines
/// `source_definition definition_of(const S&)` beside its sampler, and needs no entry in any list.
/// The members may refer to the source, and those that are not needed stay empty.
struct source_definition {
  source_traits traits{};

  /// Throws `error` if the source cannot work with these arms, on any machine.
  std::function<void(const arms&)> check{};

  /// Throws `error` if this process lacks what so many slots need.
  std::function<void(const arms&, std::size_t)> check_machine{};

  std::function<std::unique_ptr<sampler>(const arms&, const std::stop_token&, const slot_context&)>
      make_sampler{};
  std::function<std::vector<double>()> true_means{};
  const std::vector<std::vector<double>>* possible_values = nullptr;
  std::function<std::string(const arms&, const pull&)> shell_line{};
};

/// Throws `error`, saying `what` each arm needs, unless it `holds`.
void require_each_arm(bool holds, const char* what);

} // namespace topcut
