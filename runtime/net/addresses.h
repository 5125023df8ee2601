// Between the text of an address and the form that sockets take.
#pragma once

#include "runtime/abi.h"

#include <sys/socket.h>

namespace glen::runtime {

struct SocketAddress {
  sockaddr_storage storage = {};
  socklen_t length = sizeof(storage);

  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }
};

/// `host` is numeric. Gives zero or a failure.
int32_t makeTcpAddress(abi::Str host, uint16_t port, SocketAddress& result);

/// Gives zero or a failure.
int32_t makeUnixAddress(abi::Str path, SocketAddress& result);

} // namespace glen::runtime
