#pragma once

#include "engine/split_plan.hpp"

#include <optional>
#include <vector>

namespace topcut {

/// An assignment, with what its source needs to know when the report comes.
struct work_piece {
  plan_part part{};
  std::optional<std::size_t> parent{}; ///< The part that it was cut from, if it is no part of its own.
};

/// The pulls or trials that are still to be made.
double size_of(const assignment& work);

/// What to do when the next assignment is larger than the room for it.
enum class oversize { leave, cut, give };

/// Work that slots can share.
class work_source {
public:
  virtual ~work_source() = default;

  /// An assignment of at most `room` in size, if any is ready.
  virtual std::optional<work_piece> next(double room, oversize otherwise) = 0;

  /// Takes the report of an assignment that `next` gave. Each gets one.
  virtual void finish(work_piece piece, report reply) = 0;

  virtual bool complete() const = 0;

  /// The size of all the work.
  virtual double size() const = 0;
};

/// Assignments that cannot be cut, such as the trials of a study.
class assignment_list final : public work_source {
public:
  explicit assignment_list(std::vector<assignment> work);

  std::optional<work_piece> next(double room, oversize otherwise) override;
  void finish(work_piece piece, report reply) override;
  bool complete() const override { return finished_ == work_.size(); }
  double size() const override { return size_; }

  /// The reports up to the first one that is missing.
  std::vector<report> take_reports();

private:
  std::vector<assignment> work_;
  std::vector<std::optional<report>> reports_;
  double size_ = 0;
  std::size_t given_ = 0;
  std::size_t finished_ = 0;
};

} // namespace topcut
