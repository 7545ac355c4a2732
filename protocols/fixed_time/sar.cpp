// `sar`: successive accepts and rejects, after Bubeck, Wang and Viswanathan (2013). A baseline that settles
// one arm in each phase, with pulls per arm in inverse proportion to the number of open arms.
//
// Departures, both to save rounds: above 40 open arms a phase settles 15% of them, and under a round cap only
// an evenly spaced choice of the phases is played.

#include "protocols/fixed_time/sar.hpp"

#include "protocols/fixed_time/schedule.hpp"

namespace topcut {
namespace paper {
namespace {

std::vector<phase> sar_phases(std::size_t arms, std::size_t most_rounds) {
  constexpr std::size_t one_by_one = 40;
  std::vector<phase> all;
  for (std::size_t open = arms; open >= 2;
       open = open > one_by_one ? std::max(one_by_one, open * 85 / 100) : open - 1)
    all.push_back({open, real(arms) / real(open)});
  std::vector<phase> played(std::min(most_rounds, all.size()));
  for (std::size_t r = 0; r < played.size(); ++r)
    played[r] = all[r * all.size() / played.size()];
  return played;
}

task<done> run_sar(context& run) {
  auto open_arms = decisions::of(run);
  const auto limit = step_budget::left_in(run);
  co_return co_await play_phases(open_arms, sar_phases(run.problem.arms, limit.rounds), limit);
}

} // namespace
} // namespace paper

protocol_info sar_info() {
  return {.name = "sar",
          .summary = "Successive accepts and rejects, which settles about one arm a round. A baseline.",
          .source = "after Bubeck, Wang and Viswanathan (2013)",
          .guarantee = "The tolerance that the arms' intervals establish.",
          .make = from_coroutine(paper::run_sar)};
}

} // namespace topcut
