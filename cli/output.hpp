#pragma once

#include <topcut/result.hpp>

#include <functional>
#include <iosfwd>

namespace topcut::cli {

inline constexpr int exit_done = 0;
inline constexpr int exit_failed = 1;
inline constexpr int exit_bad_input = 2;
inline constexpr int exit_fell_short = 3;
inline constexpr int exit_interrupted = 130;

/// Where a result goes.
struct destinations {
  bool json = false;
  std::string csv;
  std::string html;
  bool verbose = false;
  std::string subject; ///< The file whose name a page gives as what was ranked.

  /// Throws `error`, before any pull is paid for, if a file could not be written or would overwrite one of
  /// `inputs`.
  void check(const std::vector<std::string>& inputs) const;

  /// Writes the files, and prints the notes and the result. One that fails does not keep the others back.
  void deliver(result result) const;
  void deliver(const study_result& study) const;
};

int exit_code(const result& ending);

/// Prints CSV: byte for byte into a file or a pipe, and with control characters made harmless on a terminal.
void print_csv(const std::function<void(std::ostream&)>& write);

/// Throws `run_error` if standard output could not take all that was written to it, unless its reader has
/// left.
void flush_output();

} // namespace topcut::cli
