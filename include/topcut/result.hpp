#pragma once

#include <topcut/arms.hpp>
#include <topcut/protocol.hpp>

namespace topcut {

enum class goal { maximize, minimize };
enum class status { certified, exact, uncertified, interrupted, waiting };
enum class verdict { in, out, open };

/// What a claim on a set of items is about: their fixed values, or the population that they are drawn from.
enum class claim { automatic, items, population };

const char* to_string(task_kind value);
const char* to_string(goal value);
const char* to_string(status value);
const char* to_string(verdict value);

/// At most 1 - `confidence` of runs state a guarantee that is false, if `assumes` holds.
struct guarantee {
  double confidence = 0;
  double tolerance = 0; ///< In the user's units, or a ratio less one if `relative`.
  bool relative = false;
  std::string assumes{};
  /// Under `normal`: spikes in a smaller share of an arm's pulls may not have occurred yet.
  std::optional<double> unseen_spike_share{};
  bool unconditional = false; ///< It rests on no assumption, and `assumes` says so.
};

/// One arm, in the user's sign and units.
struct arm_result {
  std::size_t arm = 0; ///< Its position in the roster.
  std::optional<double> mean{};
  std::optional<double> low{};
  std::optional<double> high{};
  pull_count pulls = 0;
  pull_count failures = 0;
  topcut::verdict verdict = verdict::open;
  std::optional<double> estimate{}; ///< What orders the arms. It differs from the mean where items differed.
  std::optional<double> chance{};   ///< An estimate of the chance that it belongs in the answer.
  std::optional<double> cost{};     ///< The mean cost of its pulls.
  std::vector<std::pair<std::string, double>> extras{}; ///< The mean of each numeric extra.
};

struct round_summary {
  std::size_t round = 0;
  pull_count pulls = 0;               ///< In this round alone.
  std::size_t open = 0;               ///< The undecided arms when it began.
  std::size_t messages = 0;           ///< Assignments and reports.
  std::vector<std::size_t> leaders{}; ///< The answer after it, best first: its first ten arms.
};

/// How hard an instance with known means is. A measure that a tie makes infinite is left out.
struct complexity {
  std::optional<double> top{};        ///< H: the sum of 1 / gap^2.
  std::optional<double> truncated{};  ///< H with every gap raised to the tolerance.
  std::optional<double> selection{};  ///< The sum of 1 / (distance to the m-th mean)^2 over the other arms.
  std::optional<double> correlated{}; ///< H_C of a known correlation matrix.
};

/// What a search for correlated arms adds to its result.
struct correlation_result {
  double mean = 0; ///< Over the pairs of the answer.
  std::vector<pair_estimate> pairs{};
  bool search_exact = true;
  std::vector<pair_estimate> nearby_pairs{}; ///< The other pairs of the first 30 arms.
  std::vector<std::size_t> runner_up{};      ///< The second best set, if one is known.
  std::optional<double> runner_up_mean{};
};

struct result {
  task_kind task = task_kind::top;
  std::size_t places = 0; ///< The m or h that was asked for.
  topcut::goal goal = goal::maximize;
  std::string protocol{};
  topcut::status status = status::uncertified;
  std::vector<std::size_t> answer{}; ///< Positions in the roster, best first.
  std::optional<topcut::guarantee> guarantee{};
  std::optional<double> chance{}; ///< An estimate of the chance that the answer is right. It is no guarantee.
  std::optional<topcut::claim> claim{}; ///< `items` or `population`, where there are items.
  std::string claim_reason{};           ///< Why it is that one. It ends the sentence "..., because".
  bool simulated = false;               ///< The pulls were simulated, or drawn again from a table.
  bool fixed_sample = false;            ///< The values existed already, so there are no rounds and no agents.
  std::string source_file{}; ///< The scenario or table that was ranked, without its folder, if there is one.
  std::string pull_is{};     ///< It ends the sentence "A pull is", as "one run of a command" does.
  std::optional<double> confidence_asked{};
  double tolerance_asked = 0;
  bool relative_tolerance = false;    ///< `tolerance_asked` is a share: 0.02 is 2%.
  double interval_confidence = 0;     ///< The chance that all intervals hold together.
  bool intervals_approximate = false; ///< No declared model stands behind them.
  bool timed = false;                 ///< The values are seconds.
  bool geometric = false;             ///< The means are geometric.
  pull_count pulls = 0;
  pull_count reused = 0;        ///< Those of `pulls` that came from earlier runs.
  std::optional<double> cost{}; ///< Of the new pulls, if they gave any.
  pull_count time = 0;
  std::size_t rounds = 0;
  std::size_t agents = 0;
  std::uint64_t seed = 0;
  std::optional<pull_count> items{}; ///< The size of a finite item set. The grid is this times the arms.
  double seconds = 0;
  double utilization = 0;         ///< The share of slot time that was spent pulling.
  std::vector<arm_result> arms{}; ///< Best first.
  std::vector<round_summary> history{};
  std::optional<topcut::complexity> complexity{};
  std::optional<correlation_result> correlation{};
  std::vector<std::string> notes{};
  std::shared_ptr<const topcut::roster> roster{};

  const std::string& name(std::size_t arm) const { return roster->names[arm]; }

  /// True if a confidence was asked for and the run ended without reaching it.
  bool fell_short() const { return confidence_asked && status == status::uncertified; }
};

/// What a run would do.
struct preview {
  std::string protocol{};
  std::string summary{}; ///< The protocol's.
  std::size_t arms = 0;
  std::optional<pull_count> items{};
  bool paired = false;
  std::size_t agents = 0;
  std::size_t slots = 0;
  std::string assumes{}; ///< What a guarantee would rest on. Empty if none can be given.
  pull_count first_round_pulls = 0;
  pull_count least_pulls = 0;
  std::optional<pull_count> most_pulls{};
  std::vector<std::string> first_pulls{}; ///< For a program: shell lines that would make them.
  std::vector<std::string> notes{};
  std::optional<double> max_cost{};
  std::optional<double> deadline_seconds{};
};

/// The trials of one combination of a study's settings.
struct study_cell {
  std::vector<std::pair<std::string, std::string>> settings{}; ///< Each swept key, and its value in YAML.
  std::string protocol{};
  std::size_t agents = 0;
  std::optional<pull_count> budget{}; ///< The scenario's, or the one that a search found.
  std::size_t trials = 0;
  std::size_t errors = 0;
  double error_rate = 0;
  std::pair<double, double> error_interval{}; ///< Exact (Clopper-Pearson), at 95%.
  std::size_t certified = 0;
  double mean_pulls = 0;
  double mean_time = 0;
  double mean_rounds = 0;
  std::size_t max_rounds = 0;
  /// The least time with one agent, over all swept protocols and round caps, divided by this cell's time.
  std::optional<double> speedup{};
  std::optional<double> paper_speedup{}; ///< K^((R-1)/R), where the cell also caps the rounds.
  std::optional<topcut::complexity> complexity{};
  std::optional<std::string> refused{}; ///< Why these settings cannot be run. The cell then has no trials.
};

struct study_result {
  std::vector<study_cell> cells{};
  std::optional<double> success{}; ///< The success rate whose budget was searched for.
  std::uint64_t seed = 0;
  double seconds = 0;
  bool interrupted = false;
};

} // namespace topcut
