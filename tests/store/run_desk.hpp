#pragma once

#include "tests/cli/desk.hpp"

#include <algorithm>

#include <unistd.h>

namespace topcut::testing {

inline const std::string coin_race = "topcut run --top 2 --goal maximize --seed 1 --jobs 2 --rewards binary "
                                     "--arms '[20, 35, 50, 65, 80]' --command './coin {arm} {seed}' ";

/// The coin notes each of its pulls in `calls`, as "arm,seed".
struct coin_desk : desk {
  coin_desk() { script("coin", "echo $1,$2 >>calls; " + percent_coin); }

  /// From its `stall`-th call on, the coin waits until there is a file `go`.
  void stall_at(std::size_t stall) const {
    script("coin", "echo $1,$2 >>calls; [ $(wc -l <calls) -lt " + std::to_string(stall) +
                       " ] || until [ -e go ]; do sleep 0.05; done; " + percent_coin);
  }

  std::set<std::string> stored_pulls(const std::string& file = "run.db") const {
    return distinct(lines_of(expect(0, "topcut show " + file + " --pulls | sed 1d | cut -d, -f1,3").out));
  }

  bool repeated_a_pull() const { return distinct(lines("calls")).size() < lines("calls").size(); }

  /// Another program, which runs some SQL on run.db and then keeps its transaction open. `held` then exists.
  process hold(const std::string& sql) const {
    write("hold", "#!/usr/bin/env python3\nimport sqlite3, time\n"
                  "file = sqlite3.connect('run.db', isolation_level=None, timeout=60)\n"
                  "file.executescript('''" +
                      sql + "''')\nopen('held', 'w').close()\ntime.sleep(600)\n");
    return start("./hold");
  }

  void run_sql(const std::string& sql) const {
    write("change.sql", sql);
    expect(
        0,
        R"(python3 -c 'import sqlite3; sqlite3.connect("run.db").executescript(open("change.sql").read())')");
  }
};

inline std::size_t shared_pulls(const words& calls, const std::set<std::string>& others) {
  return static_cast<std::size_t>(
      std::ranges::count_if(calls, [&](const std::string& call) { return others.contains(call); }));
}

/// In front of a command, this makes the permissions of files hold even for root.
inline std::string as_plain_user() {
  return geteuid() == 0 ? "setpriv --bounding-set -dac_override,-dac_read_search " : "";
}

} // namespace topcut::testing
