// What `stdlib.net` declares as `extern`, with the conventions of runtime/library.h.
// No socket blocks: where one would have to, the failure is `EAGAIN`.
#pragma once

#include "runtime/abi.h"

extern "C" {

/// The numeric addresses of a host, each followed by a NUL. Sets `status` to zero or a failure,
/// and on a failure gives the resolver's words for it.
glen::abi::Str glen_look_up_host(glen::abi::Str host, int32_t* status);
/// The numeric address of one end of a TCP socket, and its port; empty and zero if it has none.
glen::abi::Str glen_socket_address(int32_t descriptor, bool ofPeer, int32_t* port);

/// Gives a descriptor that listens at a numeric address, or else has begun to connect to it.
int32_t glen_open_tcp_socket(glen::abi::Str address, int32_t port, bool listens);
/// The same, for a path.
int32_t glen_open_unix_socket(glen::abi::Str path, bool listens);
/// Zero or a failure, once a connecting socket can be written to.
int32_t glen_connection_status(int32_t descriptor);
/// Gives a descriptor.
int32_t glen_accept(int32_t listener);
/// Gives the number of bytes sent. It raises no `SIGPIPE`.
int32_t glen_send(int32_t descriptor, const char* bytes, int32_t length);
int32_t glen_shut_down_output(int32_t descriptor);
/// Gives another descriptor for the same socket.
int32_t glen_duplicate_socket(int32_t descriptor);

} // extern "C"
