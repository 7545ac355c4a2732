#pragma once

#include <topcut/cells.hpp>
#include <topcut/plan.hpp>
#include <topcut/rewards.hpp>

#include <functional>
#include <limits>
#include <map>
#include <memory>

namespace topcut {

enum class task_kind { top, select, correlated };

/// A tolerance that is a share of the mean.
struct relative_tolerance {
  double share = 0;
  double zero = 0; ///< Where the user's 0 lies on the protocols' scale.
};

/// What pulls take, beside their number.
struct spending {
  double cost = 0;
  double seconds = 0; ///< Elapsed time.
};

/// The question as a protocol sees it: larger is better, and a declared range is scaled to [0, 1].
struct problem {
  task_kind task = task_kind::top;
  std::size_t arms = 0;   ///< n
  std::size_t places = 0; ///< m, or h for correlated arms
  std::optional<double> delta{};
  double tolerance = 0; ///< For a relative one, the least that it can be. See `ledger::tolerance`.
  std::optional<relative_tolerance> relative{};
  std::optional<pull_count> budget{};       ///< The most pulls in all. Under `time` it is K T.
  bool budget_is_time = false;              ///< Each round then costs K times its busiest agent's pulls.
  std::vector<pull_count> raised_budgets{}; ///< Larger budgets that were granted later, in order.
  std::optional<pull_count> safety_cap{};   ///< Stops the run, but is no budget to be spent.
  /// Empty, or `max_cost` and `deadline`: at first, and with each raised budget. One that is not set is
  /// infinite.
  std::vector<spending> limits{};
  std::optional<std::size_t> rounds{};
  std::size_t agents = 1;
  std::uint64_t seed = 0;
  std::optional<reward_model> model{};
  bool paired = false;
  std::optional<pull_count> items{}; ///< The size of a finite item set.
  bool population = false; ///< The items are known from the start to be a sample. See `ledger::population`.
  bool repeats_cells = false;    ///< The run adds repeats to round 1, to see whether each cell has one value.
  bool timed = false;            ///< The values are timings, so only pulls of one round compare.
  bool negative_seconds = false; ///< Each value is minus a time, so a stall can only lower it.
  bool local_steps = true;       ///< Agents can see values within a round.
  bool unit_variance = false;    ///< Joint pulls are known to have mean 0 and variance 1.
  bool best_effort = false;
  /// For correlated arms: a table's columns that have only one value.
  std::vector<arm_index> constant_arms{};
  /// The protocol's options that have a value. A choice is given by its position.
  std::map<std::string, double> settings{};

