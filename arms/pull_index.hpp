#pragma once

#include <topcut/assignment.hpp>

namespace topcut {

/// Finds finished pulls by their arm and number.
class pull_index {
public:
  pull_index() = default;

  /// The log's ranges must not overlap.
  explicit pull_index(pull_log log);

  bool empty() const { return log_.values.empty(); }
  pull_count size() const { return log_.values.size(); }

  std::optional<double> find(arm_index arm, pull_count number) const;
  std::optional<record> find_record(arm_index arm, pull_count number) const;

  /// Visits every pull, by arm and then by number.
  void for_each(const std::function<void(arm_index, pull_count, double)>& visit) const;
  void for_each_record(const std::function<void(arm_index, pull_count, const record&)>& visit) const;

  /// The finished pulls that these numbered jobs can use. Of their extras only the numbers are kept.
  pull_log within(const plan& jobs) const;

private:
  struct range {
    arm_index arm;
    pull_count first;
    pull_count end;
    std::size_t offset;
  };

  std::vector<range>::const_iterator first_reaching(arm_index arm, pull_count number) const;
  std::optional<std::size_t> position_of(arm_index arm, pull_count number) const;
  void copy_range(arm_index arm, pull_count first, pull_count count, pull_log& into) const;

  std::vector<range> ranges_;
  pull_log log_; ///< Without its ranges.
};

} // namespace topcut
