#include "arms/sampler.hpp"

#include "arms/arm_setups.hpp"
#include "arms/command.hpp"
#include "arms/function.hpp"
#include "arms/program.hpp"
#include "arms/recorded.hpp"
#include "arms/server.hpp"
#include "arms/simulated.hpp"

#include <topcut/error.hpp>

#include <condition_variable>

namespace topcut {

std::shared_ptr<arm_setups> make_arm_setups() {
  return std::make_shared<arm_setups>();
}

std::unique_ptr<sampler> make_sampler(const arms& candidates, const std::stop_token& stop,
                                      const slot_context& /*slot*/) {
  if (const auto* program = std::get_if<program_source>(&candidates.source))
    return (program->server ? make_server_sampler : make_command_sampler)(*program, candidates, stop);
  return std::visit(
      [&](const auto& values) -> std::unique_ptr<sampler> {
        if constexpr (requires { sampler_for(values); })
          return sampler_for(values);
        else
          throw error("pull", "These values come in through `ask` and `tell`, and cannot be pulled.");
      },
      candidates.source);
}

bool is_paid(const source& values) {
  return traits_of(values).paid;
}

void check_pullable(const arms& candidates) {
  if (const auto* program = std::get_if<program_source>(&candidates.source))
    check_installed(*program, candidates);
  if (const auto* values = std::get_if<function_source>(&candidates.source);
      values != nullptr && !values->function)
    throw error(
        "pull",
        "Nothing here can make the pulls. Give a `command`, a `server` or another `pull`, or from C++ "
        "the function that makes them.");
}

void sleep_unless_stopped(double seconds, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, std::chrono::duration<double>(seconds),
                                         [] { return false; });
}

std::optional<std::vector<double>> true_means(const source& values) {
  return std::visit(
      [](const auto& known) -> std::optional<std::vector<double>> {
        if constexpr (requires { known.means; })
          return known.means;
        else if constexpr (requires { recorded_means(known); })
          return recorded_means(known);
        else
          return std::nullopt;
      },
      values);
}

} // namespace topcut
