#include "cli/console.hpp"

#include "cli/output.hpp"

#include <topcut/report.hpp>
#include <topcut/suspend.hpp>

#include <chrono>
#include <csignal>
#include <iostream>
#include <set>
#include <thread>

#include <sys/ioctl.h>
#include <unistd.h>

namespace topcut::cli {
namespace {

sigset_t awaited_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGTSTP})
    sigaddset(&signals, signal);
  // A blocked signal would arrive even though `nohup` has had it ignored.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) {
    std::signal(SIGHUP, SIG_DFL);
    sigaddset(&signals, SIGHUP);
  }
  return signals;
}

void handle_signals(sigset_t awaited, std::stop_source& source) {
  const auto await_request_to_end = [&] {
    for (int signal = 0; sigwait(&awaited, &signal) == 0 && signal == SIGTSTP;)
      suspend_with_programs();
  };
  await_request_to_end();
  source.request_stop();
  // Tools such as `timeout` send one request twice, to the process and to its group.
  const auto first = std::chrono::steady_clock::now();
  while (std::chrono::steady_clock::now() - first < std::chrono::milliseconds(300))
    await_request_to_end();
  _exit(exit_interrupted);
}

} // namespace

void say(const std::string& text) {
  show_progress("");
  std::cerr << for_terminal(text) + '\n';
}

void say_once(const std::string& text) {
  static std::set<std::string> said;
  if (said.insert(text).second)
    say(text);
}

void show_progress(const std::string& text) {
  static bool showing = false;
  winsize window{};
  if ((text.empty() && !showing) || ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0)
    return;
  showing = !text.empty();
  // A line that wraps could not be replaced.
  std::cerr << "\r\x1b[K" + text.substr(0, window.ws_col > 0 ? window.ws_col - 1 : text.size());
}

std::stop_token interruption() {
  static const std::stop_token token = [] {
    const sigset_t awaited = awaited_signals();
    sigset_t blocked = awaited;
    sigaddset(&blocked, SIGCONT); // It stays pending, which tells the slots that there was a pause.
    pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
    const std::stop_source source;
    std::thread([awaited, own = source]() mutable { handle_signals(awaited, own); }).detach();
    return source.get_token();
  }();
  return token;
}

} // namespace topcut::cli
