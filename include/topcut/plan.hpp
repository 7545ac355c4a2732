#pragma once

#include <topcut/joint.hpp>
#include <topcut/tally.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace topcut {

/// A job: some consecutive pulls of one arm.
struct batch {
  static constexpr pull_count unnumbered = ~pull_count{0};

  arm_index arm = 0;
  pull_count count = 0;
  /// The number of the first pull. Left alone, it becomes the arm's next unused one.
  /// In a paired run the number picks the item and the seed.
  pull_count first = unnumbered;
};

/// A job: one arm on these items of a finite set. The run turns it into one batch for each item.
struct item_job {
  arm_index arm = 0;
  std::vector<std::size_t> items{}; ///< Positions in the set.
};

/// A job: `count` observations, each of which pulls all of `arms` together.
struct joint_job {
  std::vector<arm_index> arms{};
  pull_count count = 0;
  pull_count first = batch::unnumbered;
};

/// A job: one agent runs a named procedure that chooses its pulls as it sees their values.
struct local_job {
  std::string procedure{};
  std::size_t agent = 0;
  std::vector<arm_index> arms{};
  pull_count budget = 0;
  std::vector<double> parameters{};
  std::uint64_t seed = 0;
  std::vector<pull_count> first{}; ///< Set by the run: where each arm's reserved pull numbers begin.
};

/// All jobs of one round, or one agent's share of them.
struct plan {
  std::vector<batch> batches{};
  std::vector<local_job> local_jobs{};
  std::optional<joint_job> joint{};
  bool keep_values = false;          ///< Asks for the batches' values as well as their tallies.
  std::vector<item_job> item_jobs{}; ///< Their tallies and values come after those of `batches`.

  /// Adds a batch, unless `count` is zero.
  void pull(arm_index arm, pull_count count, pull_count first = batch::unnumbered);

  /// The most pulls that the plan can take.
  pull_count cost() const;
};

struct local_outcome {
  std::vector<tally> tallies{};    ///< One for each arm of the job.
  std::vector<arm_index> chosen{}; ///< The arms that the procedure picked, if it picks any.
};

/// What some pulls of one arm took, and gave beside their values.
struct arm_details {
  arm_index arm = 0;
  tally cost{};
  tally seconds{};                       ///< Only under a deadline.
  std::map<std::string, tally> extras{}; ///< The numeric ones.
};

/// What the jobs of a plan gave, in the order of those jobs.
struct outcome {
  std::vector<tally> tallies{}; ///< One for each batch.
  std::vector<double> values{}; ///< The batches' values end to end, if the plan keeps them.
  std::vector<local_outcome> local_outcomes{};
  joint_tally joint{};
  std::vector<tally> joint_arms{}; ///< One for each arm of the joint job.
  std::vector<arm_index> failed{}; ///< The arm of each pull that took the `on_failure` value.
  pull_count pulls = 0;
  std::vector<arm_details> details{}; ///< Only where there are any. An arm may come twice.
};

} // namespace topcut
