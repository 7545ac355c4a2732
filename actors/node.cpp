#include "actors/node.hpp"

#include "actors/actor_thread.hpp"

#include <caf/io/basp_broker.hpp>
#include <caf/io/middleman.hpp>

namespace topcut {
namespace {

/// CAF files a published actor under a port number, though no port is opened here.
constexpr std::uint16_t coordinator_port = 1;

caf::actor_system_config& configured(caf::actor_system_config& config, bool networked) {
  using namespace std::chrono_literals;
  require_system_threads();
  // Work stealing would keep a core busy while a run waits for slow pulls.
  config.set("scheduler.policy", caf::atom("sharing")).set("scheduler.max-threads", 2);
  if (networked) {
    add_message_types(config);
    config.load<caf::io::middleman>();
    config.set("middleman.heartbeat-interval", caf::timespan(1s));
    // The relay judges silence. CAF hears only whole messages, so it would drop a peer that sends a long one.
    config.set("middleman.connection-timeout", caf::timespan(24h));
    // Messages then arrive in the order in which they were sent.
    config.set("middleman.workers", 0);
  }
  return config;
}

caf::actor broker_of(caf::actor_system& system) {
  return system.middleman().named_broker<caf::io::basp_broker>(caf::atom("BASP"));
}

} // namespace

node::node(bool networked) : system_(configured(config_, networked)) {
  release_logger();
}

void node::offer(int socket, const round_actor& coordinator) {
  // No interface is announced, since both ends have already checked that they run the same version.
  caf::anon_send(broker_of(system_), caf::publish_atom_v, system_.middleman().backend().new_scribe(socket),
                 coordinator_port, caf::actor_cast<caf::strong_actor_ptr>(coordinator),
                 std::set<std::string>());
}

round_actor node::reach(int socket) {
  round_actor coordinator;
  const caf::scoped_actor self(system_);
  self->request(broker_of(system_), std::chrono::seconds(5), caf::connect_atom_v,
                system_.middleman().backend().new_scribe(socket), coordinator_port)
      .receive(
          [&](const caf::node_id& /*id*/, const caf::strong_actor_ptr& remote,
              const std::set<std::string>& /*interface*/) {
            coordinator = caf::actor_cast<round_actor>(remote);
          },
          [](const caf::error& /*reason*/) {});
  return coordinator;
}

} // namespace topcut
