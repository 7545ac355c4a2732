// Coordinators and workers as real processes on loopback.

#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

#include <nlohmann/json.hpp>

#include <csignal>
#include <filesystem>
#include <list>

#include <arpa/inet.h>
#include <unistd.h>

namespace topcut::testing {
namespace {

/// It notes each pull in `made`. While `hold` exists, its sixth pull waits, and has a child in the
/// background.
const std::string holding_command = R"sh(#!/bin/sh
echo "$1 $2" >> made
if [ -e hold ] && [ $(wc -l < made) -gt 5 ]; then
  sleep 300 > /dev/null 2>&1 &
  echo $! > child
  mv child held
  while [ -e hold ]; do sleep 0.05; done
  kill $!
fi
echo $(($1 * 10 + $2 % 37))
)sh";

const std::string tidy_server = R"sh(#!/bin/sh
while read -r request; do
  echo "$request" | sed -E 's/\{"arm":"([0-9])","seed":[0-9]*([0-9])\}/\1.\2/g'
done
sleep 0.2
echo done > tidied
)sh";

const words command_run{"run",         "--top=2",    "--goal=maximize", "--arms=[1, 2, 3, 4]",
                        "--budget=48", "--agents=4", "--seed=1",        "--command=./pull {arm} {seed}"};

words followed_by(words first, const words& rest) {
  first.append_range(rest);
  return first;
}

bool comes_to_say(const process& speaker, const std::string& text) {
  return eventually([&] { return speaker.errors().contains(text); });
}

std::size_t lines_in(const std::string& text) {
  return static_cast<std::size_t>(std::count(text.begin(), text.end(), '\n'));
}

/// A machine's working folder, with the programs.
struct host_folder : scratch {
  host_folder() {
    write("pull", holding_command);
    write("server", tidy_server);
  }

  std::size_t pulls_made() const { return has("made") ? lines_in(read("made")) : 0; }

  bool comes_to_hold() const {
    return eventually([&] { return has("held"); });
  }

  bool loses_its_descendant() const {
    const std::string status = "/proc/" + std::to_string(std::stoi(read("held"))) + "/cwd";
    std::error_code gone;
    return eventually([&] { return !std::filesystem::exists(status, gone); });
  }
};

struct test_cluster {
  test_cluster() { REQUIRE(run_topcut(home, {"keygen", "key"}).code == 0); }

  /// Every run after the first listens on the same port.
  process& start(const words& arguments, int workers = 1, int jobs = 0) {
    process& run =
        processes.emplace_back(topcut_with(followed_by(arguments, {"--json", "--jobs=" + std::to_string(jobs),
                                                                   "--key=key", "--listen=" + address(),
                                                                   "--workers=" + std::to_string(workers)})),
                               home.path());
    REQUIRE(comes_to_say(run, ", and waiting"));
    const std::string said = run.errors();
    port = std::stoi(said.substr(said.find(host) + host.size() + 1));
    return run;
  }

  process& add_worker(const scratch& folder, const words& more = {}) {
    const words command{"worker", "--jobs=1", "--connect=" + address(), "--key=" + home.path("key")};
    return processes.emplace_back(topcut_with(followed_by(command, more)), folder.path());
  }

  /// A worker in `first` that is in the middle of an assignment, with five pulls finished.
  process& add_held_worker() {
    first.write("hold", "");
    process& worker = add_worker(first);
    REQUIRE(first.comes_to_hold());
    return worker;
  }

  void ends_as_local(process& run, const words& arguments = command_run) const {
    const ending remote = run.wait();
    const ending local = run_topcut(home, followed_by(arguments, {"--json"}));
    INFO(remote.errors << local.errors);
    CHECK(remote.code == 0);
    CHECK(remote.json().dump() == local.json().dump());
  }

  std::size_t stored_pulls() const {
    return lines_in(run_topcut(home, {"show", "run.db", "--pulls"}).out) - 1;
  }
  std::string address() const { return host + ':' + std::to_string(port); }

  /// A loopback address of this test's own, so that a worker that redials can reach no other test.
  std::string host = "127." + std::to_string(1 + (getpid() >> 16)) + '.' +
                     std::to_string((getpid() >> 8) & 255) + '.' + std::to_string(getpid() & 255);
  int port = 0;
  host_folder home, first, second;
  std::list<process> processes;
};

const words stored_command_run = followed_by(command_run, {"--store=run.db"});

