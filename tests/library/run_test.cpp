#include "tests/library/coins.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

#include <topcut/topcut.hpp>

#include <malloc.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <thread>

using namespace topcut;
using namespace topcut::testing;

namespace {

template <class Thrown>
arms coins_whose_seventh_throws(const Thrown& thrown) {
  return function_arms(10,
                       [thrown](pull which) { return which.arm == 7 ? throw Thrown(thrown) : toss(which); });
}

/// Coins that hold every pull back until the gate opens.
struct gated_coins {
  std::atomic<int> waiting = 0;
  std::atomic<bool> open = false;
  arms coins = function_arms(10, [this](pull which) {
    ++waiting;
    eventually([&] { return open.load(); });
    return toss(which);
  });
};

std::ptrdiff_t own_entries(const char* folder) {
  return std::distance(std::filesystem::directory_iterator(std::string("/proc/self/") + folder), {});
}

std::vector<void (*)(int)> signal_handlers() {
  std::vector<void (*)(int)> handlers;
  for (int number = 1; number <= SIGSYS; ++number) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    handlers.push_back(action.sa_handler);
  }
  return handlers;
}

} // namespace

TEST_CASE("library: a function's exception reaches the caller with its text and its arm") {
  arms coins = coins_whose_seventh_throws(std::domain_error("the mesh is torn"));
  coins.roster = named({"a", "b", "c", "d", "e", "f", "g", "hull", "i", "j"});
  CHECK_THROWS_AS(run(coins, two_of_ten()), run_error);
  CHECK_THROWS_WITH(run(coins, two_of_ten()), mentions("the mesh is torn") && mentions("arm hull"));
  CHECK_THROWS_WITH(runtime().start(coins, two_of_ten()).get(), mentions("the mesh is torn"));
}

TEST_CASE("library: a throw that is no std::exception names its arm too") {
  CHECK_THROWS_WITH(run(coins_whose_seventh_throws(42), two_of_ten()),
                    mentions("no std::exception") && mentions("arm 7"));
}

TEST_CASE("library: a callback's exception reaches the caller as it is, and the runtime goes on") {
  const runtime shared;
  options asked = two_of_ten();
  asked.on_round = [](const progress& /*now*/) { throw std::domain_error("enough"); };
  CHECK_THROWS_AS(shared.run(ten_coins(), asked), std::domain_error);
  asked.on_round = [](const progress& /*now*/) { throw 42; };
  CHECK_THROWS_AS(shared.start(ten_coins(), asked).get(), int);
  CHECK(shared.run(ten_coins(), two_of_ten()).answer == best_two_coins);
}

TEST_CASE("library: bad input is refused before any pull, and a bad value stops the run") {
  CHECK_THROWS_WITH(run(coins_whose_seventh_throws(42), {.top = 11, .budget = 100}),
                    mentions("only 10 arms"));
  CHECK_THROWS_WITH(run({.roster = numbered(10)}, two_of_ten()), mentions("function"));
  const auto lazy = batched_arms(10, [](std::span<const pull> /*pulls*/, std::span<double> /*values*/) {});
  CHECK_THROWS_AS(run(lazy, two_of_ten()), run_error);
}

TEST_CASE("library: callbacks come on the caller's thread, once for each round") {
  std::vector<std::thread::id> threads;
  options asked = two_of_ten();
  asked.on_round = [&](const progress& /*now*/) { threads.push_back(std::this_thread::get_id()); };
  const result found = run(ten_coins(), asked);
  CHECK(threads == std::vector(found.rounds, std::this_thread::get_id()));
}

TEST_CASE("library: the function is called from one thread unless `jobs` says otherwise") {
  std::atomic<std::thread::id> caller;
  std::atomic<int> changes = 0;
  const auto watched = function_arms(10, [&](pull which) {
    changes += caller.exchange(std::this_thread::get_id()) != std::this_thread::get_id() ? 1 : 0;
    return toss(which);
  });
  const result alone = run(watched, two_of_ten());
  CHECK(changes == 1);

  gated_coins gate;
  options asked = two_of_ten();
  asked.jobs = 3;
  const background_run parallel = runtime().start(gate.coins, asked);
  CHECK(eventually([&] { return gate.waiting == 3; }));
  gate.open = true;
  CHECK(means_in(parallel.get()) == means_in(alone));
}

