#pragma once

// TLS 1.3 in front of CAF. Both ends must hold the same key file and run the same version. CAF opens no port:
// it gets one end of a socket pair for each connection that has passed. A connection that brings no byte for
// 10 s is closed.

#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <stop_token>
#include <string>

namespace topcut {

/// What both ends of a connection must have in common.
struct credentials {
  std::string key_file;
  std::string wire_version; ///< Up to 63 characters.
};

/// Takes over a descriptor that carries a connection's plain bytes. It is called on the relay's thread.
using adopt_socket = std::function<void(int)>;

/// Accepts workers until it is destroyed, which closes their connections.
class tls_gate {
public:
  /// Throws `error` if the key file or the address cannot be used.
  tls_gate(const std::string& address, const credentials& own, adopt_socket adopt,
           std::function<void(std::string)> notify);
  ~tls_gate();

  /// HOST:PORT, with the port that the system chose if it was given as 0.
  std::string address() const;

private:
  struct state;
  std::unique_ptr<state> state_;
};

/// The coordinator could not be reached, but may be later.
struct unreachable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A worker's connection, which lasts until this is destroyed.
class tls_link {
public:
  /// Throws `unreachable`, or `error` for a fault that trying again would not mend.
  tls_link(const std::string& address, const credentials& own, const std::stop_token& stop);
  ~tls_link();

  /// The descriptor for the plain bytes. The caller takes it over.
  int socket() const;

private:
  struct state;
  std::unique_ptr<state> state_;
};

} // namespace topcut
