// Standard output and standard error.
#pragma once

#include "runtime/text/sink.h"

#include <array>
#include <charconv>
#include <concepts>
#include <limits>

namespace glen::runtime {

/// A sink that writes to a descriptor. After a failure it discards what it is given.
class DescriptorSink : public Sink {
public:
  constexpr DescriptorSink(int descriptor, std::span<char> buffer)
      : Sink(buffer, passOnAndAppend), descriptor_(descriptor) {}

  /// Empties the buffer into the descriptor, or into C's stream for it where that is shared.
  void passOn();
  /// As `passOn`, and then flushes C's stream.
  void flush();
  void discard() { cursor = buffer.data(); }
  /// The first failure, as a negated `errno` value, or zero.
  int32_t failure() const { return firstFailure_; }

private:
  static void passOnAndAppend(Sink& sink, std::string_view bytes);
  bool goesThroughC() const;
  void write(std::string_view bytes);

  int descriptor_;
  int32_t firstFailure_ = 0;
};

/// One message on standard error. It follows all earlier output, and no other thread's output can
/// come between its parts. It does not allocate, so it serves for traps and in a signal handler.
class ErrorMessage {
public:
  ErrorMessage();
  ~ErrorMessage();
  ErrorMessage(const ErrorMessage&) = delete;
  ErrorMessage& operator=(const ErrorMessage&) = delete;

  ErrorMessage& operator<<(std::string_view text);

  template <std::integral Integer>
  ErrorMessage& operator<<(Integer value) {
    // Every program has this, so it leaves out the quick paths of `glen_format_u64`.
    using Wide = std::conditional_t<std::is_signed_v<Integer>, int64_t, uint64_t>;
    std::array<char, std::numeric_limits<uint64_t>::digits10 + 2> digits;
    const char* end = std::to_chars(digits.begin(), digits.end(), Wide{value}).ptr;
    return *this << std::string_view(digits.data(), end);
  }

  /// Ends the line and then the process, running nothing more. Of several threads that try to, one
  /// is heard.
  [[noreturn]] void exitWith(int status);

private:
  std::array<char, 1024> buffer_;
  DescriptorSink sink_;
};

/// Flushes standard output, and keeps other threads from printing ever again.
void closeOutput();

/// Ends the program because a standard stream has failed. `action` follows "cannot".
[[noreturn]] void exitOnStreamFailure(std::string_view action, int32_t failure);

} // namespace glen::runtime
