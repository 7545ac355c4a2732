#pragma once

#include "arms/source_traits.hpp"
#include "stats/stream.hpp"

#include <topcut/arms.hpp>

#include <cmath>
#include <memory>
#include <stop_token>
#include <string>

namespace topcut {

/// Thrown out of a pull when the run was told to stop.
struct pull_cancelled : std::exception {};

/// Whether a pull has failed, or has not been made yet.
inline bool lacks_value(double value) {
  return std::isnan(value);
}

/// Gets values from one source, for one slot.
class sampler {
public:
  virtual ~sampler() = default;

  /// Writes the value of each pull, in the user's units. The pulls come in observations of `width` that share
  /// a seed. The values start as NaN and stay so for a failed pull. Those written before a throw are kept.
  /// The source's `retries` are made within this call.
  virtual void sample(std::span<const pull> pulls, std::span<double> values, std::size_t width) = 0;

  /// The costs and extras that go with the values of the latest `sample`, also if that threw.
  virtual pull_details take_details() { return {}; }

  /// Whole sentences on the latest pull that `sample` left as NaN for `on_failure`: which it was, and why.
  virtual std::string last_failure() const { return {}; }

  /// The tally of `count` pulls drawn at once, where the distribution allows that exactly.
  virtual std::optional<tally> summarize(std::size_t /*arm*/, pull_count /*count*/, stream& /*random*/) {
    return std::nullopt;
  }

  /// True if asking for several observations at once saves nothing, so that each is best stored as it ends.
  virtual bool one_at_a_time() const { return false; }

  /// True if NaN is a missing value and no failure.
  virtual bool has_gaps() const { return false; }
};

/// Which arms have had their `setup` on one node.
class arm_setups;
std::shared_ptr<arm_setups> make_arm_setups();

/// Where a sampler works. The slots that serve one run on one node share their `setups`.
struct slot_context {
  std::size_t number = 0; ///< On its node, from 0.
  std::shared_ptr<arm_setups> setups = make_arm_setups();
};

/// `candidates` must outlive the sampler.
std::unique_ptr<sampler> make_sampler(const arms& candidates, const std::stop_token& stop,
                                      const slot_context& slot = {});

/// Throws `error` if this process lacks the program or the function that the pulls need, or cannot open the
/// files of so many slots.
void check_pullable(const arms& candidates, std::size_t slots = 1);

/// Fits a coordinator's source to a worker: programs start in the worker's folder, and it has its own
/// function.
void adapt_to_worker(source& values, const pull_function& function);

void sleep_unless_stopped(double seconds, const std::stop_token& stop);

/// Each arm's mean, for a source that knows them.
std::optional<std::vector<double>> true_means(const source& values);

} // namespace topcut
