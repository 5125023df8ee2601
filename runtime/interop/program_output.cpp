// Gives C's `stdout` a buffer as large as Glen's own, so that a program which calls C makes no more
// system calls to print. A library leaves that to its host.
#include "runtime/support/units.h"

#include <array>
#include <cstdio>
#include <unistd.h>

namespace {

constinit std::array<char, 64 * glen::runtime::Kibibyte> buffer = {};

} // namespace

/// The linker is asked for this name, and so takes this file.
extern "C" void glen_buffer_c_output() {
  std::setvbuf(stdout, buffer.data(), isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, buffer.size());
}

/// It runs before any constructor, so C still has the last word.
[[gnu::used, gnu::section(".preinit_array")]] static constinit auto* early = glen_buffer_c_output;
