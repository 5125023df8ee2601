// The orderly end of a program.
#include "runtime/io/output.h"
#include "runtime/threads/thread_state.h"

#include <cstdlib>

namespace glen::runtime {
namespace {

void reportCheckCounts() {
  const CheckCounts counts = publishCheckCounts();
  ErrorMessage() << "checks: bounds=" << counts.bounds << " generation=" << counts.generation
                 << " allocations=" << counts.allocations << "\n";
}

} // namespace
} // namespace glen::runtime

using namespace glen;
using namespace glen::runtime;

void glen_exit(int32_t status) {
  // This also stops any other iteration of a parallel loop that wants to exit.
  closeOutput();
  if (glen_program.flags & abi::CountChecksFlag) reportCheckCounts();
  std::exit(status);
}
