#pragma once

// How each enum is written in scenarios, results and run files, in the order of its values.

#include <topcut/options.hpp>

#include <array>

namespace topcut {

template <class Enum>
inline constexpr std::array<const char*, 0> spellings{};

template <>
inline constexpr auto spellings<task_kind> = std::array{"top", "select", "correlated"};
template <>
inline constexpr auto spellings<goal> = std::array{"maximize", "minimize"};
template <>
inline constexpr auto spellings<claim> = std::array{"auto", "items", "population"};
template <>
inline constexpr auto spellings<average> = std::array{"arithmetic", "geometric"};
template <>
inline constexpr auto spellings<reward_model> = std::array{"binary", "bounded", "normal"};
template <>
inline constexpr auto spellings<value_form> =
    std::array{"last_line", "regex", "json", "wall_time", "cpu_time"};
template <>
inline constexpr auto spellings<status> =
    std::array{"certified", "exact", "uncertified", "interrupted", "waiting"};
template <>
inline constexpr auto spellings<verdict> = std::array{"in", "out", "open"};

template <class Enum>
concept spelled_enum = !spellings<Enum>.empty();

template <spelled_enum Enum>
const char* spelling(Enum value) {
  return spellings<Enum>.at(static_cast<std::size_t>(value));
}

} // namespace topcut
