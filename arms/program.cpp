// Commands and servers as a source of pulls, with the checks that come before a run.

#include "arms/program.hpp"

#include "arms/bare_list.hpp"
#include "arms/check_arguments.hpp"
#include "arms/executable.hpp"
#include "arms/program_sampler.hpp"
#include "arms/server_format.hpp"
#include "arms/source_definition.hpp"
#include "arms/value_reader.hpp"
#include "text/reading.hpp"

#include <topcut/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

namespace topcut {
namespace {

using placeholder = command_line::piece;

bool gets_json(const program_source& program) {
  return program.server || program.json_input;
}

bool gets_seed(const program_source& program) {
  const auto has_seed = [](const std::string& word) { return word.contains("{seed}"); };
  return gets_json(program) || std::ranges::any_of(program.words, has_seed) ||
         std::ranges::any_of(program.prepare, has_seed);
}

void check_field_names(const arms& candidates) {
  std::vector<std::string> taken{"arm", "seed"};
  if (candidates.items)
    taken.emplace_back("item");
  for (const roster* rows : {candidates.roster.get(), candidates.items.get()})
    for (std::size_t field = 0; rows != nullptr && field < rows->fields.size(); ++field) {
      const std::string& name = rows->fields[field];
      if (std::ranges::any_of(taken, [&](const std::string& other) { return same_word(name, other); }))
        throw error(
            rows == candidates.roster.get() ? "arms" : "items",
            fmt::format("The program would be given two things named `{}`. Rename that field.", name));
      taken.push_back(name);
    }
}

void check_program_settings(const program_source& program) {
  if (program.words.empty())
    throw error("pull", "The command is empty. Name a program.");
  const program_source usual;
  for (const auto& [key, is_set] : {std::pair("value", program.value != usual.value),
                                    std::pair("ok_exit_codes", program.ok_exit_codes != usual.ok_exit_codes),
                                    std::pair("stdin", program.json_input)})
    if (program.server && is_set)
      throw error(key, fmt::format("A server reads requests and writes replies, so `{}` serves only a "
                                   "`command`. Remove it.",
                                   key));
  make_value_reader(program);
}

void check_setup_placeholders(const command_line& setup, const arms& candidates) {
  if (const placeholder* part = setup.find([&](const placeholder& each) {
        return each.type != placeholder::kind::slot && each.rows != candidates.roster.get();
      }))
    throw error("setup", fmt::format("`setup` runs once for each arm, so it cannot have {{{}}}. For a step "
                                     "before each pull, use `prepare`.",
                                     part->text));
}

/// A command without `stdin: json` learns of its pull only through placeholders, its own or its `prepare`'s.
void check_pulls_differ(const command_line& command, const command_line& prepare, const arms& candidates) {
  const auto uses = [&](const auto& test) { return command.find(test) || prepare.find(test); };
  const roster* arms = candidates.roster.get();
  const roster* items = candidates.items.get();
  if (arms->size() > 1 && !uses([&](const placeholder& part) { return part.rows == arms; }))
    throw error("pull", "The command is the same for every arm. Put {arm}, or a field of the arms, into it.");
  if (items != nullptr && items->size() > 1 && !uses([&](const placeholder& part) {
        return part.rows == items || part.type == placeholder::kind::seed;
      }))
    throw error("pull",
                "The command is the same for every item. Put {item}, or a field of the items, into it.");
}

/// The command, which is empty for a server, its `setup` and its `prepare`.
std::array<command_line, 3> lines_in(const program_source& program, const arms& candidates) {
  return {command_line(program.server ? std::vector<std::string>() : program.words, candidates),
          command_line(program.setup, candidates, "setup"),
          command_line(program.prepare, candidates, "prepare")};
}

void check_program(const program_source& program, const arms& candidates) {
  check_program_settings(program);
  check_field_names(candidates);
  const auto lines = lines_in(program, candidates);
  const auto& [command, setup, prepare] = lines;
  std::ranges::for_each(lines, check_shell_scripts);
  check_setup_placeholders(setup, candidates);
  if (!gets_json(program))
    check_pulls_differ(command, prepare, candidates);
  refuse_bare_lists(candidates, [&](const roster& rows) {
    const auto names_field = [&](const placeholder& part) { return part.rows == &rows && part.field; };
    return std::ranges::any_of(lines, [&](const command_line& line) { return line.find(names_field); }) ||
           (gets_json(program) && has_header_over_numbers(rows));
  });
}

void check_lines_can_run(const program_source& program, const arms& candidates) {
  for (const command_line& line : lines_in(program, candidates)) {
    line.check_cut_names();
    check_arguments(
        line, candidates,
        line.key() != "pull" ? "Put the text in a file, and pass the file's name."
        : program.json_input
            ? "Remove its placeholder: the program also gets it on standard input."
            : "Remove its placeholder, and pass it on standard input with `stdin: json` or a `server`.");
  }
}

/// The programs that a command starts, for any arm.
std::set<std::string> programs_in(const std::vector<std::string>& words, const arms& candidates) {
  std::set<std::string> names;
  if (words.empty())
    return names;
  const command_line line(words, candidates);
  const bool differs = std::ranges::contains(line.words()[0], candidates.roster.get(), &placeholder::rows);
  for (std::size_t arm = 0; arm < (differs ? candidates.size() : 1); ++arm)
    names.insert(line.fill({.arm = arm})[0]);
  return names;
}

void check_installed(const program_source& program, const arms& candidates) {
  if (std::error_code unknown;
      !program.folder.empty() && !std::filesystem::is_directory(program.folder, unknown))
    throw error("pull", fmt::format("The program starts in {}, but there is no such folder. If it has moved, "
                                    "resume with `--folder`.",
                                    std::filesystem::absolute(program.folder).lexically_normal().string()));
  bool may_be_built = false;
  const auto check = [&](const char* key, const std::set<std::string>& names) {
    for (const std::string& name : names) {
      const bool awaited = may_be_built && name.contains('/') && !find_executable(name, program.folder);
      if (const auto reason = awaited ? std::nullopt : why_not_runnable(name, program.folder))
        throw error(key, *reason);
    }
    may_be_built = may_be_built || !names.empty();
  };
  check("setup", programs_in(program.setup, candidates));
  check("prepare", programs_in(program.prepare, candidates));
  check("pull", program.server ? std::set{with_slot(program.words, 0).at(0)}
                               : programs_in(program.words, candidates));
}

void check_open_files(const program_source& program, std::size_t slots) {
  constexpr std::size_t own_descriptors = 64;
  const bool two_children = program.server && !(program.setup.empty() && program.prepare.empty());
  const std::size_t for_each_slot = child::descriptors * (two_children ? 2 : 1);
  const std::size_t limit = raise_open_file_limit();
  if (const std::size_t most = (limit - std::min(limit, own_descriptors)) / for_each_slot;
      slots > std::max<std::size_t>(most, 1))
    throw error(
        fmt::format("{} slots may need {} open files, but the hard limit is {}. Choose `--jobs {}` or "
                    "fewer, or raise `ulimit -Hn`.",
                    slots, own_descriptors + slots * for_each_slot, limit, std::max<std::size_t>(most, 1)));
}

std::string piped_in(std::string_view line) {
  return shell_line(std::array<std::string, 3>{"printf", "%s\\n", std::string(trimmed(line))}) + " | ";
}

} // namespace

std::string shell_line_for(const program_source& program, const arms& candidates, std::span<const pull> pulls,
                           std::size_t slot) {
  const auto filled = [&](const std::vector<std::string>& words, const pull& which) {
    return shell_line(command_line(words, candidates).fill(which, slot));
  };
  std::string line;
  for (const auto* step : {&program.setup, &program.prepare})
    for (const pull& each : step->empty() ? pulls.first(0) : pulls)
      line += filled(*step, each) + " && ";
  if (program.server)
    return line + piped_in(request_writer(candidates).write(pulls)) +
           shell_line(with_slot(program.words, slot));
  if (program.json_input)
    line += piped_in(request_writer(candidates).write_one(pulls.front()));
  return line + filled(program.words, pulls.front());
}

source_definition definition_of(const program_source& program) {
  return {.traits = {.pull_is = program.server    ? "one answer of a server"
                                : program.timed() ? "one timed run of a command"
                                                  : "one run of a command",
                     .paid = true,
                     .program = true,
                     .timed = program.timed(),
                     .ignores_seed = program.timed() || !gets_seed(program),
                     .short_seeds = true,
                     .one_slot = program.timed(),
                     .on_failure = program.on_failure},
          .check = [&](const arms& candidates) { check_program(program, candidates); },
          .check_machine =
              [&](const arms& candidates, std::size_t slots) {
                check_lines_can_run(program, candidates);
                check_installed(program, candidates);
                check_open_files(program, slots);
              },
          .make_sampler =
              [&](const auto&... context) {
                return (program.server ? make_server_sampler : make_command_sampler)(program, context...);
              },
          .shell_line = [&](const arms& candidates,
                            const pull& which) { return shell_line_for(program, candidates, {&which, 1}); }};
}

} // namespace topcut
