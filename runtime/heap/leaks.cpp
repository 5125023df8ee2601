// The report of `--check-leaks`.
#include "runtime/heap/heap.h"
#include "runtime/io/output.h"

#include "runtime/threads/thread_state.h"
#include <cstdlib>
#include <cstring>

using namespace glen;
using namespace glen::runtime;

int32_t glen_check_leaks(int32_t status, const char* typeNames, uint32_t typeCount) {
  if (runningTaskCount.load(std::memory_order_acquire) > 0) return status;
  const std::span objects(obtainOrTrap([&] {
                            return static_cast<uint64_t*>(
                                std::calloc(typeCount + size_t{1}, sizeof(uint64_t)));
                          }),
                          typeCount);
  const uint64_t count = countLiveCells(objects);
  if (count > 0) {
    ErrorMessage message;
    message << "leak: " << count << (count == 1 ? " cell was" : " cells were") << " never freed\n";
    for (const uint64_t ofType : objects) {
      if (ofType > 0) message << "  " << ofType << " of `" << typeNames << "`\n";
      typeNames += std::strlen(typeNames) + 1;
    }
  }
  std::free(objects.data());
  // A handle's value need not have a cell.
  const auto handles = static_cast<uint64_t>(heldHandleCount.load(std::memory_order_relaxed));
  if (handles > 0)
    ErrorMessage() << "leak: " << handles << (handles == 1 ? " handle was" : " handles were")
                   << " never taken\n";
  return count > 0 || handles > 0 ? abi::LeakStatus : status;
}