TEST_CASE("library: a stop token ends a run with its standing") {
  std::stop_source source;
  options asked = two_of_ten();
  asked.stop = source.get_token();
  asked.on_round = [&](const progress& /*now*/) { source.request_stop(); };
  const result stopped = run(ten_coins(), asked);
  CHECK(stopped.status == status::interrupted);
  CHECK(stopped.rounds == 1);
  CHECK(stopped.answer.size() == 2);

  const result never_begun = run(coins_whose_seventh_throws(42), asked);
  CHECK(never_begun.status == status::interrupted);
  CHECK(never_begun.pulls == 0);
  CHECK(never_begun.answer.empty());
}

TEST_CASE("library: a background run can be stopped, and stops when it is destroyed") {
  gated_coins gate;
  const options endless{.top = 2, .budget = 1'000'000'000'000'000, .seed = 1};
  background_run behind = runtime().start(gate.coins, endless);
  REQUIRE(eventually([&] { return gate.waiting > 0; }));
  CHECK_FALSE(behind.finished());
  behind.stop();
  gate.open = true;
  CHECK(behind.get().status == status::interrupted);
  CHECK(behind.finished());

  runtime().start(gate.coins, endless);
}

TEST_CASE("library: two runs at once give what each gives alone") {
  const runtime one;
  const runtime other = GENERATE(true, false) ? one : runtime();
  gated_coins gate;
  const background_run first = one.start(gate.coins, two_of_ten(1));
  const background_run second = other.start(gate.coins, two_of_ten(2));
  CHECK(eventually([&] { return gate.waiting == 2; }));
  gate.open = true;
  CHECK(means_in(first.get()) == means_in(run(ten_coins(), two_of_ten(1))));
  CHECK(means_in(second.get()) == means_in(run(ten_coins(), two_of_ten(2))));
}

TEST_CASE("library: a runtime may end on another thread, or with the program") {
  const auto winner = [](const runtime& shared) {
    const arms far_apart = function_arms(2, [](pull which) { return toss({9 * which.arm, which.seed}); });
    return shared.run(far_apart, {.top = 1, .budget = 100, .seed = 1}).answer.front();
  };
  auto passed_on = std::make_unique<runtime>();
  CHECK(winner(*passed_on) == 1);
  std::jthread([&] { passed_on.reset(); }).join();
  static const runtime lasting;
  CHECK(winner(lasting) == 1);
}

TEST_CASE("library: 1,000 runs in a row are right, and leak no memory, thread or descriptor") {
  const runtime shared;
  const bool reuses = GENERATE(true, false);
  const arms far_apart = function_arms(2, [](pull which) { return toss({9 * which.arm, which.seed}); });
  const auto right_answers = [&](std::uint64_t runs) {
    std::uint64_t right = 0;
    for (options asked{.top = 1, .budget = 100, .rounds = 2, .agents = 2, .seed = 0}; asked.seed < runs;
         ++*asked.seed)
      right += (reuses ? shared.run(far_apart, asked) : run(far_apart, asked)).answer.front();
    return right;
  };
  const auto threads = own_entries("task");
  const auto descriptors = own_entries("fd");
  right_answers(20);
  const std::size_t bytes = mallinfo2().uordblks;

  CHECK(right_answers(1000) == 1000);
  CHECK(eventually([&] { return own_entries("task") <= threads; }));
  CHECK(own_entries("fd") == descriptors);
  // The allowance is for the allocator's caches.
  CHECK(mallinfo2().uordblks < bytes + 100'000);
}

TEST_CASE("library: a run installs no signal handler, even with a run file and a listening socket") {
  const scratch folder;
  const auto before = signal_handlers();
  generate_key(folder.path("key"));
  options asked = two_of_ten();
  asked.store = folder.path("run.db");
  asked.listen = {.address = "127.0.0.1:0", .key_file = folder.path("key"), .workers = 0};
  asked.on_round = [&](const progress& /*now*/) { CHECK(signal_handlers() == before); };
  CHECK(run(ten_coins(), asked).answer == best_two_coins);
  CHECK(signal_handlers() == before);
}
