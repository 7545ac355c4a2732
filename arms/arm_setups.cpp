#include "arms/arm_setups.hpp"

#include "arms/sampler.hpp"

namespace topcut {

std::shared_ptr<arm_setups> make_arm_setups() {
  return std::make_shared<arm_setups>();
}

void arm_setups::run_once(std::size_t arm, const std::stop_token& stop, const std::function<bool()>& set_up) {
  std::unique_lock lock(mutex_);
  if (!finished_.wait(lock, stop, [&] { return !running_.contains(arm); }))
    throw pull_cancelled();
  if (done_.contains(arm))
    return;
  running_.insert(arm);
  lock.unlock();
  try {
    finish(arm, set_up());
  } catch (...) {
    finish(arm, false);
    throw;
  }
}

void arm_setups::finish(std::size_t arm, bool succeeded) {
  const std::scoped_lock lock(mutex_);
  running_.erase(arm);
  if (succeeded)
    done_.insert(arm);
  finished_.notify_all();
}

} // namespace topcut
