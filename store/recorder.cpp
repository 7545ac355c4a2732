#include "store/recorder.hpp"

#include "arms/sampler.hpp"

#include <fmt/core.h>

#include <utility>

namespace topcut {
namespace {

using write_clock = std::chrono::steady_clock;

/// The least time from one write to the next. A killed run loses at most this, and the time of a write.
constexpr std::chrono::milliseconds write_interval(40);

/// Pulling pauses while a write takes longer, so that a slow disk does not add to what a kill loses.
constexpr std::chrono::milliseconds write_allowance(100);

constexpr double retry_seconds = 0.2;

/// How long a write is tried whose cause is not expected to pass.
constexpr std::chrono::seconds brief_patience(3);

bool holds_nothing(const run_changes& changes) {
  return changes.pulls.values.empty() && changes.round_times.empty();
}

} // namespace

void write_patiently(run_file& file, const run_changes& changes, const std::stop_token& stop,
                     const notifier& notify) {
  const auto start = write_clock::now();
  std::string cause;
  for (;;) {
    try {
      file.write(changes);
      break;
    } catch (const write_error& failure) {
      if (stop.stop_requested() || (!failure.may_pass && write_clock::now() - start > brief_patience))
        throw;
      if (std::exchange(cause, failure.what()) != failure.what() && notify)
        notify(cause + " The run is paused, keeps its pulls, and tries again.");
      sleep_unless_stopped(retry_seconds, stop);
    }
  }
  if (!cause.empty() && notify)
    notify("The run file has been written, and the run goes on.");
}

recorder::recorder(run_file& file, std::stop_source run, notifier notify)
    : file_(file), run_(std::move(run)), notify_(std::move(notify)),
      writer_([this](const std::stop_token& stop) { write_until(stop); }) {}

void recorder::add(const pull_log& log) {
  if (log.values.empty())
    return;
  std::unique_lock lock(mutex_);
  has_pulls_ = true;
  if (holds_nothing(waiting_))
    news_.notify_one();
  waiting_.pulls.append(log);
  written_.wait(lock, run_.get_token(), [&] { return !write_due_ || write_clock::now() < *write_due_; });
}

void recorder::add(const round_time& time) {
  const std::scoped_lock lock(mutex_);
  waiting_.round_times.push_back(time);
  news_.notify_one();
}

void recorder::take_waiting() {
  writing_.pulls.append(waiting_.pulls);
  writing_.round_times.append_range(waiting_.round_times);
  waiting_ = {};
}

void recorder::write_until(const std::stop_token& stop) {
  const auto keep_notice = [this](const std::string& text) {
    const std::scoped_lock lock(mutex_);
    notices_.push_back(text);
  };
  std::unique_lock lock(mutex_);
  while (news_.wait(lock, stop, [&] { return !holds_nothing(waiting_); })) {
    const auto start = write_clock::now();
    write_due_ = start + write_allowance;
    std::swap(writing_, waiting_);
    lock.unlock();
    try {
      write_patiently(file_, writing_, stop, keep_notice);
    } catch (...) {
      if (stop.stop_requested())
        return; // `finish` takes the batch over.
      failure_ = std::current_exception();
      run_.request_stop();
      return;
    }
    writing_ = {};
    lock.lock();
    write_due_.reset();
    written_.notify_all();
    news_.wait_until(lock, stop, start + write_interval, [] { return false; });
  }
}

void recorder::give_notices() {
  std::unique_lock lock(mutex_);
  const auto notices = std::exchange(notices_, {});
  lock.unlock();
  for (const std::string& text : notices)
    if (notify_)
      notify_(text);
}

void recorder::finish() {
  writer_ = {};
  give_notices();
  take_waiting();
  try {
    if (!holds_nothing(writing_))
      write_patiently(file_, writing_, run_.get_token(), notify_);
  } catch (const write_error& failure) {
    throw run_error(
        fmt::format("{} The last {} pulls are not stored.", failure.what(), writing_.pulls.values.size()));
  }
  if (failure_)
    std::rethrow_exception(failure_);
}

} // namespace topcut
