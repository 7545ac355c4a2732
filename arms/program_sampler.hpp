#pragma once

#include "arms/child.hpp"
#include "arms/command_line.hpp"
#include "arms/retrying.hpp"

namespace topcut {

/// What the samplers of commands and of servers share: `setup`, `prepare` and the wording of failures.
class program_sampler : public retrying_sampler {
protected:
  program_sampler(const program_source& program, const arms& candidates, std::stop_token stop,
                  slot_context slot);

  /// Runs the arms' `setup` where it is due, and each pull's `prepare`.
  std::optional<attempt_failure> get_ready(std::span<const pull> pulls);

  launch launch_of(std::vector<std::string> words) const;

  /// Why a wait that should have given a value did not.
  attempt_failure explain(child::event event, const child& process) const;

  const program_source& program_;
  slot_context slot_;

private:
  std::string how_to_repeat(std::span<const pull> pulls) const final;
  std::optional<attempt_failure> run_step(const char* key, const command_line& line, const pull& which);

  command_line setup_;
  command_line prepare_;
};

std::unique_ptr<sampler> make_command_sampler(const program_source& program, const arms& candidates,
                                              const std::stop_token& stop, const slot_context& slot);

std::unique_ptr<sampler> make_server_sampler(const program_source& program, const arms& candidates,
                                             const std::stop_token& stop, const slot_context& slot);

} // namespace topcut
