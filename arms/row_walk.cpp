#include "arms/row_walk.hpp"

#include "stats/stream.hpp"

#include <algorithm>
#include <functional>

namespace topcut {

row_walk::row_walk(std::span<const batch> batches, bool paired, std::uint64_t seed)
    : batches_(batches), paired_(paired), key_(stream(seed, purpose::interleaving).seed()) {
  waiting_.reserve(batches.size());
  for (auto position = static_cast<std::uint32_t>(batches.size()); position-- > 0;)
    if (batches[position].count > 0)
      waiting_.push_back(position);
  const auto start = [&](std::uint32_t position) { return std::pair(first_row(position), position); };
  if (!std::ranges::is_sorted(waiting_, std::greater{}, start))
    std::ranges::sort(waiting_, std::greater{}, start);
  update_members();
}

std::span<const std::uint32_t> row_walk::shuffled() {
  // Fisher and Yates, inside out. A `stream` would cost more than a cheap pull does.
  const std::uint64_t key = long_seed(key_, number(members_.front()));
  shuffled_.resize(members_.size());
  for (std::size_t i = 0; i < members_.size(); ++i) {
    const std::size_t other = ((long_seed(key, i) >> 32U) * (i + 1)) >> 32U;
    shuffled_[i] = shuffled_[other];
    shuffled_[other] = members_[i];
  }
  return shuffled_;
}

void row_walk::advance(pull_count rows) {
  row_ += rows;
  if (row_ == next_change_)
    update_members();
}

void row_walk::update_members() {
  std::erase_if(members_, [&](std::uint32_t member) { return end_row(member) == row_; });
  if (members_.empty() && !waiting_.empty())
    row_ = first_row(waiting_.back());
  for (; !waiting_.empty() && first_row(waiting_.back()) == row_; waiting_.pop_back())
    members_.push_back(waiting_.back());
  next_change_ = waiting_.empty() ? batch::unnumbered : first_row(waiting_.back());
  for (const std::uint32_t member : members_)
    next_change_ = std::min(next_change_, end_row(member));
}

} // namespace topcut
