#include "actors/actor_thread.hpp"

#include <topcut/error.hpp>

#include <caf/all.hpp>
#include <fmt/core.h>

#include <memory>
#include <mutex>
#include <system_error>
#include <vector>

namespace topcut {
namespace {

template <class Body>
std::jthread start_thread(Body body) {
  try {
    return std::jthread(std::move(body));
  } catch (const std::system_error& failure) {
    throw run_error(fmt::format("A thread could not be started: {}. Lower `jobs`, or raise the limit on "
                                "processes (`ulimit -u`) or on memory (`ulimit -v`).",
                                failure.code().message()));
  }
}

} // namespace

actor_thread::actor_thread(caf::actor_system& system, std::function<void(caf::scoped_actor&)> body) {
  auto self = std::make_unique<caf::scoped_actor>(system);
  handle_ = caf::actor(*self);
  thread_ = start_thread([self = std::move(self), body = std::move(body)]() mutable {
    // Whoever monitors the actor hears of its end only after all that the body holds is gone.
    std::exchange(body, nullptr)(*self);
    self.reset();
  });
}

actor_thread::~actor_thread() {
  request_exit();
}

void actor_thread::request_exit() const {
  if (handle_)
    caf::anon_send_exit(handle_, caf::exit_reason::user_shutdown);
}

void require_system_threads() {
  // Two of the scheduler, a timer, a printer, the network's and the relay's, and two to spare, since the
  // kernel counts a thread for a moment after its end.
  constexpr std::size_t count = 8;
  std::mutex all_started;
  std::vector<std::jthread> threads;
  threads.reserve(count);
  const std::scoped_lock starting(all_started);
  while (threads.size() < count)
    threads.push_back(start_thread([&] { const std::scoped_lock wait(all_started); }));
}

} // namespace topcut
