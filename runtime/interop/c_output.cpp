#include "runtime/interop/c_output.h"

#include <cerrno>
#include <cstdio>

namespace glen::runtime {
namespace {

/// A stream can fail without setting `errno`, as when C has made it a wide one.
int32_t lastFailure() { return errno != 0 ? -errno : -EIO; }

} // namespace

int32_t writeCOutput(std::string_view bytes) {
  return std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() ? 0 : lastFailure();
}

int32_t flushCOutput() {
  if (std::fflush(stdout) != 0) return lastFailure();
  // One of C's own writes has failed, and Glen's output may have been lost with it.
  return std::ferror(stdout) ? -EIO : 0;
}

} // namespace glen::runtime

/// The linker is asked for this name, and so takes this file.
extern "C" [[gnu::used]] void glen_c_output_support() {}
