#include "text/nearest.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace topcut {
namespace {

/// A changed letter counts as a deletion and an insertion, which favours words that share many letters.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const bool same = (letter | ' ') == (to[i - 1] | ' ');
      diagonal = std::exchange(row[i], same ? diagonal : std::min(row[i], row[i - 1]) + 1);
    }
  }
  return row.back();
}

} // namespace

std::string suggestion(std::string_view word, std::span<const std::string> known) {
  const auto distance = [&](const std::string& each) { return edit_distance(word.substr(0, 100), each); };
  const std::string& best = *std::ranges::min_element(known, {}, distance);
  // This allows one wrong or swapped letter in a word of four or five, and two in a word of eight.
  const bool close = 4 * distance(best) <= word.size() + best.size();
  return close ? " Did you mean `" + best + "`?" : "";
}

} // namespace topcut
