#pragma once

#include "cli/output.hpp"

#include <topcut/scenario.hpp>

namespace topcut::cli {

struct analyze_arguments {
  std::string file;
  key_values flags;
  std::optional<std::size_t> next;
  destinations out;
};

/// True for the scenario keys that `analyze` takes.
bool is_analyze_key(const scenario_key& key);

int analyze_command(const analyze_arguments& given);

} // namespace topcut::cli