/// A plain TCP connection to a test's own coordinator.
class stray_connection {
public:
  explicit stray_connection(const test_cluster& to) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(static_cast<std::uint16_t>(to.port));
    inet_pton(AF_INET, to.host.c_str(), &address.sin_addr);
    REQUIRE(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0);
  }
  stray_connection(const stray_connection&) = delete;
  stray_connection& operator=(const stray_connection&) = delete;
  ~stray_connection() { close(socket_); }

  void say(const std::string& bytes) const { send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL); }

  bool is_turned_away() const {
    return eventually([&] {
      std::array<char, 256> bytes{};
      const auto size = recv(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT);
      return size == 0 || (size < 0 && errno != EAGAIN);
    });
  }

private:
  int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
};

long peak_kilobytes(const process& subject) {
  const std::string status = read_file("/proc/" + std::to_string(subject.id()) + "/status");
  return std::stol(status.substr(status.find("VmHWM:") + 6));
}

} // namespace

TEST_CASE_METHOD(test_cluster, "cluster: two workers serve each task in turn, with the local result") {
  std::string table = "a,b,c\n";
  for (int item = 0; item < 200; ++item)
    table += std::to_string(item % 2) + (item % 5 == 0 ? ",0," : ",1,") + (item % 7 == 0 ? "1\n" : "0\n");
  home.write("table.csv", table);
  const std::string coins = "seed: 1\narms: {family: linear, count: 9}\npull: bernoulli\n";
  const std::string listed = "seed: 1\ntop: 2\ngoal: maximize\nbudget: 48\narms: [1, 2, 3, 4]\n";
  const std::vector<std::pair<std::string, std::string>> tasks{
      {"run", coins + "top: 3\nconfidence: 0.95"},
      {"run", coins + "top: 3\nbudget: 5000"},
      {"run", coins + "top: 3\nbudget: 50000\nagents: 4\nprotocol: collab"},
      {"run", coins + "select: 3\nconfidence: 0.95"},
      {"run", "seed: 1\ncorrelated: 3\nconfidence: 0.95\npull: {correlation: " +
                  source_path("examples/pump_sensors.csv") + "}"},
      {"run", "seed: 1\ntop: 1\ngoal: maximize\nconfidence: 0.95\npull: {replay: table.csv, layout: wide}"},
      {"run", listed + "pull: {server: ./server}"},
      {"run", listed + "pull: {command: './pull {arm} {seed}'}"},
      {"study", coins + "top: 3\nstudy: {trials: 40, sweep: {budget: [100, 400], arms.count: [6, 12]}}"}};
  for (const auto& [command, scenario] : tasks) {
    INFO(scenario);
    home.write("task.yaml", scenario);
    const bool is_first = port == 0;
    process& run = start({command, "task.yaml"}, 2);
    if (is_first) {
      add_worker(first);
      add_worker(second);
    }
    ends_as_local(run, {command, "task.yaml"});
  }
  // The servers saw the end of their input, and had their moment.
  CHECK(eventually([&] { return first.has("tidied") && second.has("tidied"); }));
}

TEST_CASE_METHOD(test_cluster, "cluster: a run that loses its last worker waits for another") {
  const int signal = GENERATE(SIGKILL, SIGINT);
  process& run = start(stored_command_run);
  process& worker = add_held_worker();
  REQUIRE(eventually([&] { return stored_pulls() == 5; }));
  worker.signal(signal);
  CHECK(worker.wait().code == 128 + signal);
  CHECK(first.loses_its_descendant());
  CHECK(comes_to_say(run, std::string(signal == SIGINT ? "left" : "was lost") + ". No worker is left"));
  add_worker(second);
  ends_as_local(run);
  CHECK(second.pulls_made() == stored_pulls() - 5);
}

TEST_CASE_METHOD(test_cluster, "cluster: a worker that joins in mid-round takes agents at once") {
  process& run = start(command_run);
  add_held_worker();
  second.write("hold", "");
  add_worker(second);
  REQUIRE(comes_to_say(processes.back(), "Joined the run"));
  for (const host_folder* each : {&first, &second})
    std::filesystem::remove(each->path("hold"));
  ends_as_local(run);
  CHECK(second.pulls_made() > 0);
  CHECK(first.pulls_made() + second.pulls_made() == home.pulls_made());
}

TEST_CASE_METHOD(test_cluster, "cluster: a paused worker is lost, and rejoins with no pull counted twice") {
  process& run = start(stored_command_run);
  process& worker = add_held_worker();
  worker.signal(SIGSTOP);
  std::filesystem::remove(first.path("hold"));
  REQUIRE(comes_to_say(run, "was lost"));
  worker.signal(SIGCONT);
  ends_as_local(run);
  CHECK(stored_pulls() == home.pulls_made());
}

