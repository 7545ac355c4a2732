#pragma once

#include <topcut/scenario.hpp>

namespace topcut {

/// Calls `action`, and puts where the key at fault was given in front of any bad input that it throws.
template <class Action>
auto located(const scenario& loaded, Action action) {
  try {
    return action();
  } catch (const run_error&) {
    throw;
  } catch (const error& failure) {
    throw loaded.locate(failure);
  }
}

} // namespace topcut
