// The man page and the shell completion both read the program's --help.

#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

#include <topcut/scenario.hpp>

#include <algorithm>

using namespace topcut::testing;

namespace {

/// What bash offers for the last of the words that follow `topcut`, each between spaces.
std::string completions_of(const words& typed) {
  words command{"bash", "-c",
                R"(source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                   _topcut "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo -n " ${COMPREPLY[*]} ")",
                source_path("packaging/completion.bash"), built_path("topcut")};
  command.append_range(typed);
  return process(command, "/").wait().out;
}

/// The flag of each scenario key.
words scenario_flags() {
  words flags;
  for (const topcut::scenario_key& key : topcut::scenario_keys())
    std::ranges::replace(flags.emplace_back("--" + key.name), '_', '-');
  return flags;
}

} // namespace

TEST_CASE("package: the shell completes commands, flags and protocols") {
  CHECK(completions_of({"r"}) == " run resume ");
  CHECK(completions_of({"--ver"}) == " --version ");
  CHECK(completions_of({"worker", "--con"}) == " --connect ");
  CHECK(completions_of({"run", "ex"}) == "  ");
  const std::string flags = completions_of({"run", "a.yaml", "--"});
  for (const std::string& flag : scenario_flags())
    CHECK_THAT(flags, mentions(' ' + flag + ' '));
  std::string protocols = " auto ";
  const topcut::catalogue built_in;
  for (const topcut::protocol_info& entry : built_in.entries())
    protocols += entry.name + ' ';
  CHECK(completions_of({"run", "--protocol", ""}) == protocols);
}

TEST_CASE("package: the man page has the commands and every scenario key") {
  const scratch folder;
  const words write{source_path("packaging/man_page.sh"), built_path("topcut"), "topcut.1"};
  REQUIRE(process(write, folder.path()).wait().code == 0);
  std::string page = folder.read("topcut.1");
  std::erase(page, '\\');
  for (const char* command :
       {"run", "study", "resume", "show", "ask", "tell", "keygen", "worker", "protocols"})
    CHECK_THAT(page, mentions(std::string(".SS topcut ") + command + '\n'));
  for (const std::string& flag : scenario_flags())
    CHECK_THAT(page, mentions(".TP\nfB" + flag + "fP"));
}
