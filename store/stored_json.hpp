#pragma once

// The JSON texts of a run file. Their keys are part of the file's format.

#include <topcut/options.hpp>

namespace topcut {

/// Only the scenario's keys are kept.
std::string to_stored_json(const options& options);
std::string to_stored_json(const source& values);
/// The arms' rows and the roster are left out.
std::string to_stored_json(const result& result);
std::string to_stored_json(std::span<const std::string> texts);

// These throw a std::exception for a text that is not theirs.
void from_stored_json(const std::string& text, options& options);
void from_stored_json(const std::string& text, source& values);
void from_stored_json(const std::string& text, result& result);
/// Adds to `texts`.
void from_stored_json(const std::string& text, std::vector<std::string>& texts);

} // namespace topcut
