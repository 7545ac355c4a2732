#include "arms/command.hpp"

#include "arms/command_line.hpp"
#include "arms/program.hpp"
#include "arms/value_reader.hpp"
#include "text/reading.hpp"

#include <topcut/error.hpp>
#include <topcut/limits.hpp>

#include <fmt/core.h>

namespace topcut {
namespace {

class command_sampler final : public program_sampler {
public:
  command_sampler(const program_source& program, const arms& candidates, std::stop_token stop)
      : program_sampler(program, candidates, std::move(stop)), line_(program.words, candidates),
        read_(make_value_reader(program)), warm_(candidates.size(), !program.timed()) {}

  bool one_at_a_time() const override { return true; }

private:
  std::optional<mishap> attempt(std::span<const pull> pulls, std::span<double> values) override {
    const pull& which = pulls.front();
    if (!warm_[which.arm]) {
      warm_[which.arm] = true;
      // A warm-up that fails is not reported, since the measured run will show the same failure.
      double unused = 0;
      for (std::size_t run = 0; run < program_.warmup && !run_once(which, unused); ++run) {
      }
    }
    return run_once(which, values.front());
  }

  std::optional<mishap> run_once(const pull& which, double& value) {
    child process({line_.fill(which), program_.folder, false, program_.timed() ? 0 : limits::output_bytes},
                  group_, stop_);
    const auto ending = process.finish(program_.timeout_seconds);
    if (ending != child::event::exit || process.failure())
      return explain(ending, process);
    if (program_.timed()) {
      // The kernel counts in microseconds, and a time of 0 would have no logarithm.
      value = program_.value == value_form::wall_time ? process.wall_seconds()
                                                      : std::max(1e-6, process.cpu_seconds());
      return std::nullopt;
    }
    auto found = read_(process.output());
    if (auto* complaint = std::get_if<std::string>(&found))
      return mishap{std::move(*complaint), process.errors()};
    value = std::get<double>(found);
    return std::nullopt;
  }

  command_line line_;
  value_reader read_;
  std::vector<bool> warm_;
};

} // namespace

std::unique_ptr<sampler> make_command_sampler(const program_source& program, const arms& candidates,
                                              const std::stop_token& stop) {
  return std::make_unique<command_sampler>(program, candidates, stop);
}

std::string output_of(const std::vector<std::string>& words, const std::string& folder,
                      std::size_t most_bytes) {
  if (words.empty() || !can_run(words[0], folder))
    throw error(
        fmt::format("The program of `{}` was not found. Install it, or give its path.", shell_line(words)));
  process_group group;
  child process({words, folder, false, most_bytes}, group, {});
  if (process.finish(std::nullopt) == child::event::flood)
    throw error(
        fmt::format("`{}` printed more than the limit of {} MB.", shell_line(words), most_bytes >> 20U));
  if (const auto failure = process.failure())
    throw error(fmt::format("`{}` {}. {}", shell_line(words), *failure, trimmed(process.errors())));
  return std::move(process.output());
}

} // namespace topcut
