#include "arms/server.hpp"

#include "arms/program.hpp"
#include "arms/server_format.hpp"
#include "text/reading.hpp"

#include <topcut/limits.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace topcut {
namespace {

class server_sampler final : public program_sampler {
public:
  server_sampler(const program_source& program, const arms& candidates, std::stop_token stop)
      : program_sampler(program, candidates, std::move(stop)), requests_(candidates) {}
  server_sampler(const server_sampler&) = delete;
  server_sampler& operator=(const server_sampler&) = delete;

  /// The server gets a moment to see the end of its input and put its files in order.
  ~server_sampler() override {
    try {
      if (server_)
        server_->finish(2.0);
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): it is killed in any case.
    }
  }

private:
  std::optional<mishap> attempt(std::span<const pull> pulls, std::span<double> values) override {
    if (server_)
      server_->catch_up();
    else
      server_.emplace(child::terms{program_.words, program_.folder, true, limits::output_bytes}, group_,
                      stop_);
    auto failure = exchange(pulls, values);
    if (failure && !failure->answered)
      server_.reset();
    return failure;
  }

  std::optional<mishap> exchange(std::span<const pull> pulls, std::span<double> values) {
    // A stray line would be taken for the next reply, and give these pulls the values of others.
    if (!server_->output().empty())
      return mishap{
          fmt::format("wrote {} unasked, but a reply is one line. Other output belongs on standard error",
                      quoted_excerpt(trimmed(server_->output()))),
          server_->errors()};
    // A request of several pulls is sized to be short. If it takes too long, each pull is tried on its own.
    auto timeout = program_.timeout_seconds;
    if (timeout && pulls.front().seed != pulls.back().seed)
      *timeout += 0.2;
    const auto ending = server_->ask(requests_.write(pulls), timeout);
    if (ending != child::event::line)
      return explain(ending, *server_);
    const std::string reply = std::exchange(server_->output(), "");
    if (!read_reply(reply, values))
      return mishap{fmt::format("replied {}, but a reply is one line with a JSON array of {} number{}. Other "
                                "output belongs on standard error",
                                quoted_excerpt(trimmed(reply)), pulls.size(), pulls.size() == 1 ? "" : "s"),
                    server_->errors()};
    if (std::ranges::any_of(values, [](double value) { return std::isnan(value); }))
      return mishap{"replied null, or no finite number", server_->errors(), true};
    return std::nullopt;
  }

  request_writer requests_;
  std::optional<child> server_;
};

} // namespace

std::unique_ptr<sampler> make_server_sampler(const program_source& program, const arms& candidates,
                                             const std::stop_token& stop) {
  return std::make_unique<server_sampler>(program, candidates, stop);
}

} // namespace topcut
