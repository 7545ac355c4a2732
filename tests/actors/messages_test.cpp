#include "actors/codec.hpp"
#include "actors/node.hpp"
#include "actors/tls.hpp"
#include "stats/stream.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

#include <topcut/cluster.hpp>
#include <topcut/run.hpp>

#include <thread>

#include <sys/socket.h>

namespace topcut {
namespace {

using double_limits = std::numeric_limits<double>;
constexpr std::array awkward_doubles{double_limits::infinity(),
                                     -double_limits::infinity(),
                                     double_limits::quiet_NaN(),
                                     double_limits::denorm_min(),
                                     1e-310,
                                     -0.0,
                                     0.1};

/// Fills every field at random, so that no field that is added later can escape the tests.
template <class T>
void randomize(T& value, stream& random) {
  using codec::is_a;
  if constexpr (std::is_same_v<T, double>) {
    value = awkward_doubles[random.below(awkward_doubles.size())];
  } else if constexpr (codec::scalar<T>) {
    value = static_cast<T>(std::is_enum_v<T> || std::is_same_v<T, bool> ? random.below(2) : random());
  } else if constexpr (codec::sequence<T>) {
    value.resize(random.below(3));
    for (auto& each : value)
      randomize(each, random);
  } else if constexpr (is_a<T, std::map>) {
    randomize(value["key"], random);
  } else if constexpr (is_a<T, std::pair>) {
    randomize(value.first, random);
    randomize(value.second, random);
  } else if constexpr (is_a<T, std::optional>) {
    if (random.below(3) > 0)
      randomize(*(value = typename T::value_type{}), random);
  } else if constexpr (is_a<T, std::shared_ptr>) {
    value = named({"one", "two"});
  } else if constexpr (is_a<T, std::variant>) {
    std::apply(
        [&](auto... kinds) {
          value = std::array<T, sizeof...(kinds)>{kinds...}[random.below(sizeof...(kinds))];
        },
        std::tuple<normal_source, replay_source, table_source, program_source>());
    std::visit([&](auto& held) { randomize(held, random); }, value);
  } else if constexpr (!is_a<T, std::function> && !std::is_empty_v<T>) {
    boost::pfr::for_each_field(value, [&](auto& field) { randomize(field, random); });
  }
}

template <class Check>
void for_random_messages(std::uint64_t seed, Check check) {
  stream random(seed);
  std::tuple<assignments, reports, problem, outcome, step, progress, notice, result, run_failure, stop_runs,
             round_order, round_report, new_arms, arms_part, finished_pulls, proceed, wake_up, shut_down,
             release_worker, worker_dropped, worker_left>
      all;
  std::apply([&](auto&... each) { ((randomize(each, random), check(each)), ...); }, all);
}

/// Two actor systems, with an actor on the far one that sends back whatever it gets.
struct echoing_nodes {
  echoing_nodes() {
    std::array<int, 2> ends{};
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0);
    far.offer(ends[0], caf::actor_cast<round_actor>(own_echo));
    echo = caf::actor_cast<caf::actor>(near.reach(ends[1]));
    REQUIRE(bool(echo));
  }
  ~echoing_nodes() { caf::anon_send_exit(own_echo, caf::exit_reason::user_shutdown); }

  static caf::behavior reflector(caf::event_based_actor* self, int /*unused*/) {
    self->set_default_handler(caf::reflect);
    return {[](int) {}};
  }

  caf::message there_and_back(caf::message sent) {
    caf::scoped_actor self(near.system());
    self->send(echo, std::move(sent));
    return self->dequeue()->move_content_to_message();
  }

  node far{true};
  node near{true};
  caf::actor own_echo = far.system().spawn(reflector, 0);
  caf::actor echo;
};

} // namespace

TEST_CASE_METHOD(echoing_nodes, "messages: each type crosses two actor systems bit for bit") {
  for (std::uint64_t seed = 1; seed <= 20; ++seed)
    for_random_messages(seed, [&]<class T>(const T& sent) {
      const caf::message back = there_and_back(caf::make_message(sent));
      REQUIRE(back.match_elements<T>());
      REQUIRE((wire::encode(back.get_as<T>(0)) == wire::encode(sent)));
    });
  const caf::message back =
      there_and_back(caf::make_message(worker_joined{echo, "name"}, slot_offer{echo, 7, {}, "no"}));
  CHECK((back.get_as<worker_joined>(0).worker == echo));
  CHECK(back.get_as<slot_offer>(1).arms_number == 7);
}

TEST_CASE("messages: damaged bytes are refused, or give a message of the same size") {
  stream random(1);
  for (std::uint64_t seed = 1; seed <= 200; ++seed)
    for_random_messages(seed, [&]<class T>(const T& message) {
      auto bytes = wire::encode(message);
      T read;
      REQUIRE((wire::decode(bytes, read) && wire::encode(read) == bytes));
      if (bytes.empty())
        return;
      REQUIRE_FALSE(wire::decode(std::span(bytes).first(random.below(bytes.size())), read));
      for (int change = 0; change < 5; ++change) {
        bytes[random.below(bytes.size())] = static_cast<char>(random());
        if (wire::decode(bytes, read))
          REQUIRE(wire::encode(read).size() == bytes.size());
      }
    });
}

TEST_CASE("messages: nodes whose messages differ in layout cannot join") {
  CHECK(codec::layout_of<std::vector<batch>>() == "*(i4i8i8)");
  const testing::scratch folder;
  generate_key(folder.path("key"));
  const tls_gate gate(
      "127.0.0.1:0", {folder.path("key"), "topcut 0.0.1"}, [](int) {}, [](const std::string&) {});
  CHECK_THROWS_WITH(serve({.address = gate.address(), .key_file = folder.path("key")}),
                    mentions("it runs topcut 0.0.1, and this is " + wire_version()));
}

TEST_CASE("cluster: a C++ worker pulls with its own function, also for a report of 24 MB") {
  const testing::scratch folder;
  generate_key(folder.path("key"));
  const auto function =
      each_pull([](pull which) { return static_cast<double>(which.arm + scramble(which.seed) % 100); });
  options settings{.top = 1, .budget = 3'000'000, .rounds = 1, .agents = 1, .seed = 1, .paired = true};
  const result local = run(batched_arms(3, function), settings);

  std::jthread worker;
  settings.jobs = 0;
  settings.listen = {"127.0.0.1:0", folder.path("key")};
  settings.on_notice = [&](const std::string& text) {
    if (!text.starts_with("Listening on "))
      return;
    const std::size_t start = text.find("127.");
    worker =
        std::jthread([&, address = text.substr(start, text.find(',') - start)](const std::stop_token& stop) {
          serve({.address = address,
                 .key_file = folder.path("key"),
                 .function = function,
                 .once = true,
                 .stop = stop});
        });
  };
  result remote = run(batched_arms(3, nullptr), settings);
  remote.seconds = local.seconds;
  remote.utilization = local.utilization;
  CHECK(remote.pulls == 3'000'000);
  CHECK((wire::encode(remote) == wire::encode(local)));
}

} // namespace topcut
