// The heap's test mode, `--poison`, in which generated code frees through `glen_free_poisoned`.
#pragma once

#include <cstddef>

namespace glen::runtime {

/// Fills a dead cell. Repeated, it is a negative number, invalid UTF-8 and an address that faults.
inline constexpr std::byte Poison{0xA5};

/// How many of the latest dead cells are kept from reuse.
inline constexpr size_t QuarantineLength = 1024;

inline constexpr int PoisonStatus = 103;

/// Lets the dead cells be used again. Ends the program if one has been written to.
void emptyQuarantine();

} // namespace glen::runtime
