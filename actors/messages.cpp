#include "actors/messages.hpp"

#include "actors/codec.hpp"
#include "stats/stream.hpp"

#include <topcut/version.hpp>

#include <fmt/core.h>

namespace topcut {

template <class T>
std::vector<char> wire::encode(const T& message) {
  codec::writer out;
  out.put(message);
  return std::move(out.bytes);
}

template <class T>
bool wire::decode(std::span<const char> bytes, T& message) {
  codec::reader in(bytes);
  in.get(message);
  return in.read_all();
}

// clang-format off
#define TOPCUT_FOR_EACH_MESSAGE(DO)                                                                  \
  DO(assignments) DO(reports) DO(problem) DO(outcome) DO(step) DO(progress) DO(notice) DO(result)    \
  DO(run_failure) DO(stop_runs) DO(round_order) DO(round_report) DO(new_arms) DO(arms_part)          \
  DO(finished_pulls) DO(proceed) DO(wake_up) DO(shut_down) DO(release_worker) DO(worker_dropped)     \
  DO(worker_left)
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define TOPCUT_INSTANTIATE(T)                                                                                \
  template std::vector<char> wire::encode(const T&);                                                         \
  template bool wire::decode(std::span<const char>, T&);
#define TOPCUT_REGISTER(T) config.add_message_type<T>("topcut::" #T);
#define TOPCUT_DESCRIBE(T) layout += #T + codec::layout_of<T>();
// NOLINTEND(bugprone-macro-parentheses)

TOPCUT_FOR_EACH_MESSAGE(TOPCUT_INSTANTIATE)

void add_message_types(caf::actor_system_config& config) {
  config.add_message_type<worker_joined>("topcut::worker_joined")
      .add_message_type<slot_offer>("topcut::slot_offer");
  TOPCUT_FOR_EACH_MESSAGE(TOPCUT_REGISTER)
}

std::string wire_version() {
  std::string layout;
  TOPCUT_FOR_EACH_MESSAGE(TOPCUT_DESCRIBE)
  std::uint64_t digest = 0;
  for (const unsigned char letter : layout)
    digest = scramble(digest + letter);
  return fmt::format("topcut {} (messages {:08x})", version(), digest >> 32U);
}

} // namespace topcut
