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
    const auto known = find(name);
    return known ? *known : numbers_.emplace(composed(name), numbers_.size()).first->second;
  }

  std::optional<std::size_t> find(std::string_view name) const {
    const auto entry = is_ascii(name) ? numbers_.find(name) : numbers_.find(composed(name));
    return entry == numbers_.end() ? std::nullopt : std::optional(entry->second);
  }

private:
  struct text_hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  boost::unordered_flat_map<std::string, std::size_t, text_hash, std::equal_to<>> numbers_;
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