  std::optional<pull_count> last_budget() const {
    return raised_budgets.empty() ? budget : raised_budgets.back();
  }
  bool has_range() const { return model && *model != reward_model::normal; }
};

/// What the run has spent and seen. It is up to date whenever a protocol is asked or told.
struct ledger {
  std::vector<tally> totals{}; ///< All pulls of each arm.
  pull_count pulls = 0;
  pull_count time = 0;
  std::size_t rounds = 0;
  /// The tolerance in force. A relative one grows, as the pulls show how large the means are.
  double tolerance = 0;
  /// The items are a sample, and cells may be noisy. It turns true after round 1 if a repeated cell differed.
  bool population = false;
  pull_count reused = 0; ///< Those of `pulls` that came from earlier runs, and are free.
  spending spent{};
  std::vector<spending> prices{}; ///< Under `limits`, after round 1: what one more pull of each arm may take.
  cell_table cells{};             ///< Empty unless there is a finite item set.
  std::vector<item_job> reusable{}; ///< The cells of that set that earlier runs have paid for.
};

struct pair_estimate {
  arm_index first = 0;
  arm_index second = 0;
  double correlation = 0;
};

/// A sentence for the user that ends in a list of arms.
struct arm_note {
  std::string text{};
  std::vector<arm_index> arms{};
};

/// Where a protocol stands: what it would answer now, and what it can prove.
struct standing {
  std::vector<arm_index> answer{}; ///< If empty, the means of all pulls decide.
  bool certified = false;
  /// The tolerance that the protocol's own proof gives an answer that is not certified.
  std::optional<double> tolerance{};
  /// The confidence of a certificate, where it is not the one that was asked for.
  std::optional<double> confidence{};
  /// The share of delta left for a tolerance from the arms' intervals. A protocol that certifies lowers it.
  double interval_share = 1;
  std::optional<std::vector<arm_index>> open{}; ///< The undecided arms. All are, if it is not set.
  std::vector<double> scores{};                 ///< Ranks the arms in place of their means, if not empty.
  std::vector<pair_estimate> pairs{};           ///< For correlated arms: the pairs of the answer.
  bool search_exact = true;                     ///< False if a subset search ran out of work.
  std::vector<std::string> notes{};             ///< Sentences for the user.
  std::vector<arm_note> arm_notes{};            ///< Those with no arms are left out.
  bool decisions_proved = false;      ///< Each arm that is not open is proved to be on its side of the cut.
  std::vector<double> score_errors{}; ///< The standard error of each score, if they are known.
  /// Each arm's lowest and highest mean, if the protocol's proof gives them in place of the run's intervals.
  std::vector<std::pair<double, double>> bounds{};
  std::vector<arm_index> runner_up{};        ///< For correlated arms: the second best set.
  std::vector<pair_estimate> nearby_pairs{}; ///< For correlated arms: the other pairs of the first arms.
};

/// A rule that decides what to pull and when to stop. It has no clock, thread or I/O, and any randomness
/// comes from `problem::seed`, so that the same outcomes always lead to the same plans.
class protocol {
public:
  virtual ~protocol() = default;

  /// The next round's plan, or nothing once the protocol is done. The first call may throw `error` to refuse.
  virtual std::optional<plan> ask() = 0;

  /// Takes the outcome of the last plan.
  virtual void tell(outcome&& /*results*/) {}

  virtual standing current() const { return {}; }
};

struct protocol_option {
  std::string name{};
  std::string summary{};
  std::optional<double> fallback{}; ///< The default. Without one the protocol works it out.
  double min = 0;
  double max = std::numeric_limits<double>::infinity();
  bool whole = false;
  std::vector<std::string> choices{}; ///< If not empty, the option is one of these words.
};

enum class stop_rule { confidence, budget };
enum class pairing { independent, paired, either };

struct pull_range {
  pull_count least = 0;
  std::optional<pull_count> most{};
};

/// A catalogue entry. It drives validation, `topcut protocols` and the conformance tests.
struct protocol_info {
  std::string name{};
  std::string summary{};
  std::string source{};
  std::string guarantee{};
  std::vector<task_kind> tasks{task_kind::top};
  stop_rule needs = stop_rule::budget; ///< Which of the two a scenario must give.
  pairing pulls = pairing::independent;
  bool needs_range = false;
  bool needs_local_steps = false;
  bool takes_best_effort = false;
  bool takes_raised_budget = false;
  bool plans_spending =
      false; ///< It sizes its rounds by `problem::limits`, so they can stand in for a budget.
  bool covers_population = false; ///< Its certificate on items heeds `ledger::population`.
  std::vector<protocol_option> options{};
  /// Both arguments outlive the protocol.
  std::function<std::unique_ptr<protocol>(const problem&, const ledger&)> make{};
  /// For a dry run: bounds on its pulls, beyond those that its first round and the caps set.
  std::function<pull_range(const problem&)> pull_bounds{};
  /// True if it is sure to end on this problem, so that it needs no safety cap.
  std::function<bool(const problem&)> closes{};
  /// What its proof takes `rewards: normal` to mean. It ends the phrase "pulls with".
  std::string normal_assumption = "normal values";
};

/// The protocols that a scenario can name.
class catalogue {
public:
  /// Holds the built-in protocols.
  catalogue();

  /// Throws `error` if the name is taken.
  void add(protocol_info entry);

  /// Null if there is none of that name.
  const protocol_info* find(const std::string& name) const;

  const std::vector<protocol_info>& entries() const { return entries_; }

private:
  std::vector<protocol_info> entries_;
};

} // namespace topcut
