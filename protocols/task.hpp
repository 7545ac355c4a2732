#pragma once

// Coroutines that let a protocol read in the order of its pseudocode.
//
// A task outlives the call that makes it. So write no lambda coroutines, and pass everything but the
// `context` by value, unless the caller awaits the task at once.

#include <topcut/plan.hpp>

#include <coroutine>
#include <exception>
#include <utility>

namespace topcut {

/// Where a chain of tasks leaves its plan and finds the outcome.
struct lane {
  plan pending;
  outcome results;
  std::coroutine_handle<> waiting; ///< Null once the chain has ended.

  /// Runs the chain until it waits for a round or ends.
  void advance() { std::exchange(waiting, nullptr).resume(); }
};

/// A step of a protocol that may play rounds, and then gives a `T`. It starts when it is awaited.
template <class T>
class [[nodiscard]] task {
public:
  struct promise_type;
  using handle = std::coroutine_handle<promise_type>;

  struct return_to_caller : std::suspend_always {
    std::coroutine_handle<> await_suspend(handle self) const noexcept { return self.promise().caller; }
  };

  struct promise_type {
    lane* home = nullptr;
    std::coroutine_handle<> caller = std::noop_coroutine();
    std::optional<T> value;
    std::exception_ptr failure;

    // A constructor of its own keeps the promise from being built out of the coroutine's arguments.
    promise_type() noexcept {} // NOLINT(modernize-use-equals-default)
    task get_return_object() { return task(handle::from_promise(*this)); }
    std::suspend_always initial_suspend() const noexcept { return {}; }
    return_to_caller final_suspend() const noexcept { return {}; }
    void return_value(T result) { value = std::move(result); }
    void unhandled_exception() { failure = std::current_exception(); }
  };

  task(task&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  task& operator=(task&&) = delete;
  ~task() {
    if (handle_)
      handle_.destroy();
  }

  /// Makes this task the root of a lane's chain, and runs it up to its first round.
  void start(lane& home) {
    handle_.promise().home = &home;
    handle_.resume();
  }

  /// The value of a task that has ended, or its exception.
  T take() {
    auto& promise = handle_.promise();
    if (promise.failure)
      std::rethrow_exception(promise.failure);
    return std::move(promise.value).value();
  }

  bool await_ready() const noexcept { return false; }
  T await_resume() { return take(); }

  template <class Promise>
  handle await_suspend(std::coroutine_handle<Promise> caller) noexcept {
    handle_.promise().home = caller.promise().home;
    handle_.promise().caller = caller;
    return handle_;
  }

private:
  explicit task(handle coroutine) : handle_(coroutine) {}

  handle handle_;
};

/// The value of a task that has nothing to give.
struct done {};

/// Awaited, it plays one round and gives the outcome. An empty plan takes no round.
class [[nodiscard]] play_round {
public:
  explicit play_round(plan jobs) : jobs_(std::move(jobs)) {}

  bool await_ready() const noexcept {
    return jobs_.batches.empty() && jobs_.item_jobs.empty() && jobs_.local_jobs.empty() && !jobs_.joint;
  }
  outcome await_resume() { return home_ != nullptr ? std::move(home_->results) : outcome{}; }

  template <class Promise>
  void await_suspend(std::coroutine_handle<Promise> caller) noexcept {
    home_ = caller.promise().home;
    home_->pending = std::move(jobs_);
    home_->waiting = caller;
  }

private:
  plan jobs_;
  lane* home_ = nullptr;
};

/// Plays the rounds of lanes that have been started, jointly, until all have ended.
task<done> share_rounds(std::vector<lane>& lanes);

/// Runs tasks side by side in shared rounds. They share no pulls, and may use batches and local jobs.
template <class T>
task<std::vector<T>> when_all(std::vector<task<T>> tasks) {
  std::vector<lane> lanes(tasks.size());
  for (std::size_t i = 0; i < tasks.size(); ++i)
    tasks[i].start(lanes[i]);
  co_await share_rounds(lanes);
  std::vector<T> values;
  values.reserve(tasks.size());
  for (auto& finished : tasks)
    values.push_back(finished.take());
  co_return values;
}

} // namespace topcut
