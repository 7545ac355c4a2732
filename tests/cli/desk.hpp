#pragma once

// A folder in which tests type shell lines, with the built `topcut` on PATH.

#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

#include <nlohmann/json.hpp>

#include <set>
#include <sstream>

namespace topcut::testing {

inline words lines_of(const std::string& text) {
  words lines;
  std::istringstream in(text);
  for (std::string line; std::getline(in, line);)
    lines.push_back(line);
  return lines;
}

inline std::set<std::string> distinct(const words& lines) {
  return {lines.begin(), lines.end()};
}

/// The row of an arm in a result.
inline nlohmann::json arm_named(const nlohmann::json& result, const std::string& name) {
  for (const auto& arm : result.at("arms"))
    if (arm.at("name") == name)
      return arm;
  throw std::out_of_range("There is no arm " + name);
}

class desk : public scratch {
public:
  /// Starts one command in place of the shell, so that signals reach it.
  process start(const std::string& command) const { return shell("exec " + command); }

  ending type(const std::string& line) const { return shell(line).wait(); }

  /// Types a line that must exit with `code`.
  ending expect(int code, const std::string& line) const {
    ending end = type(line);
    INFO(line << '\n' << end.errors);
    REQUIRE(end.code == code);
    return end;
  }

  /// The result of a command that must exit with `code`.
  nlohmann::json result(const std::string& command, int code = 0) const {
    return expect(code, command + " --json").json();
  }

  /// The message of a line that must be refused as bad input.
  std::string refusal(const std::string& line) const { return no_result(2, line); }

  /// The message of a run that must fail.
  std::string failure(const std::string& line) const { return no_result(1, line); }

  void script(const std::string& name, const std::string& body) const {
    write(name, "#!/bin/sh\n" + body + '\n');
  }

  /// Writes a server whose `body` is that of a Python function from one `pull` to its value.
  void server(const std::string& name, const std::string& body) const {
    write(name, "#!/usr/bin/env python3\nimport json, os, random, sys, time\ndef value(pull):\n  " + body +
                    "\nfor line in sys.stdin:\n"
                    "  print(json.dumps([value(pull) for pull in json.loads(line)]), flush=True)\n");
  }

  words lines(const std::string& name) const { return lines_of(read(name)); }

  /// True once every process whose id is a line of this file has ended.
  bool all_end(const std::string& name) const {
    const auto ended = [](const std::string& id) {
      const std::string state = read_file("/proc/" + id + "/stat");
      return state.empty() || state.contains(") Z ");
    };
    const words ids = lines(name);
    return !ids.empty() && eventually([&] { return std::ranges::all_of(ids, ended); });
  }

private:
  std::string no_result(int code, const std::string& line) const {
    const ending end = expect(code, line);
    CHECK(end.out.empty());
    return end.errors;
  }

  process shell(const std::string& line) const {
    return {{"sh", "-c", "PATH=$1:$PATH examples=$2; " + line, "sh", built_path(""), source_path("examples")},
            path()};
  }
};

/// The body of a script that takes an arm and a seed. It gives 1 in as many pulls of a hundred as the arm's
/// name says, and otherwise 0.
inline const std::string percent_coin = "echo $(($2 / $1 % 100 < $1))";

} // namespace topcut::testing
