// Buffered standard input.
#include "runtime/interop/fork.h"
#include "runtime/io/descriptors.h"
#include "runtime/io/output.h"
#include "runtime/io/read_to_end.h"
#include "runtime/support/mutex.h"
#include "runtime/support/units.h"

#include <mutex>
#include <unistd.h>
#include <utility>

namespace glen::runtime {
namespace {

constinit Mutex inputMutex;
constinit std::array<char, 64 * Kibibyte> inputBuffer = {};
constinit std::string_view unread;

void exitIfFailed(int64_t result) {
  if (result < 0) exitOnStreamFailure("read standard input", static_cast<int32_t>(result));
}

/// Makes `unread` hold something; false at the end of the input.
bool hasInput() {
  if (!unread.empty()) return true;
  // Whoever supplies the input may be waiting for a prompt.
  glen_flush();
  const int64_t count = readSome(STDIN_FILENO, inputBuffer);
  exitIfFailed(count);
  unread = {inputBuffer.data(), static_cast<size_t>(count)};
  return count > 0;
}

std::string_view takeInput(size_t count) {
  const std::string_view taken(unread.data(), count);
  unread.remove_prefix(count);
  return taken;
}

} // namespace

/// If another thread was reading, what is buffered was that thread's.
void resetInputAfterFork() {
  if (!inputMutex.tryLock()) unread = {};
  inputMutex.resetAfterFork();
}

} // namespace glen::runtime

using namespace glen;
using namespace glen::runtime;

int32_t glen_read_input_byte() {
  const std::lock_guard lock(inputMutex);
  return hasInput() ? static_cast<unsigned char>(takeInput(1).front()) : -1;
}

abi::Str glen_read_input_line() {
  const std::lock_guard lock(inputMutex);
  GrowingString line;
  while (hasInput()) {
    const size_t newline = unread.find('\n');
    const bool endsHere = newline != std::string_view::npos;
    line.append(takeInput(endsHere ? newline + 1 : unread.size()));
    if (endsHere) break;
  }
  return line.finish();
}

abi::Str glen_read_all_input() {
  const std::lock_guard lock(inputMutex);
  glen_flush();
  GrowingString text;
  text.append(std::exchange(unread, {}));
  exitIfFailed(readToEnd(STDIN_FILENO, text));
  return text.finish();
}
