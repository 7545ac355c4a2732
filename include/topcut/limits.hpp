#pragma once

#include <cstddef>

/// Input past one of these limits is refused.
namespace topcut::limits {

inline constexpr std::size_t arms = 2'000'000; ///< Items too.
inline constexpr std::size_t correlated_arms = 4'000;
inline constexpr std::size_t agents = 100'000;
inline constexpr std::size_t jobs = 1'024;
inline constexpr std::size_t rounds = 1'000'000;
inline constexpr std::size_t repeats = 1'000; ///< Retries of a pull, or warm-up runs of an arm.
inline constexpr double timeout_seconds = 1e8;
inline constexpr std::size_t table_rows = 5'000'000;
inline constexpr std::size_t table_cells = 30'000'000;
inline constexpr std::size_t csv_bytes = std::size_t{128} << 20U;
inline constexpr std::size_t json_bytes = std::size_t{128} << 20U; ///< Of a table in JSON or JSON Lines.
inline constexpr std::size_t json_depth = 64;
inline constexpr std::size_t line_bytes = std::size_t{1} << 20U;
inline constexpr std::size_t yaml_bytes = std::size_t{1} << 20U;
inline constexpr std::size_t yaml_depth = 32;
inline constexpr std::size_t yaml_nodes = 1'000'000; ///< After aliases are expanded.
inline constexpr std::size_t yaml_expanded_bytes = std::size_t{16} << 20U;
inline constexpr std::size_t key_bytes = 200;
/// A command's output, or a server's reply.
inline constexpr std::size_t output_bytes = std::size_t{64} << 20U;
inline constexpr std::size_t record_bytes = std::size_t{1} << 20U; ///< The JSON object of one pull.
inline constexpr std::size_t manual_pulls = 1'000'000;             ///< In one round.
inline constexpr std::size_t study_cells = 10'000;
inline constexpr std::size_t swept_keys = 100;
inline constexpr std::size_t study_trials = 100'000'000;
inline constexpr double magnitude = 1e90; ///< Of a value, so that its third moment can be summed.

} // namespace topcut::limits
