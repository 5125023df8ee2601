// Interpolated strings. The parts gather in a buffer that the thread keeps, so that the string is
// allocated once, at its exact size.
#include "runtime/heap/heap.h"
#include "runtime/support/units.h"
#include "runtime/text/sink.h"
#include "runtime/text/strings.h"
#include "runtime/threads/thread_state.h"

#include <algorithm>
#include <cstdlib>

namespace glen::runtime {
namespace {

constexpr size_t FirstBufferSize = 1 * Kibibyte;
constexpr size_t LargestKeptBuffer = 64 * Kibibyte;

class TextSink : public Sink {
public:
  constexpr TextSink() : Sink({}, growAndAppend) {}

  abi::Str finish() {
    const abi::Str text = copyString(contents());
    cursor = buffer.data();
    if (buffer.size() > LargestKeptBuffer) freeBuffer();
    return text;
  }

  void freeBuffer() {
    std::free(buffer.data());
    buffer = {};
    cursor = nullptr;
  }

private:
  static void growAndAppend(Sink& sink, std::string_view bytes);

  ThreadCleanup cleanup_;
};

constinit thread_local TextSink textSink;

void TextSink::growAndAppend(Sink& sink, std::string_view bytes) {
  auto& self = static_cast<TextSink&>(sink);
  const size_t used = self.contents().size();
  if (used + bytes.size() > LongestString) glen_trap_too_long();
  const size_t size = std::max(used + bytes.size() + FirstBufferSize, 2 * used);
  void* grown = obtainOrTrap([&] { return std::realloc(self.buffer.data(), size); });
  self.buffer = {static_cast<char*>(grown), size};
  self.cursor = copyBytes(self.buffer.data() + used, bytes);
  self.cleanup_.schedule([] { textSink.freeBuffer(); });
}

} // namespace
} // namespace glen::runtime

using namespace glen;
using namespace glen::runtime;

Sink* glen_begin_text() { return &textSink; }

abi::Str glen_finish_text(Sink* sink) { return static_cast<TextSink*>(sink)->finish(); }

void glen_append_string(Sink* sink, abi::Str text) { sink->append(viewOf(text)); }

void glen_append_bool(Sink* sink, bool value) { sink->append(value ? "true" : "false"); }

void glen_append_i64(Sink* sink, int64_t value) { sink->appendNumber(glen_format_i64, value); }

void glen_append_u64(Sink* sink, uint64_t value) { sink->appendNumber(glen_format_u64, value); }

void glen_append_f32(Sink* sink, float value) { sink->appendNumber(glen_format_f32, value); }

void glen_append_f64(Sink* sink, double value) { sink->appendNumber(glen_format_f64, value); }
