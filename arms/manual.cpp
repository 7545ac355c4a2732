#include "arms/bare_list.hpp"
#include "arms/source_definition.hpp"

namespace topcut {

source_definition definition_of(const manual_source& values) {
  return {.traits = {.pull_is = "one value that was entered by hand",
                     .paid = true,
                     .manual = true,
                     .totals = values.totals,
                     .ignores_seed = true,
                     .short_seeds = true},
          .check = [](const arms& candidates) { refuse_bare_lists(candidates, has_header_over_numbers); }};
}

} // namespace topcut
