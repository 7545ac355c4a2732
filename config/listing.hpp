#pragma once

#include "config/setting.hpp"

#include <topcut/arms.hpp>
#include <topcut/options.hpp>

namespace topcut {

/// Arms or items, with where each was given.
struct listing {
  roster rows{};
  std::string source{};             ///< A file, or the place of the key that made all rows.
  std::vector<std::size_t> lines{}; ///< The line of each row in that file, if they have lines.

  std::string place(std::size_t row) const;
};

/// `asked` gives some families their defaults.
listing read_arms(const setting& value, const options& options);

listing read_items(const setting& value);

} // namespace topcut
