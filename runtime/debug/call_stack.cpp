// What only a program that is built with `-g` carries: its call stack for traps, and gdb's script.
#include "runtime/io/output.h"
#include "runtime/process/traps.h"

#include <cstring>
#include <strings.h>

#include GLEN_BACKTRACE_HEADER

// Kind 4 is Python source, after a line that names it.
asm(R"(
  .pushsection .debug_gdb_scripts, "", @progbits
  .byte 4
  .ascii "glen_printers\n"
  .incbin ")" GLEN_GDB_PRINTERS R"("
  .byte 0
  .popsection
)");

namespace glen::runtime {
namespace {

/// Enough to see what led here, without the whole of a runaway recursion.
constexpr int MostFrames = 50;

struct Listing {
  ErrorMessage& message;
  int frameCount = 0;
};

/// As in the compiler, the extension may be in either case.
bool isGlenSource(const char* path) {
  const char* extension = std::strrchr(path, '.');
  return extension && (strcasecmp(extension, ".glen") == 0 || strcasecmp(extension, ".vale") == 0);
}

/// Says whether to stop. Frames with no line, and those that only pass a call on, are left out.
int listFrame(void* data, uintptr_t /*address*/, const char* file, int line, const char* function) {
  auto& listing = *static_cast<Listing*>(data);
  if (!file || !function || line == 0) return 0;
  const std::string_view name = function;
  const bool passesOn = name.find('#') != std::string_view::npos && !name.starts_with("lambda#");
  if (!isGlenSource(file) || passesOn) return 0;
  if (++listing.frameCount > MostFrames) {
    listing.message << "\n  ...";
    return 1;
  }
  listing.message << "\n  in " << name << " at " << file << ":" << line;
  return 0;
}

/// A stack that cannot be read is not shown; the trap itself has been.
void ignoreError(void* /*data*/, const char* /*message*/, int /*number*/) {}

} // namespace

void appendCallStack(ErrorMessage& message) {
  backtrace_state* state = backtrace_create_state(nullptr, /*threaded=*/0, ignoreError, nullptr);
  Listing listing{message};
  if (state) backtrace_full(state, 0, listFrame, ignoreError, &listing);
}

} // namespace glen::runtime

/// The linker is asked for this name, and so takes this file.
extern "C" [[gnu::used]] void glen_debug_support() {}
