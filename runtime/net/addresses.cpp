#include "runtime/net/addresses.h"

#include "runtime/net/library.h"
#include "runtime/text/c_string.h"

#include <cstddef>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/un.h>

namespace glen::runtime {
namespace {

using HostText = std::array<char, NI_MAXHOST>;

/// Gives zero or one of the resolver's own errors.
int resolve(abi::Str host, int flags, addrinfo*& found) {
  const CString name(host);
  if (name.failure() || host.length == 0) return EAI_NONAME;
  const addrinfo hints = {.ai_flags = flags, .ai_socktype = SOCK_STREAM};
  return getaddrinfo(name.get(), nullptr, &hints, &found);
}

/// The nearest `errno` value, negated, to an error that the resolver has just given.
int32_t failureOfResolver(int error) {
  if (error == EAI_NONAME || error == EAI_NODATA) return -ENOENT;
  return error == EAI_SYSTEM && errno != 0 ? -errno : -EIO;
}

bool formatHost(const sockaddr* address, socklen_t length, HostText& text) {
  return getnameinfo(address, length, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST) == 0;
}

/// The address is of IPv4 or IPv6, which keep the port in the same place.
in_port_t& portOf(SocketAddress& address) {
  static_assert(offsetof(sockaddr_in, sin_port) == offsetof(sockaddr_in6, sin6_port));
  return reinterpret_cast<sockaddr_in&>(address.storage).sin_port;
}

} // namespace

int32_t makeTcpAddress(abi::Str host, uint16_t port, SocketAddress& result) {
  addrinfo* found = nullptr;
  if (const int error = resolve(host, AI_NUMERICHOST, found)) return failureOfResolver(error);
  result.length = found->ai_addrlen;
  std::memcpy(&result.storage, found->ai_addr, found->ai_addrlen);
  freeaddrinfo(found);
  portOf(result) = htons(port);
  return 0;
}

int32_t makeUnixAddress(abi::Str path, SocketAddress& result) {
  const std::string_view name = viewOf(path);
  sockaddr_un address = {.sun_family = AF_UNIX};
  // An empty path, or one that starts with a NUL, would name a socket that no permissions guard.
  if (name.empty() || name.find('\0') != std::string_view::npos) return -EINVAL;
  if (name.size() >= sizeof(address.sun_path)) return -ENAMETOOLONG;
  copyBytes(address.sun_path, name);
  result.length = sizeof(address);
  std::memcpy(&result.storage, &address, sizeof(address));
  return 0;
}

} // namespace glen::runtime

using namespace glen;
using namespace glen::runtime;

abi::Str glen_look_up_host(abi::Str host, int32_t* status) {
  addrinfo* found = nullptr;
  if (const int error = resolve(host, 0, found)) {
    *status = failureOfResolver(error);
    return copyString(gai_strerror(error));
  }
  GrowingString addresses;
  for (const addrinfo* entry = found; entry; entry = entry->ai_next)
    if (HostText text; formatHost(entry->ai_addr, entry->ai_addrlen, text))
      addresses.append({text.data(), std::strlen(text.data()) + 1});
  freeaddrinfo(found);
  *status = 0;
  return addresses.finish();
}

abi::Str glen_socket_address(int32_t descriptor, bool ofPeer, int32_t* port) {
  SocketAddress address;
  HostText text;
  const auto query = ofPeer ? getpeername : getsockname;
  const bool isKnown = query(descriptor, address.get(), &address.length) == 0 &&
                       address.storage.ss_family != AF_UNIX &&
                       formatHost(address.get(), address.length, text);
  *port = isKnown ? ntohs(portOf(address)) : 0;
  return isKnown ? copyString(text.data()) : emptyString();
}
