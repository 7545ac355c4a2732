#pragma once

#include "arms/command_line.hpp"

namespace topcut {

/// Throws `error` if a shell would read a name or a field as code.
void check_shell_scripts(const command_line& line);

/// Throws `error` if this system could not pass the arguments on, for some arm and item. `way_out` is a
/// sentence on how else the program can get such a text.
void check_arguments(const command_line& line, const arms& candidates, std::string_view way_out);

} // namespace topcut
