#include "actors/tls.hpp"

#include <topcut/error.hpp>

#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <fmt/core.h>

#include <charconv>
#include <filesystem>
#include <optional>
#include <thread>

namespace topcut {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
using namespace std::chrono_literals;

constexpr auto handshake_time = 5s;
constexpr std::size_t most_pending_handshakes = 256;
constexpr int most_silent_seconds = 10;

/// The key file's certificate is both this end's identity and the only one that it trusts.
asio::ssl::context tls_context(const std::string& key_file) {
  std::error_code missing;
  const auto permissions = std::filesystem::status(key_file, missing).permissions();
  if (missing)
    throw error(fmt::format("The key file {} cannot be read: {}. `topcut keygen` makes one.", key_file,
                            missing.message()));
  if ((permissions & std::filesystem::perms::others_all) != std::filesystem::perms::none)
    throw error(fmt::format("The key file {0} is open to other users, and its holder can run commands on the "
                            "workers. Run `chmod 600 {0}`.",
                            key_file));
  try {
    asio::ssl::context context(asio::ssl::context::tlsv13);
    context.use_certificate_chain_file(key_file);
    context.use_private_key_file(key_file, asio::ssl::context::pem);
    context.load_verify_file(key_file);
    context.set_verify_mode(asio::ssl::verify_peer | asio::ssl::verify_fail_if_no_peer_cert);
    SSL_CTX_set_num_tickets(context.native_handle(), 0);
    return context;
  } catch (const boost::system::system_error&) {
    throw error(fmt::format("{} is no key file that can be read. `topcut keygen` makes one.", key_file));
  }
}

std::pair<std::string, std::string> host_and_port(const std::string& address) {
  const std::size_t colon = address.rfind(':');
  std::uint16_t port = 0;
  const char* const end = address.data() + address.size();
  const auto read = std::from_chars(address.data() + colon + 1, end, port);
  if (colon == std::string::npos || colon == 0 || read.ec != std::errc{} || read.ptr != end)
    throw error(
        fmt::format("The address is \"{}\". Write it as HOST:PORT, such as 127.0.0.1:7400.", address));
  const bool bracketed = address.starts_with('[') && address[colon - 1] == ']';
  return {bracketed ? address.substr(1, colon - 2) : address.substr(0, colon), address.substr(colon + 1)};
}

struct admission {
  int socket = -1;
  std::string problem{};
  bool lasting = false; ///< The other end has another key or another version.
};

/// One connection: the handshake, an exchange of versions, and then bytes in both directions.
class relay : public std::enable_shared_from_this<relay> {
public:
  relay(tcp::socket socket, asio::ssl::context& context, const std::string& wire_version,
        std::function<void(admission)> on_admission)
      : tls_(std::move(socket), context), plain_(tls_.get_executor()),
        deadline_(tls_.get_executor(), handshake_time), on_admission_(std::move(on_admission)) {
    wire_version.copy(our_version_.data(), our_version_.size() - 1);
  }

  void start(asio::ssl::stream_base::handshake_type side) {
    error_code ignored;
    std::ignore = tls_.next_layer().set_option(tcp::no_delay(true), ignored);
    deadline_.async_wait([self = shared_from_this()](error_code cancelled) {
      if (!cancelled && self->on_admission_)
        self->close();
    });
    tls_.async_handshake(side, next(&relay::send_version));
  }

private:
  /// A handler that goes on to `step`, or gives up if the operation failed.
  std::function<void(error_code, std::size_t)> after(void (relay::*step)()) {
    return [self = shared_from_this(), step](error_code failure, std::size_t /*size*/) {
      if (!failure)
        return (*self.*step)();
      const bool foreign = self->keys_differ(failure);
      self->finish_handshake({-1, foreign ? "it holds another key" : failure.message(), foreign});
    };
  }

