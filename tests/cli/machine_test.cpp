// What a parent, a terminal or a limit can do to a run of programs.

#include "arms/sampler.hpp"
#include "tests/cli/desk.hpp"

#include <cmath>
#include <csignal>

namespace topcut::testing {
namespace {

const std::string pair_run = "topcut run --top 1 --goal minimize --seed 1 --arms '[a, b]' ";

/// Starts the rest of a line after one statement of Python.
std::string after_python(const std::string& statement) {
  return "python3 -c 'import os, signal, sys; " + statement + "; os.execvp(sys.argv[1], sys.argv[1:])' ";
}

bool is_stopped(const std::string& id) {
  return read_file("/proc/" + id + "/stat").contains(") T ");
}

/// A script that waits until no process in `ids` is alive, and then leaves one more behind.
std::string leaving_behind(const std::string& child) {
  return "touch ids; for id in $(cat ids); do while grep -qs ') [RSD] ' /proc/$id/stat; do sleep 0.01; done; "
         "done\nrm -f up; " +
         child + " sh -c 'echo $$ >>ids; touch up; exec sleep 600' >/dev/null 2>&1 &\n" +
         "while [ ! -e up ]; do sleep 0.01; done; echo 1";
}

} // namespace

TEST_CASE("a parent that ignores SIGCHLD hides neither a failure nor the time used") {
  const desk here;
  const std::string line = after_python("signal.signal(signal.SIGCHLD, signal.SIG_IGN)") + pair_run +
                           "--budget 2 --warmup 0 --value cpu_time --command './work {arm}'";
  here.script("work", "exit 7");
  CHECK_THAT(here.failure(line), mentions("exited with status 7"));
  here.script("work", "i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done");
  CHECK(here.result(line)["arms"][0]["mean"] > 1e-4);
}

TEST_CASE("an application that ignores SIGCHLD gets an error, and no value") {
  const arms candidates{.roster = named({"a"}), .source = program_source{.words = {"echo", "1"}}};
  const pull which;
  double value = std::nan("");
  const auto before = std::signal(SIGCHLD, SIG_IGN);
  CHECK_THROWS_WITH(make_sampler(candidates, {})->sample({&which, 1}, {&value, 1}, 1), mentions("SIGCHLD"));
  std::signal(SIGCHLD, before);
  CHECK(std::isnan(value));
}

TEST_CASE("slots may pass the soft limit on open files, which their programs keep") {
  const std::string form = GENERATE("--command './meet {arm} {seed}'", "--server ./meet");
  const desk here;
  here.script("meet", "read request; ulimit -Sn >>limits\n"
                      "while [ $(wc -l <limits) -lt 24 ]; do sleep 0.2; done\n"
                      "[ $# = 0 ] && echo [1] || echo 1");
  here.expect(0, "ulimit -Sn 48; " + pair_run + "--budget 24 --protocol uniform --jobs 24 " + form);
  CHECK(distinct(here.lines("limits")) == distinct({"48"}));
}

TEST_CASE("slots that would pass the hard limit on open files are refused before any pull") {
  const desk here;
  const std::string line =
      "ulimit -n 100; " + pair_run + "--budget 40 --command 'sh -c \"touch ran; echo 1\" {arm}' ";
  CHECK_THAT(here.refusal(line + "--jobs 20"), mentions("hard limit is 100") && mentions("`--jobs 5`"));
  CHECK(!here.has("ran"));
  here.expect(0, line + "--jobs 5");
}

#ifndef __SANITIZE_ADDRESS__ // It reserves more address space than the limit.
TEST_CASE("a run that cannot start its first thread says so") {
  CHECK_THAT(desk().failure("ulimit -s 4000000; ulimit -v 2000000; " + pair_run +
                            "--budget 2 --command 'echo {arm}'"),
             mentions("A thread could not be started"));
}
#endif

TEST_CASE("a pause is neither timed nor taken for a timeout") {
  const int signal = GENERATE(SIGTSTP, SIGSTOP);
  const desk here;
  here.script("work", "echo $$ >>ids; while [ ! -e go ]; do sleep 0.01; done");
  // Like a shell's job, it gets a process group of its own.
  process run =
      here.start(after_python("os.setpgid(0, 0); signal.signal(signal.SIGTSTP, signal.SIG_DFL)") + pair_run +
                 "--budget 2 --warmup 0 --value wall_time --timeout 2 --command './work {arm}' --json");
  REQUIRE(eventually([&] { return !here.lines("ids").empty(); }));
  run.signal(signal);
  REQUIRE(eventually([&] { return is_stopped(std::to_string(run.id())); }));
  if (signal == SIGTSTP)
    here.expect(0, "sleep 2.1; touch go; sleep 0.1; grep -q ') [TD] ' /proc/$(cat ids)/stat");
  here.write("go", "");
  run.signal(SIGCONT);
  const ending end = run.wait();
  INFO(end.errors);
  REQUIRE(end.code == 0);
  CHECK(end.json()["pulls"] == 2);
  CHECK(here.lines("ids").size() == 3);
}

TEST_CASE("a program that reads the terminal fails at once") {
  const desk here;
  here.script("prompt", "read password </dev/tty || exit 9");
  const ending end = here.type(
      "python3 -c 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))' " +
      pair_run + "--budget 2 --command './prompt {arm}'");
  CHECK(end.code == 1);
  CHECK_THAT(end.out, mentions("/dev/tty") && mentions("exited with status 9"));
}

TEST_CASE("nothing that a command starts outlives its pull") {
  const std::string wrapper = GENERATE("", "timeout 600");
  const desk here;
  here.script("parent", leaving_behind(wrapper));
  here.expect(0, pair_run + "--budget 4 --jobs 1 --timeout 30 --command './parent {arm}'");
  CHECK(here.lines("ids").size() == 4);
  CHECK(here.all_end("ids"));
}

TEST_CASE("a program under coreutils' timeout ends with the run, however that ends") {
  const int signal = GENERATE(SIGTERM, SIGKILL);
  const desk here;
  here.script("wrapped", "timeout 600 sh -c 'echo $$ >>ids; exec sleep 600'; echo 1");
  process run = here.start(pair_run + "--budget 2 --jobs 2 --command './wrapped {arm}'");
  REQUIRE(eventually([&] { return here.lines("ids").size() == 2; }));
  run.signal(signal);
  CHECK(here.all_end("ids"));
}

TEST_CASE("a server that closes its output and lives on fails its pull") {
  const desk here;
  here.script("serve", "echo $$ >>ids; exec sleep 600 >&-");
  CHECK_THAT(here.failure(pair_run + "--budget 2 --jobs 1 --server ./serve"),
             mentions("closed its standard output"));
  CHECK(here.all_end("ids"));
}

TEST_CASE("no file takes the place of a closed standard stream") {
  const desk here;
  here.script("look", "readlink /proc/$PPID/fd/0 /proc/$PPID/fd/1 /proc/$PPID/fd/2 >>streams; echo 1");
  here.expect(1, pair_run + "--budget 4 --store run.db --command './look {arm}' <&- >&- 2>&-");
  CHECK(distinct(here.lines("streams")) == distinct({"/dev/null"}));
  here.expect(0, "topcut resume run.db --budget 8 2>&-");
  CHECK(here.result("topcut show run.db")["pulls"] > 4);
}

TEST_CASE("a run goes on when nobody reads its messages") {
  const desk here;
  const std::string unread = "r, w = os.pipe(); os.dup2(w, 2); signal.signal(signal.SIGPIPE, signal.SIG_DFL)";
  CHECK(here.result(after_python(unread) + pair_run +
                    "--budget 12 --command 'sh -c \"echo 1\" {arm}'")["pulls"] > 0);
}

} // namespace topcut::testing
