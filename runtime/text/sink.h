// A buffer that text is formatted into.
#pragma once

#include "runtime/library.h"
#include "runtime/text/copy_bytes.h"

#include <array>
#include <span>

namespace glen::runtime {

/// What happens when the buffer is full is up to a subclass: it may write it out, or grow it.
class Sink {
public:
  void append(std::string_view bytes) {
    if (bytes.size() > room()) return overflow_(*this, bytes);
    cursor = copyBytes(cursor, bytes);
  }

  /// `format` is one of the `glen_format_*` functions.
  template <typename Number>
  void appendNumber(int32_t (*format)(char*, Number), Number value) {
    if (room() >= LongestNumber) {
      cursor += format(cursor, value);
      return;
    }
    std::array<char, LongestNumber> digits;
    append({digits.data(), static_cast<size_t>(format(digits.data(), value))});
  }

  std::string_view contents() const { return {buffer.data(), cursor}; }

protected:
  /// Appends bytes that do not fit.
  using Overflow = void (*)(Sink&, std::string_view);

  constexpr Sink(std::span<char> buffer, Overflow overflow)
      : buffer(buffer), cursor(buffer.data()), overflow_(overflow) {}

  size_t room() const { return buffer.data() + buffer.size() - cursor; }

  std::span<char> buffer;
  char* cursor;

private:
  Overflow overflow_;
};

} // namespace glen::runtime
