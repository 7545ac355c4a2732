#pragma once

// Finding the file that a command names.

#include <optional>
#include <string>

namespace topcut {

/// The executable file that `program` names, as a path or on PATH. A relative result starts from `folder`.
std::optional<std::string> find_executable(const std::string& program, const std::string& folder);

/// Sentences on why `program` cannot start in `folder`, if it is missing or its interpreter is.
std::optional<std::string> why_not_runnable(const std::string& program, const std::string& folder);

} // namespace topcut
