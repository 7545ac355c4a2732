#include "arms/command.hpp"

#include "arms/executable.hpp"
#include "arms/program_sampler.hpp"
#include "arms/record.hpp"
#include "arms/server_format.hpp"
#include "arms/value_reader.hpp"
#include "stats/numbers.hpp"
#include "text/reading.hpp"

#include <topcut/limits.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace topcut {
namespace {

/// Runs the program once for each pull.
class command_sampler final : public program_sampler {
public:
  command_sampler(const program_source& program, const arms& candidates, std::stop_token stop,
                  slot_context slot)
      : program_sampler(program, candidates, std::move(stop), std::move(slot)),
        line_(program.words, candidates), read_(make_value_reader(program)),
        warm_(program.timed() ? candidates.size() : 0) {
    if (program.json_input)
      requests_.emplace(candidates);
  }

  bool one_at_a_time() const override { return true; }

private:
  bool takes_batches() const override { return false; }

  std::optional<attempt_failure> attempt(std::span<const pull> pulls, pull_results results) override {
    const pull& which = pulls.front();
    std::string warm_up_words;
    for (;;) {
      if (auto failure = get_ready(pulls))
        return failure;
      const auto pauses = pauses_so_far();
      record given;
      if (program_.timed() && warm_[which.arm] < program_.warmup) {
        // A warm-up that fails is the last. It keeps the output that the measured run will throw away.
        const auto failure = run_once(which, child::output_use::keep_end, given);
        warm_[which.arm] = failure ? program_.warmup : warm_[which.arm] + 1;
        warm_up_words = failure ? failure->last_words : "";
        continue;
      }
      auto failure =
          run_once(which, program_.timed() ? child::output_use::discard : child::output_use::keep_all, given);
      if (program_.value == value_form::wall_time && pauses_so_far() != pauses)
        continue;
      if (failure && failure->last_words.empty() && program_.timed())
        failure->last_words = warm_up_words.empty()
                                  ? "Its standard error was empty, and a timing keeps no standard output.\n"
                                  : warm_up_words;
      results.set(0, given);
      return failure;
    }
  }

  std::optional<attempt_failure> run_once(const pull& which, child::output_use output, record& given) {
    const std::string_view input = requests_ ? std::string_view(requests_->write_one(which)) : "";
    child process(
        {launch_of(line_.fill(which, slot_.number)), program_.json_input, output, limits::output_bytes},
        stop_);
    const auto event = process.finish(input, program_.timeout_seconds);
    if (event != child::event::exit || !is_success(process.ending())) {
      given = record_of_failure(process.output());
      return explain_failure(event, process);
    }
    if (program_.timed()) {
      // The kernel counts in microseconds, and a time of 0 would have no logarithm.
      given.value = program_.value == value_form::wall_time ? process.ending().wall_seconds
                                                            : std::max(1e-6, process.ending().cpu_seconds);
      return std::nullopt;
    }
    output_reading reading = read_(process.output());
    given = std::move(reading.given);
    if (!lacks_value(given.value))
      return std::nullopt;
    return attempt_failure{"the program " + reading.complaint, process.last_words()};
  }

  bool is_success(const exit_report& ending) const {
    return std::ranges::contains(program_.ok_exit_codes, exit_code_in(ending).value_or(-1));
  }

  /// What a program spent before it failed is spent all the same.
  record record_of_failure(std::string_view output) const {
    try {
      record given = read_(output).given;
      given.value = not_a_number;
      return given;
    } catch (const bad_record&) {
      return {};
    }
  }

  attempt_failure explain_failure(child::event event, const child& process) const {
    attempt_failure failure = explain(event, process);
    const auto code = event == child::event::exit ? exit_code_in(process.ending()) : std::nullopt;
    if (code && program_.ok_exit_codes == program_source{}.ok_exit_codes)
      failure.advice = fmt::format("If status {} means success, list it in `ok_exit_codes`.\n", *code);
    return failure;
  }

  command_line line_;
  value_reader read_;
  std::optional<request_writer> requests_;
  std::vector<std::size_t> warm_; ///< The warm-ups that each arm has had. Only a timing has any.
};

} // namespace

std::unique_ptr<sampler> make_command_sampler(const program_source& program, const arms& candidates,
                                              const std::stop_token& stop, const slot_context& slot) {
  return std::make_unique<command_sampler>(program, candidates, stop, slot);
}

std::string output_of(const std::vector<std::string>& words, const std::string& folder,
                      std::size_t most_bytes) {
  if (const auto reason = why_not_runnable(words.at(0), folder))
    throw error(*reason);
  child process({{words, folder}, false, child::output_use::keep_all, most_bytes}, {});
  if (process.finish({}, std::nullopt) == child::event::too_much_output)
    throw error(
        fmt::format("`{}` printed more than the limit of {} MiB.", shell_line(words), most_bytes >> 20U));
  if (exit_code_in(process.ending()) != 0)
    throw error(std::string(trimmed(fmt::format("`{}` {}.\n{}", shell_line(words),
                                                describe_ending(process.ending()), process.last_words()))));
  return std::move(process.output());
}

} // namespace topcut
