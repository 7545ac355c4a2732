// What slots do with failures, records and the machine's limits, through the library.

#include "actors/usable_cores.hpp"
#include "engine/agent_work.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

#include <topcut/error.hpp>
#include <topcut/run.hpp>

#include <filesystem>
#include <fstream>
#include <set>

namespace topcut {
namespace {

/// Ten pulls of each of three arms, by a function that takes 0 for a failure and gives 1 when `works`.
struct failing_slot {
  explicit failing_slot(const std::function<bool(pull, int)>& works, pull_count pulls = 10) {
    arms candidates = function_arms(3, [&](pull which) { return works(which, ++calls) ? 1 : not_a_number; });
    std::get<function_source>(candidates.source).on_failure = 0;
    const auto source = make_sampler(candidates, {});
    puller slot(*source, candidates.roster,
                {.on_finished = [&](const pull_log& log) { stored.append(log); }});
    reply = do_assignment({.rules = {.paired = true, .on_failure = 0, .record = true, .arms = 3},
                           .jobs = {.batches = {{0, pulls, 0}, {1, pulls, 0}, {2, pulls, 0}}},
                           .interleave = true},
                          slot, {});
  }

  auto stored_failures() const {
    return std::ranges::count_if(stored.values, [](double value) { return std::isnan(value); });
  }

  int calls = 0;
  pull_log stored;
  report reply;
};

struct own_exception : std::logic_error {
  using std::logic_error::logic_error;
};

} // namespace

TEST_CASE("slots: an arm that always fails is scored, also if no other has been pulled") {
  const auto broken =
      GENERATE(std::set<std::size_t>{0}, std::set<std::size_t>{2}, std::set<std::size_t>{0, 1});
  const failing_slot slot([&](pull which, int /*call*/) { return !broken.contains(which.arm); });
  REQUIRE_FALSE(slot.reply.failure);
  CHECK(slot.stored.values.size() == 30);
  CHECK(slot.reply.results.failed.size() == 10 * broken.size());
  for (std::size_t arm = 0; arm < 3; ++arm)
    CHECK(slot.reply.results.tallies[arm].mean == (broken.contains(arm) ? 0 : 1));
}

TEST_CASE("slots: an outage is the node's failure, and none of it is stored") {
  const int good_calls = GENERATE(0, 7, 29);
  const failing_slot slot([&](pull /*which*/, int call) { return call <= good_calls; });
  CHECK(slot.reply.node_failed);
  CHECK_THAT(slot.reply.failure.value(), mentions("outage"));
  CHECK(std::ssize(slot.stored.values) == good_calls);
  CHECK(slot.stored_failures() == 0);
}

TEST_CASE("slots: the pulls of an outage that ends during the checks are made again") {
  // Only the first call works, until the fifth check has failed.
  int failures = 0;
  const failing_slot slot([&](pull /*which*/, int call) { return call == 1 || ++failures > 7; }, 1);
  REQUIRE_FALSE(slot.reply.failure);
  CHECK(slot.stored.values == std::vector<double>{1, 1, 1});
}

TEST_CASE("slots: a function's own exception is nested in the run's error") {
  const arms throwing = function_arms(3, [](pull /*which*/) -> double { throw own_exception("torn"); });
  try {
    run(throwing, {.top = 1, .budget = 100, .jobs = 3});
    FAIL("The run gave a result.");
  } catch (const run_error& failure) {
    CHECK_THAT(failure.what(), mentions("failed: torn"));
    CHECK_THROWS_AS(std::rethrow_if_nested(failure), own_exception);
  }
}

TEST_CASE("slots: progress is seen within an assignment that takes hours") {
  std::stop_source stop;
  options endless{.top = 1, .budget = 1'000'000'000'000'000, .stop = stop.get_token()};
  endless.on_tick = [&](const progress& now) {
    if (now.pulls > 0)
      stop.request_stop();
  };
  CHECK(run(function_arms(3, [](pull which) { return which.seed % 2; }), endless).status ==
        status::interrupted);
}

TEST_CASE("slots: costs and numeric extras are summed for new and known pulls, and text is stored") {
  const arms candidates = function_arms(
      1, [](pull which) { return record{1, real(which.item)}.with("tokens", 10).with("answer", "Paris"); });
  const auto source = make_sampler(candidates, {});
  pull_log stored;
  puller slot(*source, nullptr, {.on_finished = [&](const pull_log& log) { stored.append(log); }});
  assignment work{.rules = {.record = true, .time_pulls = true}, .jobs = {.batches = {{0, 3, 0}}}};
  pull_log paid;
  paid.add(0, 1, record{1, 7}.with("tokens", 40).with("answer", "Rome"));
  work.known = pull_index(paid).within(work.jobs);
  CHECK(work.known.extras == std::vector<std::string>{R"({"tokens":40})"});

  const auto details = do_assignment(work, slot, {}).results.details;
  REQUIRE(details.size() == 1);
  CHECK(details[0].cost.mean == Approx(3));
  CHECK(details[0].seconds.count == 2);
  CHECK(details[0].extras.size() == 1);
  CHECK(details[0].extras.at("tokens").mean == Approx(20));
  CHECK(stored.costs == std::vector<double>{0, 2});
  CHECK_THAT(stored.extras.at(1), mentions("Paris"));
}

TEST_CASE("slots: the CPU quota is the smallest of a cgroup and its parents") {
  const testing::scratch folder;
  const auto quota_with = [&](const std::string& membership,
                              const std::map<std::string, std::string>& files) {
    for (const auto& [name, text] : files) {
      const std::filesystem::path file = folder.path("root/" + name);
      std::filesystem::create_directories(file.parent_path());
      std::ofstream(file) << text << '\n';
    }
    return cpu_quota(folder.write("cgroup", membership), folder.path("root"));
  };
  CHECK_FALSE(quota_with("0::/a/b\n", {{"a/b/cpu.max", "max 100000"}}));
  CHECK(quota_with("0::/a/b\n", {{"a/cpu.max", "250000 100000"}}) == 2.5);
  CHECK(quota_with("0::/\n", {{"cpu.max", "50000 100000"}}) == 0.5);
  const std::string version_1 = "5:cpuset:/\n4:cpu,cpuacct:/docker/1\n";
  CHECK_FALSE(quota_with(version_1,
                         {{"cpu,cpuacct/cpu.cfs_quota_us", "-1"}, {"cpu,cpuacct/cpu.cfs_period_us", "100"}}));
  CHECK(quota_with(version_1, {{"cpu,cpuacct/cpu.cfs_quota_us", "300"}}) == 3);
}

} // namespace topcut
