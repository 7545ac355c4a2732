#pragma once

// The sentences that the terminal and the page share. Names within them are safe on a terminal.

#include <topcut/result.hpp>

namespace topcut::reporting {

/// Empty unless the pulls were simulated or replayed. It comes before all else.
std::string simulation_sentence(const result& result);

/// "Top 3 of 20 arms, by highest mean"
std::string headline(const result& result);

/// How sure the answer is: its certificate, or else its estimated chance.
std::string certainty_sentence(const result& result);

/// What an uncertified run proved, what the claim assumes, and which items it is about.
std::vector<std::string> limits_of_claim(const result& result);

/// How to read the arms' figures: estimates, close calls, undecided arms, the kind of intervals, failures.
std::vector<std::string> remarks(const result& result);

std::string cost_sentence(const result& result);

/// What few readers need: what a confidence means, the protocol, the agents and the complexity.
std::vector<std::string> details(const result& result);

/// "Complexity: H = 12,346.", or empty.
std::string complexity_remark(const std::optional<complexity>& measures);

/// "Study of 12 settings"
std::string headline(const study_result& study);

/// How to read a study's columns, why cells were refused, and the cost.
std::vector<std::string> remarks(const study_result& study);

} // namespace topcut::reporting
