// Opening and using stream sockets. The standard library does the waiting and the buffering.
#include "runtime/io/descriptors.h"
#include "runtime/net/addresses.h"
#include "runtime/net/library.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

namespace glen::runtime {
namespace {

constexpr int SocketFlags = SOCK_NONBLOCK | SOCK_CLOEXEC;

void enable(int descriptor, int level, int option) {
  const int on = 1;
  setsockopt(descriptor, level, option, &on, sizeof(on));
}

int32_t startListening(int descriptor, SocketAddress& address) {
  // A server that is started again need not wait for its old connections to expire.
  enable(descriptor, SOL_SOCKET, SO_REUSEADDR);
  if (bind(descriptor, address.get(), address.length) != 0) return -errno;
  return resultOrFailure(listen(descriptor, SOMAXCONN));
}

int32_t startConnecting(int descriptor, SocketAddress& address) {
  const int32_t status = resultOrFailure(connect(descriptor, address.get(), address.length));
  return status == -EINPROGRESS ? 0 : status;
}

int32_t openSocket(SocketAddress& address, bool listens) {
  const int family = address.storage.ss_family;
  const int descriptor =
      avoidStandardDescriptors(resultOrFailure(socket(family, SOCK_STREAM | SocketFlags, 0)));
  if (descriptor < 0) return descriptor;
  // A short write goes out at once. Accepted sockets inherit this from their listener.
  if (family != AF_UNIX) enable(descriptor, IPPROTO_TCP, TCP_NODELAY);
  const int32_t status =
      listens ? startListening(descriptor, address) : startConnecting(descriptor, address);
  if (status == 0) return descriptor;
  close(descriptor);
  return status;
}

} // namespace
} // namespace glen::runtime

using namespace glen;
using namespace glen::runtime;

int32_t glen_open_tcp_socket(abi::Str address, int32_t port, bool listens) {
  if (port < 0 || port > UINT16_MAX) return -EINVAL;
  SocketAddress parsed;
  const int32_t status = makeTcpAddress(address, port, parsed);
  return status == 0 ? openSocket(parsed, listens) : status;
}

int32_t glen_open_unix_socket(abi::Str path, bool listens) {
  SocketAddress parsed;
  const int32_t status = makeUnixAddress(path, parsed);
  return status == 0 ? openSocket(parsed, listens) : status;
}

int32_t glen_connection_status(int32_t descriptor) {
  int error = 0;
  socklen_t length = sizeof(error);
  return getsockopt(descriptor, SOL_SOCKET, SO_ERROR, &error, &length) == 0 ? -error : -errno;
}

int32_t glen_accept(int32_t listener) {
  const int32_t result = resultOrFailure(accept4(listener, nullptr, nullptr, SocketFlags));
  // A client that gave up while it was queued is no failure of the listener.
  return result == -ECONNABORTED || result == -EPROTO ? -EAGAIN : avoidStandardDescriptors(result);
}

int32_t glen_send(int32_t descriptor, const char* bytes, int32_t length) {
  return resultOrFailure(static_cast<int32_t>(send(descriptor, bytes, length, MSG_NOSIGNAL)));
}

int32_t glen_shut_down_output(int32_t descriptor) {
  return resultOrFailure(shutdown(descriptor, SHUT_WR));
}

int32_t glen_duplicate_socket(int32_t descriptor) { return duplicate(descriptor); }
