// `simple`: Algorithm 11 of the paper, successive accepts and rejects in R rounds.
//
// For values in [0, 1], Lemma 28 bounds its error by 2n(R+1) exp(-KT / (256 n^(1/R) H (R+1) ln 2n)).
//
// Departures, beside those of `geometric_phases`: R is the round cap, and at most ceil(log2 n), as more
// rounds only shrink each one's share. Where the listing would pull nothing and divide 0 by 0, each arm is
// pulled once.

#include "protocols/fixed_time/simple.hpp"

#include <fmt/core.h>

namespace topcut {
namespace paper {
namespace {

std::size_t simple_rounds(std::size_t arms, std::size_t cap) {
  return std::min(cap, halvings(arms));
}

task<done> run_simple(context& run) {
  auto open_arms = decisions::of(run);
  const auto limit = step_budget::left_in(run);
  co_await simple(open_arms, limit);
  const double needed = lemma_28_budget(run.problem.arms, limit.rounds, apparent_complexity(run), 1);
  if (run.problem.has_range() && real(limit.pulls) < needed)
    run.note(
        fmt::format("The budget is too small for the paper's proof: going by the observed means, Lemma 28 "
                    "says nothing below about {:.1e} pulls.",
                    needed));
  co_return done{};
}

} // namespace

task<done> simple(decisions& open_arms, step_budget limit) {
  const std::size_t arms = open_arms.open().size();
  const std::size_t rounds = simple_rounds(arms, limit.rounds);
  const double first_pulls = real(limit.pulls) / real(arms * (rounds + 1)); // K T_1
  return play_phases(open_arms, geometric_phases(arms, rounds), limit, first_pulls);
}

double lemma_28_budget(std::size_t arms, std::size_t rounds, double complexity, double error) {
  const double n = real(arms);
  const double r = real(simple_rounds(arms, rounds));
  return 256 * std::pow(n, 1 / r) * complexity * (r + 1) * std::log(2 * n) *
         std::log(2 * n * (r + 1) / error);
}

} // namespace paper

protocol_info simple_info() {
  return {.name = "simple",
          .summary =
              "Accepts and rejects arms on the paper's geometric schedule. It spends about half the budget.",
          .source = paper::citation("Algorithm 11"),
          .guarantee = "The tolerance that the arms' intervals establish. Lemma 28 bounds the error.",
          .make = from_coroutine(paper::run_simple)};
}

} // namespace topcut
