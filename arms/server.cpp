#include "arms/program_sampler.hpp"
#include "arms/server_format.hpp"
#include "text/reading.hpp"

#include <topcut/limits.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace topcut {
namespace {

/// Keeps the program running, and asks it for many pulls at a time.
class server_sampler final : public program_sampler {
public:
  server_sampler(const program_source& program, const arms& candidates, std::stop_token stop,
                 slot_context slot)
      : program_sampler(program, candidates, std::move(stop), std::move(slot)), requests_(candidates) {}
  server_sampler(const server_sampler&) = delete;
  server_sampler& operator=(const server_sampler&) = delete;

  /// The server gets a moment to see the end of its input and put its files in order.
  ~server_sampler() override {
    try {
      if (server_)
        server_->finish({}, 2.0);
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): it is killed in any case.
    }
  }

  bool one_at_a_time() const override { return !program_.prepare.empty(); }

private:
  std::optional<attempt_failure> attempt(std::span<const pull> pulls, pull_results results) override {
    if (auto failure = get_ready(pulls))
      return failure;
    if (server_)
      server_->catch_up();
    else
      server_.emplace(child::config{launch_of(with_slot(program_.words, slot_.number)), true,
                                    child::output_use::keep_all, limits::output_bytes},
                      stop_);
    auto failure = exchange(pulls, results);
    if (failure && !failure->answered)
      server_.reset();
    return failure;
  }

  std::optional<attempt_failure> exchange(std::span<const pull> pulls, pull_results results) {
    // A stray line would be taken for the next reply, and give these pulls the values of others.
    if (const std::string stray = std::exchange(server_->output(), ""); !stray.empty())
      return misplaced_output(
          fmt::format("wrote {} unasked, but a reply is one line", quoted_excerpt(trimmed(stray))));
    // A request of several pulls is sized to be short. If it takes too long, each pull is tried on its own.
    auto timeout = program_.timeout_seconds;
    if (timeout && pulls.front().seed != pulls.back().seed)
      *timeout += 0.2;
    const auto event = server_->ask(requests_.write(pulls), timeout);
    if (event != child::event::line)
      return explain(event, *server_);
    const std::string reply = std::exchange(server_->output(), "");
    if (!read_reply(reply, results))
      return misplaced_output(
          fmt::format("replied {0}, but a reply is one line with a JSON array of {1} number{2} or record{2}",
                      quoted_excerpt(trimmed(reply)), pulls.size(), pulls.size() == 1 ? "" : "s"));
    if (std::ranges::none_of(results, lacks_value))
      return std::nullopt;
    return attempt_failure{.cause = fmt::format("the program replied null, or no finite number, in {}",
                                                quoted_excerpt(trimmed(reply))),
                           .last_words = server_->last_words(),
                           .answered = true};
  }

  attempt_failure misplaced_output(const std::string& what) const {
    return {fmt::format("the program {}. Other output belongs on standard error", what),
            server_->last_words()};
  }

  request_writer requests_;
  std::optional<child> server_;
};

} // namespace

std::unique_ptr<sampler> make_server_sampler(const program_source& program, const arms& candidates,
                                             const std::stop_token& stop, const slot_context& slot) {
  return std::make_unique<server_sampler>(program, candidates, stop, slot);
}

} // namespace topcut
