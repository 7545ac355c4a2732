#include "api/execute_run.hpp"
#include "api/located.hpp"

#include <topcut/run.hpp>

#include <filesystem>
#include <future>
#include <thread>

namespace topcut {

// Copying here, and not in the caller, takes a sixth off the time to compile a small program.
result run(const arms& candidates, const options& options) {
  return run_at(nullptr, candidates, options);
}

result run(arms&& candidates, const options& options) {
  return run_at(nullptr, std::move(candidates), options);
}

result run(scenario loaded) {
  result outcome = located(loaded, [&] { return run(std::move(loaded.arms), loaded.options); });
  if (!loaded.files.empty())
    outcome.source_file = std::filesystem::path(loaded.files.front()).filename();
  return outcome;
}

runtime::runtime() : hosting_(make_hosting()) {}

result runtime::run(arms candidates, const options& options) const {
  return run_at(hosting_.get(), std::move(candidates), options);
}

struct background_run::state {
  std::shared_future<result> outcome;
  std::jthread thread;
};

background_run runtime::start(arms candidates, options options) const {
  std::packaged_task<result(const std::stop_token&)> job(
      [place = hosting_, candidates = std::move(candidates),
       options = std::move(options)](const std::stop_token& own_stop) mutable {
        return run_at(place.get(), std::move(candidates), options, own_stop);
      });
  auto started = std::make_unique<background_run::state>();
  started->outcome = job.get_future().share();
  started->thread = std::jthread(std::move(job));
  return background_run(std::move(started));
}

background_run::background_run(std::unique_ptr<state> started) : state_(std::move(started)) {}
background_run::background_run(background_run&&) noexcept = default;
background_run& background_run::operator=(background_run&&) noexcept = default;
background_run::~background_run() = default;

bool background_run::finished() const {
  return state_->outcome.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

void background_run::stop() {
  state_->thread.request_stop();
}

const result& background_run::get() const {
  return state_->outcome.get();
}

} // namespace topcut
