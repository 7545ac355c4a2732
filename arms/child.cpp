#include "arms/child.hpp"

#include "arms/sampler.hpp"
#include "text/reading.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>

namespace topcut {
namespace {

using wall_clock = std::chrono::steady_clock;

constexpr std::size_t kept_end_bytes = 2000;

/// A program that closes its output is usually about to exit, and its status says more.
constexpr double exit_grace_seconds = 1;

wall_clock::time_point time_after(std::optional<double> seconds) {
  const std::chrono::duration<double> span(std::min(seconds.value_or(1e9), 1e9));
  return wall_clock::now() + std::chrono::duration_cast<wall_clock::duration>(span);
}

void never_block(const owned_descriptor& end) {
  fcntl(end.number(), F_SETFL, O_NONBLOCK);
}

/// Returns the end that the program writes to.
owned_descriptor open_inflow(owned_descriptor& reader) {
  pipe_ends pipe = open_pipe();
  never_block(pipe.reader);
  reader = std::move(pipe.reader);
  return std::move(pipe.writer);
}

std::string_view end_of(std::string_view text) {
  text = trimmed(text);
  return text.substr(text.size() - std::min(text.size(), kept_end_bytes));
}

} // namespace

bool child::inflow::read_some() {
  std::array<char, 65536> chunk;
  const ssize_t size = pipe.is_open() ? read(pipe.number(), chunk.data(), chunk.size()) : 0;
  if (size == 0)
    pipe.close();
  if (size <= 0)
    return false;
  text.append(chunk.data(), static_cast<std::size_t>(size));
  if (!keep_all && text.size() > 2 * kept_end_bytes)
    text.erase(0, text.size() - kept_end_bytes);
  return true;
}

child::child(const config& settings, std::stop_token stop)
    : stop_(std::move(stop)), most_output_(settings.most_output) {
  if (settings.has_input) {
    input_ = open_pipe();
    never_block(input_.writer);
  }
  output_.keep_all = settings.output == output_use::keep_all;
  const auto output = settings.output == output_use::discard ? owned_descriptor() : open_inflow(output_.pipe);
  const auto errors = open_inflow(errors_.pipe);
  session_.emplace(settings.program, std::array{input_.reader.number(), output.number(), errors.number()});
  on_stop_.emplace(stop_, [this] { session_->interrupt(); });
}

child::event child::finish(std::string_view input, std::optional<double> timeout_seconds) {
  unsent_ = input;
  return wait(false, timeout_seconds);
}

child::event child::ask(std::string_view request, std::optional<double> timeout_seconds) {
  unsent_ = request;
  return wait(true, timeout_seconds);
}

child::event child::wait(bool for_line, std::optional<double> timeout_seconds) {
  auto deadline = time_after(timeout_seconds);
  auto pauses = timeout_seconds ? pauses_so_far() : 0;
  bool output_closed = false;
  for (std::size_t searched = 0;; await_activity(deadline - wall_clock::now())) {
    write_some();
    if (!for_line && unsent_.empty())
      input_.writer.close();
    if (for_line && output().find('\n', std::exchange(searched, output().size())) != std::string::npos)
      return event::line;
    if (output_.keep_all && output().size() > most_output_)
      return event::too_much_output;
    // A program that ended well before the stop has been paid for.
    if (stop_.stop_requested() && !(ending_ && exit_code_in(*ending_) == 0))
      throw pull_cancelled();
    if (ending_)
      return event::exit;
    if (for_line && !output_.pipe.is_open() && !std::exchange(output_closed, true))
      deadline = time_after(exit_grace_seconds);
    if (wall_clock::now() < deadline)
      continue;
    if (output_closed)
      return event::closed_output;
    // How long a pause lasted is not known, so the program gets its whole time again.
    if (const auto now = pauses_so_far(); std::exchange(pauses, now) == now)
      return event::timeout;
    deadline = time_after(timeout_seconds);
  }
}

void child::write_some() {
  const ssize_t size = unsent_.empty() ? 0 : write(input_.writer.number(), unsent_.data(), unsent_.size());
  unsent_.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
}

void child::await_activity(wall_clock::duration most) {
  std::array<pollfd, 4> watched{{{session_->exit_watch(), POLLIN, 0},
                                 {output_.pipe.number(), POLLIN, 0},
                                 {errors_.pipe.number(), POLLIN, 0},
                                 {unsent_.empty() ? -1 : input_.writer.number(), POLLOUT, 0}}};
  const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(most).count();
  poll(watched.data(), watched.size(),
       static_cast<int>(std::clamp<std::int64_t>(milliseconds, 0, 3'600'000)));
  if (watched[0].revents != 0) {
    ending_ = session_->end();
    catch_up();
    return;
  }
  if (watched[1].revents != 0)
    output_.read_some();
  if (watched[2].revents != 0)
    errors_.read_some();
}

void child::catch_up() {
  // This empties the largest pipe, and still ends if something never stops writing.
  constexpr int most_reads = 17;
  for (inflow* stream : {&output_, &errors_})
    for (int reads = 0; reads < most_reads && stream->read_some(); ++reads) {
    }
}

std::string child::last_words() const {
  if (const auto errors = end_of(errors_.text); !errors.empty())
    return fmt::format("Its standard error ended with:\n{}\n", errors);
  const auto output = end_of(output_.text);
  return output.empty() ? "" : fmt::format("Its standard output ended with:\n{}\n", output);
}

std::optional<int> exit_code_in(const exit_report& ending) {
  return WIFEXITED(ending.status) ? std::optional(WEXITSTATUS(ending.status)) : std::nullopt;
}

std::string describe_ending(const exit_report& ending) {
  if (const auto code = exit_code_in(ending))
    return fmt::format("exited with status {}", *code);
  const int signal = WTERMSIG(ending.status);
  return fmt::format("was killed by signal {} ({})", signal, strsignal(signal));
}

} // namespace topcut
