#include "engine/split_plan.hpp"
#include "stats/numbers.hpp"
#include "stats/stream.hpp"
#include "tests/support/catch.hpp"

namespace topcut::testing {
namespace {

plan ragged_plan(stream random) {
  plan jobs{.keep_values = true};
  for (arm_index arm = 0; arm < 9; ++arm)
    jobs.pull(arm, 1 + random.below(30), random.below(5));
  return jobs;
}

/// What the jobs give if a pull's value names its arm and its number.
outcome labelled_outcome(const plan& jobs) {
  outcome results{.pulls = jobs.cost()};
  for (const batch& job : jobs.batches) {
    for (pull_count number = job.first; number < job.first + job.count; ++number)
      results.values.push_back(real(pull_count{1000} * job.arm + number));
    results.tallies.push_back(tally::of(std::span(results.values).last(job.count)));
  }
  return results;
}

} // namespace

TEST_CASE("splitting a plan and gathering its reports gives what one agent would") {
  const auto agents = GENERATE(as<std::size_t>(), 1, 2, 7, 500);
  const bool interleave = GENERATE(false, true);
  const plan whole = ragged_plan(stream(agents));
  const plan_shares parts = split_plan(whole, {.agents = agents, .interleave = interleave});
  std::vector<report> reports;
  reports.reserve(parts.shares.size());
  for (const plan& share : parts.shares)
    reports.push_back({.results = labelled_outcome(share)});
  const round_outcome round = gather(whole, parts.origins, reports, agents);

  const outcome expected = labelled_outcome(whole);
  CHECK(round.results.values == expected.values);
  CHECK(round.results.pulls == expected.pulls);
  CHECK(round.time == ceil_divide(whole.cost(), agents));
  CHECK(round.time == busiest_share(whole, agents));
  for (std::size_t i = 0; i < whole.batches.size(); ++i) {
    CHECK(round.results.tallies[i].mean == Approx(expected.tallies[i].mean));
    CHECK(round.results.tallies[i].m2 == Approx(expected.tallies[i].m2));
  }
}

TEST_CASE("timed pulls go item by item, in a shuffled order, and one agent takes a whole item") {
  plan whole;
  for (arm_index arm = 0; arm < 3; ++arm)
    whole.pull(arm, 60, 0);
  pull_count item = 0;
  std::array<std::size_t, 3> went_first{};
  for (const plan& share : split_plan(whole, {.agents = 7, .interleave = true, .whole_items = true}).shares) {
    REQUIRE(share.batches.size() % 3 == 0);
    for (std::span rest(share.batches); !rest.empty(); rest = rest.subspan(3), ++item) {
      CHECK(std::ranges::count(rest.first(3), item, &batch::first) == 3);
      ++went_first.at(rest.front().arm);
    }
  }
  CHECK(item == 60);
  CHECK(std::ranges::min(went_first) >= 8);
}

} // namespace topcut::testing
