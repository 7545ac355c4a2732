#include "engine/work_source.hpp"

#include "stats/numbers.hpp"

#include <utility>

namespace topcut {

double size_of(const assignment& work) {
  return std::max(0.0, real(work.jobs.cost()) - real(work.known.values.size())) +
         (work.trials ? real(work.trials->count) : 0);
}

assignment_list::assignment_list(std::vector<assignment> work)
    : work_(std::move(work)), reports_(work_.size()) {
  for (const assignment& each : work_)
    size_ += size_of(each);
}

std::optional<work_piece> assignment_list::next(double room, oversize otherwise) {
  if (given_ == work_.size() || (otherwise == oversize::leave && size_of(work_[given_]) > room))
    return std::nullopt;
  const std::size_t index = given_++;
  return work_piece{{index, std::move(work_[index])}};
}

void assignment_list::finish(work_piece piece, report reply) {
  reports_[piece.part.index] = std::move(reply);
  ++finished_;
}

std::vector<report> assignment_list::take_reports() {
  std::vector<report> first;
  first.reserve(finished_);
  for (std::size_t index = 0; index < reports_.size() && reports_[index]; ++index)
    first.push_back(std::move(*reports_[index]));
  return first;
}

} // namespace topcut
