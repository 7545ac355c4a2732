#pragma once

// Hand-built results for the tests of every format.

#include <topcut/report.hpp>

#include <sstream>

namespace topcut::testing {

/// A certified top `places` of arms named a0, a1 and so on, whose means fall evenly from 0.9.
result sample_result(std::size_t arms, std::size_t places);

/// The same result with another roster.
result renamed(result result, roster names);

/// The best of three programs, timed to within 2%.
result sample_timing();

/// The three most correlated of five arms, with the pairs of one rival too.
result sample_correlated();

/// A run on a budget whose leader met harder items than its rival, with chances, costs and an extra.
result sample_best_guess();

/// Two protocols at three budgets, with a cell that has no errors and one that was refused.
study_result sample_budget_study();

/// The budget for 95% success with 1 to 64 agents, in two or three rounds.
study_result sample_speedup_study();

template <class Subject>
std::string as_table(const Subject& subject) {
  std::ostringstream out;
  write_table(out, subject);
  return out.str();
}

template <class Subject>
std::string as_json(const Subject& subject) {
  std::ostringstream out;
  write_json(out, subject);
  return out.str();
}

template <class Subject>
std::string as_csv(const Subject& subject) {
  std::ostringstream out;
  write_csv(out, subject);
  return out.str();
}

template <class Subject>
std::string as_html(const Subject& subject) {
  std::ostringstream out;
  write_html(out, subject);
  return out.str();
}

} // namespace topcut::testing
