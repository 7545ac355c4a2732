#pragma once

#include "text/unicode.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <functional>
#include <optional>
#include <span>
#include <string>

namespace topcut {

/// Numbers names in the order in which they first come. Two encodings of one accent are one name.
class name_index {
public:
  std::size_t add(std::string_view name) {
    return numbers_.try_emplace(composed(name), numbers_.size()).first->second;
  }

  std::optional<std::size_t> find(std::string_view name) const {
    const auto entry = numbers_.find(composed(name));
    return entry == numbers_.end() ? std::nullopt : std::optional(entry->second);
  }

private:
  boost::unordered_flat_map<std::string, std::size_t, std::hash<std::string>> numbers_;
};

/// The first two of `names` that have the same `form`.
template <class Form = std::identity>
std::optional<std::pair<std::size_t, std::size_t>> first_repeat(std::span<const std::string> names,
                                                                Form form = {}) {
  name_index index;
  for (std::size_t row = 0; row < names.size(); ++row)
    if (const std::size_t first = index.add(form(names[row])); first != row)
      return std::pair(first, row);
  return std::nullopt;
}

} // namespace topcut
