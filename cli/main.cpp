#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "cli/output.hpp"

#include <topcut/error.hpp>

#include <csignal>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <ios>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

namespace {

/// Keeps a file that is opened later from taking the number of a closed stream, and so receiving messages.
/// Each is opened the wrong way round, so that using it still fails.
void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
      _exit(topcut::cli::exit_failed);
}

void set_signal_handling() {
  // A closed pipe or a file at its size limit should be a failed write, not a sudden death.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // If it stayed ignored, as a parent may leave it, the exit status of programs would be lost.
  std::signal(SIGCHLD, SIG_DFL);
}

/// Lets scenarios name the programs that come with topcut, wherever it is installed or built.
void add_own_folder_to_path() {
  std::error_code unknown;
  const auto folder = std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path();
  const char* path = std::getenv("PATH");
  if (!unknown)
    setenv("PATH", (std::string(path != nullptr ? path : "/usr/bin:/bin") + ':' + folder.string()).c_str(),
           1);
}

int fail(const std::string& message, int code = topcut::cli::exit_failed) {
  topcut::cli::say("topcut: " + message);
  return code;
}

/// Says what the exception at hand is, and gives the exit code for it.
int report_exception() {
  try {
    throw;
  } catch (const topcut::run_error& failure) {
    return fail(failure.what());
  } catch (const topcut::error& failure) {
    return fail(failure.what(), topcut::cli::exit_bad_input);
  } catch (const std::system_error& failure) {
    return fail(failure.code() != std::errc::resource_unavailable_try_again
                    ? failure.what()
                    : "A thread could not be started. Lower `--jobs`, or raise the limit on processes "
                      "(`ulimit -u`) or on memory (`ulimit -v`).");
  } catch (const std::exception& failure) {
    return fail(failure.what());
  }
}

/// An exception that ends another thread gets the same message and exit code as one in `main`.
[[noreturn]] void end_on_uncaught_exception() {
  try {
    if (std::current_exception())
      _exit(report_exception());
  } catch (...) { // NOLINT(bugprone-empty-catch): it is of no known type.
  }
  std::abort();
}

} // namespace

int main(int count, char** arguments) {
  occupy_closed_streams();
  set_signal_handling();
  std::set_terminate(end_on_uncaught_exception);
  try {
    std::ios::sync_with_stdio(false);
    add_own_folder_to_path();
    return topcut::cli::dispatch(count, arguments);
  } catch (const std::exception&) {
    return report_exception();
  }
}
