// The traps that the runtime raises itself, and that have no position. abi.h has the others.
#pragma once

#include <cstdint>
#include <optional>

namespace glen::runtime {

[[noreturn]] void trapOutOfMemory();
[[noreturn]] void trapStackOverflow();

class ErrorMessage;
/// Null unless the program was built with `-g`, which links runtime/debug.
[[gnu::weak, gnu::visibility("hidden")]] void appendCallStack(ErrorMessage& message);

/// Where the target of a stale reference was dropped, if that is remembered. Null unless the
/// program notes its drops.
[[gnu::weak, gnu::visibility("hidden")]] std::optional<uint32_t>
findDropSite(const void* reference);

} // namespace glen::runtime
