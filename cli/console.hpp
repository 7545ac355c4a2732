#pragma once

// Standard error, and the signals that ask the program to stop.

#include <stop_token>
#include <string>

namespace topcut::cli {

/// Prints a line on standard error, with any control characters made harmless.
void say(const std::string& text);

/// Like `say`, unless the same has been said this way before.
void say_once(const std::string& text);

/// Replaces the progress line, which is shown only on a terminal. An empty text removes it.
void show_progress(const std::string& text);

/// From the first call on, Ctrl-C, SIGTERM and SIGHUP request this stop, and a second one ends the program.
/// Ctrl-Z also pauses the programs. Call it before any other thread is started.
std::stop_token interruption();

} // namespace topcut::cli
