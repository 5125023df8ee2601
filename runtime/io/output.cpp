#include "runtime/io/output.h"

#include "runtime/interop/c_output.h"
#include "runtime/interop/fork.h"
#include "runtime/io/descriptors.h"
#include "runtime/support/mutex.h"
#include "runtime/support/units.h"
#include "runtime/text/strings.h"

#include <csignal>
#include <cstdlib>
#include <mutex>
#include <optional>
#include <unistd.h>

namespace glen::runtime {
namespace {

/// What a shell reports for a program that a closed pipe has killed.
constexpr int ClosedPipeStatus = 128 + SIGPIPE;

/// Guards standard error too, so that the two streams keep their order in one file.
constinit Mutex outputMutex;
constinit std::array<char, 64 * Kibibyte> outputBuffer = {};
constinit DescriptorSink output(STDOUT_FILENO, outputBuffer);
constinit std::optional<bool> outputIsTerminal;

bool isLineBuffered() {
  if (!outputIsTerminal) outputIsTerminal = isatty(STDOUT_FILENO) != 0;
  return *outputIsTerminal;
}

/// C's stream keeps what Glen has printed, if the two share the process, and knows when to write.
bool mustPassOutputOn() {
  return writeCOutput ||
         (isLineBuffered() && output.contents().find('\n') != std::string_view::npos);
}

void exitIfOutputFailed() {
  if (output.failure() == 0) return;
  // The signal is ignored or blocked, or it would have ended the program already.
  if (output.failure() == -EPIPE) _exit(ClosedPipeStatus);
  exitOnStreamFailure("write to standard output", output.failure());
}

} // namespace

void DescriptorSink::passOn() {
  write(contents());
  discard();
}

void DescriptorSink::flush() {
  passOn();
  if (firstFailure_ == 0 && goesThroughC()) firstFailure_ = flushCOutput();
}

bool DescriptorSink::goesThroughC() const { return writeCOutput && descriptor_ == STDOUT_FILENO; }

void DescriptorSink::passOnAndAppend(Sink& sink, std::string_view bytes) {
  auto& self = static_cast<DescriptorSink&>(sink);
  self.passOn();
  if (bytes.size() > self.room()) return self.write(bytes);
  self.append(bytes);
}

void DescriptorSink::write(std::string_view bytes) {
  if (firstFailure_ != 0) return;
  firstFailure_ = goesThroughC() ? writeCOutput(bytes) : writeAll(descriptor_, bytes);
}

ErrorMessage::ErrorMessage() : sink_(STDERR_FILENO, buffer_) {
  outputMutex.lock();
  output.flush();
}

ErrorMessage::~ErrorMessage() {
  sink_.flush();
  outputMutex.unlock();
}

ErrorMessage& ErrorMessage::operator<<(std::string_view text) {
  sink_.append(text);
  return *this;
}

void ErrorMessage::exitWith(int status) {
  sink_.append("\n");
  sink_.flush();
  _exit(status);
}

void closeOutput() {
  outputMutex.lock();
  glen_flush();
}

/// The buffer holds at most a part of what another thread was printing.
void resetOutputAfterFork() {
  output.discard();
  outputMutex.resetAfterFork();
}

void exitOnStreamFailure(std::string_view action, int32_t failure) {
  ErrorMessage message;
  message << "error: cannot " << action << ": " << std::strerror(-failure);
  message.exitWith(EXIT_FAILURE);
}

} // namespace glen::runtime

using namespace glen;
using namespace glen::runtime;

Sink* glen_begin_print() {
  outputMutex.lock();
  return &output;
}

void glen_finish_print(Sink* /*sink*/) {
  if (mustPassOutputOn()) output.passOn();
  exitIfOutputFailed();
  outputMutex.unlock();
}

void glen_print(abi::Str text, bool endsLine) {
  Sink* sink = glen_begin_print();
  sink->append(viewOf(text));
  if (endsLine) sink->append("\n");
  glen_finish_print(sink);
}

void glen_print_bytes(const char* bytes, int32_t length) {
  Sink* sink = glen_begin_print();
  sink->append({bytes, static_cast<size_t>(length)});
  glen_finish_print(sink);
}

void glen_print_error(abi::Str text, bool endsLine) {
  ErrorMessage() << viewOf(text) << (endsLine ? "\n" : "");
}

void glen_flush() {
  const std::lock_guard lock(outputMutex);
  output.flush();
  exitIfOutputFailed();
}