TEST_CASE_METHOD(test_cluster, "cluster: a coordinator that was ended resumes with the same worker") {
  const int signal = GENERATE(SIGKILL, SIGINT);
  process& run = start(stored_command_run);
  add_held_worker();
  if (signal == SIGKILL)
    REQUIRE(eventually([&] { return stored_pulls() == 5; }));
  run.signal(signal);
  CHECK(run.wait().code == 128 + signal);
  CHECK(stored_pulls() == 5);
  CHECK(first.loses_its_descendant());
  std::filesystem::remove(first.path("hold"));
  ends_as_local(start({"resume", "run.db"}));
  CHECK(first.pulls_made() == home.pulls_made() + 1);
}

TEST_CASE_METHOD(test_cluster, "cluster: a worker that lacks the program says so, and joins once it has it") {
  process& run = start(command_run);
  const scratch bare;
  process& worker = add_worker(bare, {"--once"});
  REQUIRE(comes_to_say(run, "The run waits for 1 more worker."));
  CHECK_THAT(run.errors(), mentions("cannot take part. `./pull` is no executable file"));
  std::filesystem::rename(bare.write("draft", holding_command), bare.path("pull"));
  ends_as_local(run);
  CHECK(worker.wait().code == 0);
}

TEST_CASE_METHOD(test_cluster, "cluster: a failed pull names its worker, and earlier pulls are stored") {
  process& run = start(stored_command_run);
  first.write("pull", "#!/bin/sh\necho >> made\n[ $(wc -l < made) -le 2 ] && echo 1\n");
  process& worker = add_worker(first, {"--once"});
  const ending end = run.wait();
  CHECK(end.code == 1);
  CHECK_THAT(end.errors, mentions("On worker "));
  CHECK(stored_pulls() == 2);
  CHECK(worker.wait().code == 0);
}

TEST_CASE_METHOD(test_cluster,
                 "cluster: a worker on which no pull works is dropped, and nothing of it is scored") {
  words arguments{"run",         "--top=1",  "--goal=maximize", "--arms=[1, 2, 3, 4]",
                  "--budget=48", "--seed=1", "--no-store",      "--command=sh script {arm} {seed}"};
  const bool scores_failures = GENERATE(false, true);
  if (scores_failures)
    arguments.emplace_back("--on-failure=0");
  // With `on_failure`, the arm that would be best always crashes.
  const std::string script = (scores_failures ? "[ $1 = 4 ] && exit 1\n" : "") + holding_command;
  home.write("script", script);
  first.write("script", script);
  process& run = start(arguments, 2);
  add_worker(first);
  const process& broken = add_worker(second);
  const std::string name = "/" + std::to_string(broken.id());
  ends_as_local(run, arguments);
  CHECK_THAT(run.errors(), mentions(name + " was dropped, as no pull works there"));
  CHECK_THAT(broken.errors(), mentions("The run has dropped this worker"));
}

TEST_CASE_METHOD(test_cluster, "cluster: a run whose own node is broken goes on with its worker") {
  const words arguments{"run",         "--top=1",  "--goal=maximize", "--arms=[1, 2, 3, 4]",
                        "--budget=48", "--seed=1", "--on-failure=0",  "--command=sh script {arm} {seed}"};
  first.write("script", holding_command);
  process& run = start(arguments, 1, 2);
  add_worker(first);
  REQUIRE(comes_to_say(run, "The run's own node was dropped"));
  home.write("script", holding_command);
  ends_as_local(run, arguments);
}

TEST_CASE_METHOD(test_cluster, "cluster: a program that is signalled with its worker has not failed") {
  const words arguments = followed_by(command_run, {"--on-failure=0"});
  process& run = start(followed_by(arguments, {"--store=run.db"}));
  first.write("pull", "#!/bin/sh\nuntil [ -s worker ]; do sleep 0.01; done\nkill $(cat worker) $$\n");
  first.write("worker", std::to_string(add_worker(first).id()));
  REQUIRE(comes_to_say(run, "left"));
  add_worker(second);
  ends_as_local(run, arguments);
}

TEST_CASE_METHOD(test_cluster, "cluster: costs and extras come back from a worker") {
  for (const host_folder* each : {&home, &first})
    each->write("pull", R"sh(#!/bin/sh
echo "{\"value\": $1, \"cost\": 0.$2, \"tokens\": $2, \"answer\": \"Paris\"}")sh");
  process& run = start(stored_command_run);
  add_worker(first);
  ends_as_local(run);
  CHECK(run.wait().json().at("arms").at(0).at("extras").at("tokens") > 0);
  CHECK_THAT(run_topcut(home, {"show", "run.db", "--pulls"}).out, mentions("Paris"));
}

