#pragma once

#include <topcut/tally.hpp>

#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

namespace topcut {

/// What a roster's cell is as JSON. A command's placeholder gets the cell's text in any case.
enum class cell_type : std::uint8_t {
  untyped, ///< A number if it is a JSON number as written, and otherwise a string.
  text,    ///< A string, whatever it looks like.
  json     ///< The cell is JSON on one line: a number, a boolean, an array or an object. Empty is null.
};

/// Named rows with text fields: the arms, or the items that they are scored on.
struct roster {
  std::vector<std::string> names{};
  std::vector<std::string> fields{};
  std::vector<std::string> cells{}; ///< Row after row, one cell for each field.

  bool numbered_rows = false; ///< Its file had no column of names.

  std::vector<cell_type> types{}; ///< One for each cell, or empty if all are untyped.

  std::size_t size() const { return names.size(); }
  const std::string& cell(std::size_t row, std::size_t field) const {
    return cells[row * fields.size() + field];
  }

  /// A cell as JSON, with its type. A number keeps its digits as they were written.
  std::string cell_json(std::size_t row, std::size_t field) const;

  /// The position of a field, whatever its letter case.
  std::optional<std::size_t> field(std::string_view name) const;
};

/// One measurement to make.
struct pull {
  std::size_t arm = 0;
  std::uint64_t seed = 0; ///< Never repeats for one arm. In a paired run all arms share it.
  std::size_t item = 0;   ///< The item of a finite set, and otherwise the pull's number.
};

/// What a pull gave, where that is more than a number.
struct record {
  double value = std::numeric_limits<double>::quiet_NaN(); ///< NaN is a failed pull.
  std::optional<double> cost{};                            ///< In any one unit.
  std::string extras{};                                    ///< A JSON object, or empty.

  /// Adds a member to the extras.
  record& with(std::string_view name, double number);
  record& with(std::string_view name, std::string_view text);
};

/// The costs and extras of some pulls. Each list stays empty until a pull needs it, and then covers them all.
struct pull_details {
  std::vector<double> costs{};       ///< NaN is a pull that gave none.
  std::vector<std::string> extras{}; ///< Each is a JSON object on one line, or empty.
};

/// Where the results of some pulls go. It is the span of their values, and also takes whole records.
class pull_results : public std::span<double> {
public:
  /// Without `details`, costs and extras are dropped.
  template <std::convertible_to<std::span<double>> Values>
    requires(!std::same_as<std::remove_cvref_t<Values>, pull_results>)
  pull_results(Values&& values, pull_details* details = nullptr) // NOLINT(*-explicit-*, *-reference-overload)
      : std::span<double>(std::forward<Values>(values)), details_(details), whole_size_(size()) {}

  /// Gives one pull its record. The costs of several tries add up. Throws `error`, and changes nothing, if
  /// the cost or the extras are not valid. Calls must not overlap.
  void set(std::size_t index, const record& given) const;

  /// Like `subspan`, but the part still takes records.
  pull_results part(std::size_t first, std::size_t count) const;

private:
  pull_details* details_;
  std::size_t whole_size_;
  std::size_t first_ = 0;
};

/// Writes the value of each pull. A function that gives only values may take them as `std::span<double>`.
using pull_function = std::function<void(std::span<const pull>, pull_results)>;

struct bernoulli_source {
  std::vector<double> means{};
};

struct normal_source {
  std::vector<double> means{};
  std::vector<double> sds{};
};

/// Gaussian vectors with mean 0 and variance 1.
struct correlation_source {
  std::vector<double> matrix{}; ///< Row after row.
};

/// Draws with replacement from each arm's recorded values.
struct replay_source {
  std::vector<std::vector<double>> values{};
  std::vector<std::vector<pull_count>> counts{}; ///< How often each value was recorded.
};

/// A recorded value for each arm and item.
struct table_source {
  std::vector<std::vector<double>> columns{}; ///< One for each arm. NaN is a missing cell.
};

enum class value_form { last_line, regex, json, wall_time, cpu_time };

/// A command that is run once for each pull, or a server that answers many.
struct program_source {
  bool server = false;
  std::vector<std::string> words{};
  std::string folder{}; ///< Where it starts. Empty is the current folder.
  value_form value = value_form::last_line;
  std::string pattern{}; ///< The regular expression or JSON pointer.
  std::optional<double> timeout_seconds{};
  std::size_t retries = 0;
  std::optional<double> on_failure{};
  std::size_t warmup = 1; ///< Unmeasured runs of each arm before it is first timed.

  std::vector<std::string> setup{};   ///< A command run once for each arm on each node, before its pulls.
  std::vector<std::string> prepare{}; ///< A command run before each pull.
  std::vector<int> ok_exit_codes{0};
  bool json_input = false; ///< A command gets its pull as a JSON object on standard input.

  bool timed() const { return value == value_form::wall_time || value == value_form::cpu_time; }
};

/// Values that are measured elsewhere and come in through `ask` and `tell`.
struct manual_source {
  bool totals = false;
};

/// A function of the application's. It is not stored and not sent: each process supplies its own.
struct function_source {
  pull_function function{};
  std::size_t retries = 0;            ///< Further tries of a pull that threw or gave NaN.
  std::optional<double> on_failure{}; ///< Stands in for the value of a pull whose tries all failed.
  bool short_seeds = false;           ///< Its seeds are below 2^31, and are those that a program would get.
  std::string name{};                 ///< `reuse` takes only pulls that a function of this name made.
};

using source = std::variant<function_source, bernoulli_source, normal_source, correlation_source,
                            replay_source, table_source, program_source, manual_source>;

/// Whether a program, a person or a function gives the values, so that each pull has a price.
bool is_paid(const source& values);

/// The candidates, and where their values come from.
struct arms {
  std::shared_ptr<const topcut::roster> roster{};
  std::shared_ptr<const topcut::roster> items{}; ///< Null unless the arms are scored on a finite set.
  topcut::source source{};

  std::size_t size() const { return roster ? roster->size() : 0; }
};

/// Rows named 0, 1, 2 and so on.
std::shared_ptr<const roster> numbered(std::size_t count);

/// Rows with these names and no fields.
std::shared_ptr<const roster> named(std::vector<std::string> names);

/// Turns `double(topcut::pull)` or `record(topcut::pull)` into a `pull_function`, with the call inlined into
/// its loop.
template <class Function>
pull_function each_pull(Function function) {
  return [function = std::move(function)](std::span<const pull> pulls, pull_results results) mutable {
    for (std::size_t i = 0; i < pulls.size(); ++i)
      if constexpr (std::same_as<std::remove_cvref_t<decltype(function(pulls[i]))>, record>)
        results.set(i, function(pulls[i]));
      else
        results[i] = static_cast<double>(function(pulls[i]));
  };
}

/// Observes some arms together: it gets the arms and their shared seed, and writes a value for each.
using joint_function = std::function<void(std::span<const std::size_t>, std::uint64_t, std::span<double>)>;

pull_function each_observation(joint_function function);

/// Arms whose function makes many pulls in one call.
arms batched_arms(std::size_t count, pull_function function);

/// Arms whose pulls are calls of `double(topcut::pull)` or `record(topcut::pull)`.
template <class Function>
arms function_arms(std::size_t count, Function function) {
  return batched_arms(count, each_pull(std::move(function)));
}

/// Arms that are observed together, for `correlated`.
arms joint_arms(std::size_t count, joint_function function);

} // namespace topcut
