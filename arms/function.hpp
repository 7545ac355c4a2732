#pragma once

#include "arms/sampler.hpp"

namespace topcut {

/// Calls the function once for each request, whatever its `retries` and `on_failure`.
std::unique_ptr<sampler> sampler_for(const function_source& values);

} // namespace topcut
