#pragma once

#include "arms/session.hpp"

#include <functional>
#include <stop_token>
#include <string_view>

namespace topcut {

/// A running program and its streams. Its output and its errors are always drained, so that it never blocks
/// on them. When it exits, or this is destroyed, all that it started is killed.
class child {
public:
  /// The most descriptors that one child needs in this process at a time.
  static constexpr std::size_t descriptors = 7;

  enum class output_use { discard, keep_end, keep_all };

  struct config {
    launch program{};
    bool has_input = false; ///< Otherwise its standard input is empty.
    output_use output = output_use::keep_end;
    std::size_t most_output = 0; ///< With `keep_all`, more than this is `event::too_much_output`.
  };

  enum class event { line, exit, timeout, too_much_output, closed_output };

  /// Throws `run_error` if the program cannot be started. Once `stop` is requested, the program is killed and
  /// waits throw `pull_cancelled`.
  child(const config& settings, std::stop_token stop);

  /// Writes `input`, ends its input, and waits for it to exit.
  event finish(std::string_view input, std::optional<double> timeout_seconds);

  /// Writes `request`, and waits for a whole line of output.
  event ask(std::string_view request, std::optional<double> timeout_seconds);

  /// Takes in what it has written so far, without waiting for more.
  void catch_up();

  /// What it has written and the caller has not yet removed.
  std::string& output() { return output_.text; }

  /// The end of its standard error, or if that is blank of its output, under a line that says which.
  std::string last_words() const;

  /// Known after `event::exit`.
  const exit_report& ending() const { return ending_.value(); }

private:
  struct inflow {
    owned_descriptor pipe{};
    bool keep_all = false;
    std::string text{};

    bool read_some();
  };

  event wait(bool for_line, std::optional<double> timeout_seconds);
  void write_some();
  void await_activity(std::chrono::steady_clock::duration most);

  std::stop_token stop_;
  std::size_t most_output_;
  pipe_ends input_; ///< Its reader stays open, so that writing to a dead program raises no SIGPIPE.
  std::string_view unsent_;
  inflow output_;
  inflow errors_;
  std::optional<session> session_;
  std::optional<std::stop_callback<std::function<void()>>> on_stop_;
  std::optional<exit_report> ending_;
};

/// The exit code, unless a signal ended the program.
std::optional<int> exit_code_in(const exit_report& ending);

/// Words such as "exited with status 3".
std::string describe_ending(const exit_report& ending);

} // namespace topcut
