#include <topcut/cells.hpp>

namespace topcut {

cell_table::cell_table(std::size_t arms, std::vector<arm_index> order)
    : order_(std::move(order)), numbers_(order_.size()), rows_(arms) {
  for (arm_index number = 0; number < order_.size(); ++number)
    numbers_[order_[number]] = number;
}

std::size_t cell_table::item(arm_index arm, std::size_t position) const {
  return is_random_prefix(arm) ? order_[position] : rows_[arm].items[position];
}

void cell_table::add(arm_index arm, pull_count first, std::span<const double> values) {
  row& own = rows_[arm];
  if (is_random_prefix(arm)) {
    if (first == own.values.size() && first + values.size() <= order_.size()) {
      own.values.append_range(values);
      size_ += values.size();
      return;
    }
    own.items.assign(order_.begin(), order_.begin() + std::ssize(own.values));
    own.seen.resize(order_.size());
    for (const arm_index item : own.items)
      own.seen[item] = true;
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t item = item_at(first + i);
    if (own.seen[item]) {
      own.repeats = true;
      continue;
    }
    own.seen[item] = true;
    own.items.push_back(static_cast<arm_index>(item));
    own.values.push_back(values[i]);
    ++size_;
  }
}

} // namespace topcut
