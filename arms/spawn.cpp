// posix_spawn cannot restore a limit, or have the new process note its id before its program runs.

#include "arms/spawn.hpp"

#include "arms/executable.hpp"

#include <topcut/error.hpp>

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <string_view>
#include <system_error>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>

namespace topcut {
namespace {

/// Programs that use select() break above the usual limit.
const rlimit& inherited_file_limit() {
  static const rlimit inherited = [] {
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    const rlimit raised{limit.rlim_max, limit.rlim_max};
    setrlimit(RLIMIT_NOFILE, &raised);
    return limit;
  }();
  return inherited;
}

/// All that the new process needs. It shares this process's memory until its program starts, so it may make
/// system calls but must not allocate.
struct exec_plan {
  const char* file = nullptr;
  const char* folder = nullptr;
  std::vector<char*> arguments{};
  std::vector<char*> environment{};
  std::vector<int> streams{};
  id_entry entry{};
  rlimit file_limit{};
  volatile int failure = 0; ///< The new process's errno.
};

bool write_own_id(id_entry entry) {
  std::array<char, id_entry::bytes> text{};
  text.fill(' ');
  std::to_chars(text.data(), text.data() + text.size(), getpid());
  return entry.file < 0 ||
         pwrite(entry.file, text.data(), text.size(), static_cast<off_t>(entry.index * text.size())) > 0;
}

bool connect_streams(std::span<int> streams) {
  const auto count = static_cast<int>(streams.size());
  // Each first moves above the numbers that are about to be overwritten.
  for (int& stream : streams)
    stream = fcntl(stream < 0 ? open("/dev/null", O_RDWR) : stream, F_DUPFD, count);
  for (int number = 0; const int stream : streams)
    if (stream < 0 || dup2(stream, number++) < 0)
      return false;
  closefrom(count);
  return true;
}

void restore_default_signals() {
  for (int number = 1; number < NSIG; ++number)
    std::signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

[[noreturn, gnu::noinline]] void become_program(exec_plan& plan) {
  if (setsid() >= 0 && write_own_id(plan.entry) && connect_streams(plan.streams) &&
      (*plan.folder == '\0' || chdir(plan.folder) == 0)) {
    setrlimit(RLIMIT_NOFILE, &plan.file_limit);
    restore_default_signals();
    execve(plan.file, plan.arguments.data(), plan.environment.data());
  }
  plan.failure = errno;
  _exit(127);
}

[[gnu::noinline]] pid_t start_process(exec_plan& plan) {
  // None of this process's handlers may run in the new one.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t process = vfork(); // NOLINT(bugprone-unsafe-functions): see the top of this file.
  if (process == 0)
    become_program(plan);
  if (process < 0)
    plan.failure = errno;
  else if (plan.failure != 0)
    waitpid(process, nullptr, 0);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return process;
}

/// This process's environment, with `setting` in place of any other value of its variable.
std::vector<char*> environment_with(std::string& setting) {
  const std::string_view name = std::string_view(setting).substr(0, setting.find('=') + 1);
  std::vector<char*> variables;
  for (char** each = environ; *each != nullptr; ++each)
    if (name.empty() || !std::string_view(*each).starts_with(name))
      variables.push_back(*each);
  if (!name.empty())
    variables.push_back(setting.data());
  variables.push_back(nullptr);
  return variables;
}

std::string why_start_failed(const launch& program, int code) {
  if (auto known = why_not_runnable(program.words[0], program.folder))
    return *known;
  return fmt::format("`{}` cannot be started: {}.{}", program.words[0], std::generic_category().message(code),
                     code == ENOEXEC  ? " A script needs a first line such as #!/bin/sh."
                     : code == ENOENT ? " The file is there, so its folder or its loader is missing."
                     : code == EAGAIN ? " Lower `--jobs`, or raise the limit on processes."
                                      : "");
}

} // namespace

pid_t spawn(const launch& program, std::span<const int> streams, id_entry entry) {
  const auto file = find_executable(program.words[0], program.folder);
  if (!file)
    throw run_error(why_start_failed(program, ENOENT));
  std::string slot_setting = program.slot ? fmt::format("TOPCUT_SLOT={}", *program.slot) : "";
  exec_plan plan{.file = file->c_str(),
                 .folder = program.folder.c_str(),
                 .environment = environment_with(slot_setting),
                 .streams = {streams.begin(), streams.end()},
                 .entry = entry,
                 .file_limit = inherited_file_limit()};
  plan.arguments.reserve(program.words.size() + 1);
  for (const std::string& word : program.words)
    plan.arguments.push_back(const_cast<char*>(word.c_str()));
  plan.arguments.push_back(nullptr);
  const pid_t process = start_process(plan);
  if (plan.failure != 0)
    throw run_error(why_start_failed(program, plan.failure));
  return process;
}

owned_descriptor opened(int result) {
  if (result < 0)
    throw run_error(fmt::format("No program can be started: {}. Lower `--jobs`, or raise `ulimit -n`.",
                                std::generic_category().message(errno)));
  return owned_descriptor(result);
}

pipe_ends open_pipe() {
  std::array ends{-1, -1};
  const bool made = pipe2(ends.data(), O_CLOEXEC) == 0;
  return {opened(made ? ends[0] : -1), owned_descriptor(ends[1])};
}

std::size_t raise_open_file_limit() {
  return inherited_file_limit().rlim_max;
}

} // namespace topcut
