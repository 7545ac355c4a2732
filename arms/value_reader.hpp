#pragma once

#include <topcut/arms.hpp>

namespace topcut {

/// What a command's output holds. A pull that has no value may still have a cost.
struct output_reading {
  record given{};
  std::string complaint{}; ///< If the value is NaN, the end of the sentence "The program ...".
};

/// Finds a pull's record in a command's output. Throws `bad_record`.
using value_reader = std::function<output_reading(std::string_view)>;

/// Throws `error` for a pattern that is not valid.
value_reader make_value_reader(const program_source& program);

} // namespace topcut