  /// The worker checks first, so the coordinator learns it from the worker's alert.
  bool keys_differ(error_code failure) {
    return SSL_get_verify_result(tls_.native_handle()) != X509_V_OK ||
           (failure.category() == asio::error::get_ssl_category() &&
            ERR_GET_REASON(static_cast<unsigned long>(failure.value())) == SSL_R_TLSV1_ALERT_UNKNOWN_CA);
  }

  std::function<void(error_code)> next(void (relay::*step)()) {
    return [handler = after(step)](error_code failure) { handler(failure, 0); };
  }

  void send_version() { asio::async_write(tls_, asio::buffer(our_version_), after(&relay::read_version)); }
  void read_version() { asio::async_read(tls_, asio::buffer(their_version_), after(&relay::admit)); }

  void admit() {
    their_version_.back() = 0;
    if (their_version_ != our_version_)
      return finish_handshake(
          {-1, fmt::format("it runs {}, and this is {}", their_version_.data(), our_version_.data()), true});
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      return finish_handshake({-1, std::generic_category().message(errno)});
    plain_.assign({}, ends[0]);
    finish_handshake({ends[1]});
    for (auto& buffer : buffers_)
      buffer.resize(std::size_t{1} << 16U);
    copy(tls_, plain_, buffers_[0]);
    copy(plain_, tls_, buffers_[1]);
    watch_for_silence();
  }

  /// Counts ticks, not time, so that a process that was itself paused does not blame the other end.
  void watch_for_silence() {
    deadline_.expires_after(1s);
    deadline_.async_wait([self = shared_from_this()](error_code /*cancelled*/) {
      if (self->plain_.is_open())
        ++self->silent_seconds_ > most_silent_seconds ? self->close() : self->watch_for_silence();
    });
  }

  void finish_handshake(admission verdict) {
    deadline_.cancel();
    std::exchange(on_admission_, nullptr)(std::move(verdict));
  }

  template <class From, class To>
  void copy(From& from, To& to, std::vector<char>& buffer) {
    from.async_read_some(asio::buffer(buffer), [&, self = shared_from_this()](error_code failure,
                                                                              std::size_t size) {
      if (failure)
        return self->close();
      if constexpr (std::is_same_v<From, decltype(tls_)>)
        self->silent_seconds_ = 0;
      asio::async_write(to, asio::buffer(buffer, size), [&, self](error_code refusal, std::size_t /*size*/) {
        refusal ? self->close() : self->copy(from, to, buffer);
      });
    });
  }

  void close() {
    error_code ignored;
    std::ignore = tls_.next_layer().close(ignored);
    std::ignore = plain_.close(ignored);
  }

  asio::ssl::stream<tcp::socket> tls_;
  asio::local::stream_protocol::socket plain_;
  asio::steady_timer deadline_;
  std::function<void(admission)> on_admission_;
  std::array<char, 64> our_version_{};
  std::array<char, 64> their_version_{};
  std::array<std::vector<char>, 2> buffers_;
  int silent_seconds_ = 0;
};

/// An `io_context` with a thread, which both end with this object.
struct relay_thread {
  asio::io_context io{1};
  std::jthread thread;

  void start() {
    thread = std::jthread([this](const std::stop_token& stop) {
      const std::stop_callback on_stop(stop, [this] { io.stop(); });
      io.run();
    });
  }
};

} // namespace

/// The thread ends first, and the handlers that `relays` then drops still find what is declared above it.
struct tls_gate::state {
  asio::ssl::context context;
  std::string wire_version;
  adopt_socket adopt;
  std::function<void(std::string)> notify;
  relay_thread relays{};
  tcp::acceptor acceptor{relays.io};
  asio::steady_timer pause{relays.io};
  std::string address{};
  std::string last_problem{};
  std::size_t pending = 0;

  void accept() {
    acceptor.async_accept([this](error_code failure, tcp::socket socket) {
      if (!failure && pending < most_pending_handshakes)
        await_first_byte(std::move(socket));
      // An error such as running out of descriptors passes, so the gate waits a moment and goes on.
      pause.expires_after(failure ? 100ms : 0ms);
      pause.async_wait([this](error_code /*cancelled*/) { accept(); });
    });
  }

