#include "cli/analyze.hpp"

#include "cli/console.hpp"

#include <topcut/analyze.hpp>

#include <set>

namespace topcut::cli {

bool is_analyze_key(const scenario_key& key) {
  static const std::set<std::string> names{"top",     "select",  "goal",  "confidence", "tolerance",
                                           "rewards", "average", "claim", "arms",       "items",
                                           "columns", "layout",  "seed"};
  return names.contains(key.name);
}

int analyze_command(const analyze_arguments& given) {
  const results_table table = load_results(given.file, given.flags);
  given.out.check(table.scenario.files);
  for (const std::string& sentence : table.scenario.tables_read)
    say(sentence);
  if (given.next) {
    print_csv([&](std::ostream& out) { write_next_measurements(out, table, *given.next); });
    return exit_done;
  }
  const result supported = analyze(table);
  given.out.deliver(supported);
  return exit_code(supported);
}

} // namespace topcut::cli
