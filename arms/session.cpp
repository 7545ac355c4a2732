#include "arms/session.hpp"

#include <topcut/error.hpp>
#include <topcut/suspend.hpp>

#include <dirent.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <set>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

namespace topcut {
namespace {

/// Waits for its input to end, as it does when this process is gone, even by SIGKILL. It then kills the
/// sessions that are listed on descriptor 3. A member may fork during a pass, so there are several.
constexpr const char* cleaner_script = R"sh(trap '' HUP INT TERM; read -r nothing; read -r sessions <&3
[ -n "$sessions" ] || exit
for leader in $sessions; do kill -KILL -$leader; done
for pass in 1 2 3; do
  for process in /proc/[0-9]*; do
    read -r line <$process/stat && set -- ${line##*) } &&
      case " $sessions " in *" ${4:-none} "*) kill -KILL ${process#/proc/};; esac
  done
done)sh";

/// Signals each member of a session once. No system call does that, so it looks at all processes, and again
/// as long as it finds new members.
void signal_session(pid_t leader, int signal) {
  kill(-leader, signal);
  std::set<pid_t> signalled{leader};
  for (std::size_t before = 0; std::exchange(before, signalled.size()) < signalled.size();) {
    const std::unique_ptr<DIR, int (*)(DIR*)> processes(opendir("/proc"), closedir);
    while (const dirent* entry = processes ? readdir(processes.get()) : nullptr)
      if (const auto id = static_cast<pid_t>(std::strtol(entry->d_name, nullptr, 10));
          id > 0 && getsid(id) == leader && signalled.insert(id).second)
        kill(id, signal);
  }
}

/// Whether no process, group or session has this id, which spares most pulls the look at all processes.
/// F_SETOWN is the one call that takes the id of a session without a leader. It does nothing to `any`.
bool is_unused_id(pid_t id, const owned_descriptor& any) {
  return fcntl(any.number(), F_SETOWN, id) < 0 && errno == ESRCH;
}

/// The live sessions of this process, in memory and in a file for the cleaner.
class session_table {
public:
  /// It is never destroyed, since other threads may outlast `main`.
  static session_table& instance() {
    static auto* const table = new session_table;
    return *table;
  }

  std::size_t reserve() {
    const std::scoped_lock lock(mutex_);
    if (!lifeline_.is_open())
      start_cleaner();
    const auto index = static_cast<std::size_t>(std::ranges::find(leaders_, unused) - leaders_.begin());
    leaders_.resize(std::max(leaders_.size(), index + 1));
    leaders_[index] = starting;
    return index;
  }

  pid_t start(std::size_t index, const launch& program, std::span<const int> streams) {
    const pid_t leader = spawn(program, streams, {file_.number(), index});
    const std::scoped_lock lock(mutex_);
    return leaders_[index] = leader;
  }

  void release(std::size_t index) {
    const std::string blank(id_entry::bytes, ' ');
    [[maybe_unused]] const auto written =
        pwrite(file_.number(), blank.data(), blank.size(), static_cast<off_t>(index * blank.size()));
    const std::scoped_lock lock(mutex_);
    leaders_[index] = unused;
  }

  void signal_all(int signal) {
    const std::scoped_lock lock(mutex_);
    for (const pid_t leader : leaders_)
      if (leader > 0)
        signal_session(leader, signal);
  }

private:
  static constexpr pid_t unused = 0;
  static constexpr pid_t starting = -1;

  void start_cleaner() {
    file_ = opened(memfd_create("topcut-sessions", MFD_CLOEXEC));
    pipe_ends pipe = open_pipe();
    spawn({{"/bin/sh", "-c", cleaner_script}, "/"}, std::array{pipe.reader.number(), -1, -1, file_.number()});
    lifeline_ = std::move(pipe.writer);
  }

  std::mutex mutex_;
  std::vector<pid_t> leaders_;
  owned_descriptor file_;
  owned_descriptor lifeline_;
};

sigset_t only_signal(int signal) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, signal);
  return signals;
}

double in_seconds(timeval span) {
  return static_cast<double>(span.tv_sec) + 1e-6 * static_cast<double>(span.tv_usec);
}

} // namespace

session::session(const launch& program, std::span<const int> streams)
    : entry_(session_table::instance().reserve()), started_(std::chrono::steady_clock::now()) {
  try {
    leader_ = session_table::instance().start(*entry_, program, streams);
    const auto watch = static_cast<int>(syscall(SYS_pidfd_open, leader_, 0));
    if (watch < 0 && errno == ESRCH)
      end();
    watch_ = opened(watch);
  } catch (const run_error&) {
    kill_and_reap();
    throw;
  }
}

session::~session() {
  kill_and_reap();
}

void session::interrupt() const {
  syscall(SYS_pidfd_send_signal, watch_.number(), SIGKILL, nullptr, 0);
}

exit_report session::end() {
  if (const auto report = kill_and_reap())
    return *report;
  throw run_error("A program's exit status was lost, because this process ignores SIGCHLD or collects all "
                  "its children. Restore the default handling of SIGCHLD.");
}

std::optional<exit_report> session::kill_and_reap() {
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - started_;
  const pid_t leader = std::exchange(leader_, 0);
  int status = 0;
  rusage usage{};
  bool reaped = false;
  if (leader != 0) {
    kill(-leader, SIGKILL);
    reaped = TEMP_FAILURE_RETRY(wait4(leader, &status, 0, &usage)) == leader;
    if (!is_unused_id(leader, watch_))
      signal_session(leader, SIGKILL);
  }
  if (entry_)
    session_table::instance().release(*std::exchange(entry_, std::nullopt));
  if (!reaped)
    return std::nullopt;
  return exit_report{status, elapsed.count(), in_seconds(usage.ru_utime) + in_seconds(usage.ru_stime)};
}

// SIGCONT is pending before any thread goes on, so no thread can miss a pause, as it could with a handler.
std::uint64_t pauses_so_far() {
  static std::mutex mutex;
  static std::uint64_t pauses = 0;
  const sigset_t continued = only_signal(SIGCONT);
  const timespec no_wait{};
  const std::scoped_lock lock(mutex);
  return pauses += sigtimedwait(&continued, nullptr, &no_wait) == SIGCONT ? 1 : 0;
}

void suspend_with_programs() {
  session_table::instance().signal_all(SIGSTOP);
  // Unlike SIGSTOP, SIGTSTP does nothing where no shell could continue this process.
  const sigset_t terminal_stop = only_signal(SIGTSTP);
  sigset_t before;
  pthread_sigmask(SIG_UNBLOCK, &terminal_stop, &before);
  std::raise(SIGTSTP);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  session_table::instance().signal_all(SIGCONT);
}

} // namespace topcut
