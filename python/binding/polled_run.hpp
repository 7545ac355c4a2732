#pragma once

// A run whose pulls Python fetches and answers. No thread of topcut's ever enters Python. So a call of the
// user's function that hangs can be left behind, and the interpreter can exit at any time.

#include <topcut/error.hpp>
#include <topcut/options.hpp>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>
#include <tuple>
#include <utility>

namespace topcut::python {

/// Stands for an exception that Python keeps under this number.
struct python_exception : std::runtime_error {
  python_exception(std::size_t kept_as, const std::string& text)
      : std::runtime_error(text), number(kept_as) {}

  std::size_t number;
};

/// Ends the request of a stopped run. It is no `std::exception`, so it counts as no failed try.
struct abandoned {};

struct reply {
  std::vector<double> values{}; ///< Of the first pulls, or of all.
  std::vector<std::tuple<std::size_t, std::optional<double>, std::string>>
      records{};                                                ///< Position, cost, extras.
  std::optional<std::pair<std::size_t, std::string>> failure{}; ///< The exception's number and text.
};

/// Some pulls for which a slot waits.
class pull_request {
public:
  explicit pull_request(std::span<const pull> pulls) : pulls_(pulls.begin(), pulls.end()) {}

  std::span<const pull> pulls() const { return pulls_; }

  /// Only the first answer counts.
  void answer(reply given) {
    if (given.values.size() > pulls_.size())
      throw error("There are more values than pulls.");
    if (const std::scoped_lock lock(mutex_); !reply_)
      reply_ = std::move(given);
    answered_.notify_one();
  }

  void await_into(const pull_results& results, const std::stop_token& give_up) {
    if (std::unique_lock lock(mutex_); !answered_.wait(lock, give_up, [&] { return reply_.has_value(); }))
      throw abandoned();
    const std::vector<double>& values = reply_->values;
    std::size_t copied = 0;
    // A record that is refused must leave its own pull, and those after it, without a value.
    const auto copy_up_to = [&](std::size_t end) {
      for (; copied < end; ++copied)
        results[copied] = values[copied];
    };
    for (const auto& [position, cost, extras] : reply_->records)
      if (position < values.size()) {
        copy_up_to(position);
        results.set(position, {values[position], cost, extras});
      }
    copy_up_to(values.size());
    if (reply_->failure)
      throw python_exception(reply_->failure->first, reply_->failure->second);
    if (values.size() < pulls_.size())
      throw abandoned();
  }

private:
  std::vector<pull> pulls_;
  std::mutex mutex_;
  std::condition_variable_any answered_;
  std::optional<reply> reply_;
};

class polled_run {
public:
  /// Calls `play(function, controls)` on a thread of its own.
  explicit polled_run(std::function<result(pull_function, const options&)> play) {
    options controls{.stop = stop_.get_token()};
    controls.on_tick = [this](const progress& now) { change([&] { progress_ = now; }); };
    controls.on_notice = [this](const std::string& text) { change([&] { notices_.push_back(text); }); };
    std::packaged_task<result()> task([this, play = std::move(play), controls] {
      return play([this](auto pulls, const pull_results& results) { request(pulls, results); }, controls);
    });
    outcome_ = task.get_future().share();
    thread_ = std::jthread([this, task = std::move(task)]() mutable {
      task();
      change([&] { finished_ = true; });
    });
  }

  ~polled_run() { abandon(); }

  /// Waits for requests, for at most this long. Gives no list once the run has ended.
  std::optional<std::vector<std::shared_ptr<pull_request>>> take(double seconds) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, std::chrono::duration<double>(seconds),
                      [&] { return finished_ || !waiting_.empty(); });
    return finished_ ? std::nullopt : std::optional(std::exchange(waiting_, {}));
  }

  std::vector<std::string> take_notices() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(notices_, {});
  }

  progress latest_progress() {
    const std::scoped_lock lock(mutex_);
    return progress_;
  }

  /// Begins no further pulls.
  void stop() { stop_.request_stop(); }

  /// Stops, and waits for no further answers.
  void abandon() {
    stop();
    give_up_.request_stop();
  }

  /// Waits for the result, or throws what the run threw.
  const result& get() const { return outcome_.get(); }

private:
  template <class Change>
  void change(const Change& apply) {
    {
      const std::scoped_lock lock(mutex_);
      apply();
    }
    changed_.notify_one();
  }

  void request(std::span<const pull> pulls, const pull_results& results) {
    const auto own = std::make_shared<pull_request>(pulls);
    change([&] { waiting_.push_back(own); });
    own->await_into(results, give_up_.get_token());
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::shared_ptr<pull_request>> waiting_;
  std::vector<std::string> notices_;
  progress progress_;
  bool finished_ = false;
  std::stop_source stop_;
  std::stop_source give_up_;
  std::shared_future<result> outcome_;
  std::jthread thread_;
};

} // namespace topcut::python