  /// A silent connection costs only its socket until it is closed.
  void await_first_byte(tcp::socket accepted) {
    ++pending;
    const auto socket = std::make_shared<tcp::socket>(std::move(accepted));
    const auto deadline = std::make_shared<asio::steady_timer>(relays.io, handshake_time);
    deadline->async_wait([socket](error_code /*cancelled*/) { socket->close(); });
    socket->async_wait(tcp::socket::wait_read, [this, socket, deadline](error_code failure) {
      deadline->cancel();
      if (failure || !socket->is_open())
        return finish_handshake({});
      std::make_shared<relay>(std::move(*socket), context, wire_version,
                              std::bind_front(&state::finish_handshake, this))
          ->start(asio::ssl::stream_base::server);
    });
  }

  void finish_handshake(const admission& verdict) {
    --pending;
    if (verdict.socket >= 0)
      adopt(verdict.socket);
    else if (verdict.lasting && std::exchange(last_problem, verdict.problem) != verdict.problem)
      notify(fmt::format("A worker was turned away: {}.", verdict.problem));
  }
};

tls_gate::tls_gate(const std::string& address, const credentials& own, adopt_socket adopt,
                   std::function<void(std::string)> notify)
    : state_(new state{tls_context(own.key_file), own.wire_version, std::move(adopt), std::move(notify)}) {
  const auto [host, port] = host_and_port(address);
  try {
    const tcp::endpoint endpoint =
        *tcp::resolver(state_->relays.io).resolve(host, port, tcp::resolver::passive).begin();
    state_->acceptor = tcp::acceptor(state_->relays.io, endpoint, true);
  } catch (const boost::system::system_error& failure) {
    throw error(fmt::format("topcut cannot listen on {}: {}.", address, failure.code().message()));
  }
  state_->address =
      fmt::format("{}:{}", address.substr(0, address.rfind(':')), state_->acceptor.local_endpoint().port());
  state_->accept();
  state_->relays.start();
}

tls_gate::~tls_gate() {
  state_->relays.thread = {};
}

std::string tls_gate::address() const {
  return state_->address;
}

struct tls_link::state {
  asio::ssl::context context;
  relay_thread relays{};
  int socket = -1;
};

tls_link::tls_link(const std::string& address, const credentials& own, const std::stop_token& stop)
    : state_(new state{tls_context(own.key_file)}) {
  const auto [host, port] = host_and_port(address);
  asio::io_context& io = state_->relays.io;
  error_code unknown;
  const auto endpoints = tcp::resolver(io).resolve(host, port, tcp::resolver::numeric_service, unknown);
  if (unknown)
    throw unreachable(unknown.message());

  std::optional<admission> verdict;
  const auto socket = std::make_shared<tcp::socket>(io);
  asio::async_connect(*socket, endpoints, [&, socket](error_code failure, const tcp::endpoint& /*endpoint*/) {
    if (failure)
      verdict = {-1, failure.message()};
    else
      std::make_shared<relay>(std::move(*socket), state_->context, own.wire_version, [&](admission end) {
        verdict = std::move(end);
      })->start(asio::ssl::stream_base::client);
  });
  const auto deadline = std::chrono::steady_clock::now() + 2 * handshake_time;
  while (!verdict && !stop.stop_requested() && std::chrono::steady_clock::now() < deadline)
    io.run_one_for(100ms);
  if (verdict && verdict->lasting)
    throw run_error(fmt::format("This worker cannot join {}: {}. Give both the same key file and version.",
                                address, verdict->problem));
  if (!verdict || verdict->socket < 0)
    throw unreachable(verdict ? verdict->problem : "no answer");
  state_->socket = verdict->socket;
  state_->relays.start();
}

tls_link::~tls_link() = default;

int tls_link::socket() const {
  return state_->socket;
}

} // namespace topcut
