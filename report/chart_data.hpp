#pragma once

#include <topcut/result.hpp>

namespace topcut::reporting {

/// The JSON that a run's page draws. Its size is bounded, however many arms and rounds there are.
std::string chart_data(const result& result);

} // namespace topcut::reporting
