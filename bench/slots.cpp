// topcut-bench-slots: how busy slots stay, what a cheap pull costs, and what drift does to a paired run.

#include <topcut/topcut.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>
#include <iostream>
#include <mutex>
#include <numbers>
#include <string>
#include <thread>

namespace {

double uniform_from(std::uint64_t bits) {
  bits = (bits ^ (bits >> 31U)) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 29U)) * 0xbf58476d1ce4e5b9U;
  return static_cast<double>((bits >> 11U) + 1) * 0x1p-53;
}

double normal_from(std::uint64_t bits) {
  return std::sqrt(-2 * std::log(uniform_from(bits))) * std::cos(2 * std::numbers::pi * uniform_from(~bits));
}

/// Runs pulls that sleep for a log-normal time, 20 for each slot and round. One slot is `slowness` times
/// slower.
void time_sleeping(std::size_t slots, double sigma, double slowness, const std::string& protocol) {
  std::mutex mutex;
  std::thread::id slow_slot;
  double work = 0;
  double longest = 0;
  const auto sleeper = [&](topcut::pull pull) {
    std::unique_lock lock(mutex);
    if (slow_slot == std::thread::id())
      slow_slot = std::this_thread::get_id();
    const double usual =
        (slots > 100 ? 0.5 : 0.05) * std::exp(sigma * normal_from(pull.seed) - sigma * sigma / 2);
    const double seconds = usual * (slow_slot == std::this_thread::get_id() ? slowness : 1);
    work += usual;
    longest = std::max(longest, seconds);
    lock.unlock();
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
    return uniform_from(pull.seed + 1);
  };
  const std::size_t rounds = protocol == "uniform" ? 1 : 2;
  const auto result = topcut::run(topcut::function_arms(10, sleeper), {.top = 1,
                                                                       .budget = 20 * slots * rounds,
                                                                       .rounds = rounds,
                                                                       .seed = 1,
                                                                       .protocol = {protocol},
                                                                       .jobs = slots});
  const double ideal =
      work / (static_cast<double>(slots - 1) + 1 / slowness) + static_cast<double>(rounds) * longest;
  fmt::print(
      "{:7} {:4} slots, sigma {:3}, slowest x{:2}: {:.1f}% busy, {:.2f} of work / speed + longest pull\n",
      protocol, slots, sigma, slowness, 100 * result.utilization, result.seconds / ideal);
}

/// Prints the least CPU time for a pull, of five runs.
void time_cheap(std::size_t arms, bool paired) {
  constexpr topcut::pull_count pulls = 10'000'000;
  const auto function = [](topcut::pull pull) { return uniform_from(pull.seed + pull.arm); };
  double least = HUGE_VAL;
  for (int repeat = 0; repeat < 5; ++repeat) {
    const std::clock_t start = std::clock();
    const auto result = topcut::run(topcut::function_arms(arms, function),
                                    {.top = 1, .budget = pulls, .seed = 1, .paired = paired});
    least = std::min(least, static_cast<double>(std::clock() - start) / static_cast<double>(result.pulls));
  }
  fmt::print("{:6} arms, {}: {:.1f} ns a pull\n", arms, paired ? "paired" : "unpaired",
             1e9 * least / CLOCKS_PER_SEC);
}

/// Counts false certificates on two arms that differ by a thousandth of their noise.
void count_false_claims(bool walks) {
  const topcut::runtime shared;
  int false_claims = 0;
  for (std::uint64_t seed = 1; seed <= 1000; ++seed) {
    const auto cost = [walks, level = 0.5, call = seed << 32U](topcut::pull pull) mutable {
      level = walks ? level + 0.01 * normal_from(++call) : 0.99 * level;
      return 1 + 1e-5 * static_cast<double>(pull.arm) + 0.01 * normal_from(++call) + level;
    };
    const auto result = shared.run(topcut::function_arms(2, cost), {.top = 1,
                                                                    .goal = topcut::goal::minimize,
                                                                    .confidence = 0.95,
                                                                    .budget = 1000,
                                                                    .seed = seed,
                                                                    .rewards = topcut::rewards::normal(),
                                                                    .paired = true});
    false_claims +=
        result.guarantee && result.answer.at(0) == 1 && result.guarantee->tolerance < 1e-5 ? 1 : 0;
  }
  fmt::print("{}: {} false claims in 1,000 runs\n", walks ? "random walk" : "warm-up", false_claims);
}

} // namespace

int main(int count, char** arguments) try {
  const std::string part = count == 2 ? arguments[1] : "";
  if (part == "busy") {
    for (const char* protocol : {"uniform", "focus"}) {
      for (const std::size_t slots : {3, 63, 100, 1024})
        time_sleeping(slots, 0, 1, protocol);
      time_sleeping(64, 1.5, 1, protocol);
      time_sleeping(17, 0, 20, protocol);
    }
  } else if (part == "cheap") {
    for (const bool paired : {false, true})
      for (const std::size_t arms : {10, 1000, 100'000})
        time_cheap(arms, paired);
  } else if (part == "drift") {
    count_false_claims(false);
    count_false_claims(true);
  } else {
    std::cerr << "usage: topcut-bench-slots busy | cheap | drift\n";
    return 2;
  }
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