TEST_CASE_METHOD(test_cluster, "cluster: workers pass `max_cost` by no more than a pull each") {
  // Prices rise after the run has planned with them.
  const std::string pull =
      "#!/bin/sh\necho >> made\n[ $(wc -l < made) -le 10 ] && cost=0 || cost=1\n"
      "echo $cost >> costs\necho \"{\\\"value\\\": $(($2 % 7)), \\\"cost\\\": $cost.01}\"\n";
  process& run = start({"run", "--top=1", "--goal=maximize", "--arms=[1, 2, 3, 4]", "--max-cost=20",
                        "--seed=1", "--no-store", "--command=./pull {arm} {seed}"},
                       2);
  for (const host_folder* each : {&first, &second}) {
    each->write("pull", pull);
    add_worker(*each);
  }
  const double reported = run.wait().json().at("cost");
  const std::string costs = first.read("costs") + second.read("costs");
  const double spent =
      static_cast<double>(std::ranges::count(costs, '1')) + 0.01 * static_cast<double>(lines_in(costs));
  CHECK(reported == Approx(spent));
  CHECK(spent >= 18);
  CHECK(spent <= 20 + 2 * 1.01);
}

// AddressSanitizer keeps freed memory, and cannot start under a limit on address space.
#ifndef __SANITIZE_ADDRESS__
TEST_CASE_METHOD(test_cluster, "cluster: a worker needs little memory for one agent's 96 MB of values") {
  home.write("task.yaml",
             "{seed: 1, arms: {family: linear, count: 2}, pull: bernoulli, top: 1, paired: true, "
             "budget: 12000000, rounds: 1, agents: 1}");
  process& run = start({"run", "task.yaml"});
  const process& worker = add_worker(first);
  CHECK(run.wait().json().at("pulls") == 12'000'000);
  CHECK(peak_kilobytes(worker) < 90'000);
}

TEST_CASE_METHOD(test_cluster, "cluster: a worker that cannot make its threads says so, and can be stopped") {
  process& run = start(command_run);
  process worker({"sh", "-c", R"(ulimit -s 1000000; ulimit -v 14000000; exec "$@")", "sh",
                  built_path("topcut"), "worker", "--jobs=32", "--connect=" + address(),
                  "--key=" + home.path("key")},
                 first.path());
  CHECK(comes_to_say(run, "cannot take part. A thread could not be started"));
  worker.signal(SIGTERM);
  CHECK(worker.wait().code >= 128);
}
#endif

TEST_CASE_METHOD(test_cluster, "cluster: stray connections are turned away, and no worker is dropped") {
  process& run = start(command_run);
  add_held_worker();
  run_topcut(second, {"keygen", "other"});
  const ending foreign = run_topcut(second, {"worker", "--key=other", "--connect=" + address()});
  CHECK(foreign.code == 1);
  CHECK_THAT(foreign.errors, mentions("it holds another key"));
  CHECK(comes_to_say(run, "A worker was turned away: it holds another key."));
  for (int count = 0; count < 10; ++count) {
    const stray_connection garbage(*this);
    garbage.say(std::string(4096, static_cast<char>(20 + count)));
    CHECK(garbage.is_turned_away());
    const stray_connection closed_at_once(*this);
  }

  const long before = peak_kilobytes(run);
  std::list<stray_connection> silent;
  while (silent.size() < 200)
    silent.emplace_back(*this);
  add_worker(second);
  CHECK(comes_to_say(processes.back(), "Joined the run"));
  for (const stray_connection& each : silent)
    REQUIRE(each.is_turned_away());
  CHECK(peak_kilobytes(run) < before + before / 4);

  std::filesystem::remove(first.path("hold"));
  ends_as_local(run);
  CHECK_THAT(run.errors(), !mentions("was lost"));
}

TEST_CASE_METHOD(test_cluster, "cluster: a key file is private, and is never overwritten") {
  namespace fs = std::filesystem;
  const std::string key = home.read("key");
  CHECK(fs::status(home.path("key")).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(run_topcut(home, {"keygen", "key"}).code == 2);
  CHECK(home.read("key") == key);
  fs::permissions(home.path("key"), fs::perms::others_read, fs::perm_options::add);
  const ending refused = run_topcut(home, followed_by(command_run, {"--key=key", "--listen=" + address()}));
  CHECK(refused.code == 2);
  CHECK_THAT(refused.errors, mentions("chmod 600"));
}

TEST_CASE("cluster: the example script gives the local result") {
  const scratch folder;
  const std::string scenario = source_path("examples/correlated.yaml");
  const words command{
      "env",   "TOPCUT=" + built_path("topcut"), source_path("examples/local_cluster.sh"), "2", scenario,
      "--json"};
  const ending remote = process(command, folder.path()).wait();
  INFO(remote.errors);
  CHECK(remote.code == 0);
  CHECK(remote.json().dump() == run_topcut(folder, {"run", scenario, "--json"}).json().dump());
}

} // namespace topcut::testing
