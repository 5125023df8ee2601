// Passing a Glen string to the C library.
#pragma once

#include "runtime/text/copy_bytes.h"
#include "runtime/text/strings.h"

#include <array>
#include <cerrno>
#include <climits>

namespace glen::runtime {

/// A NUL-terminated copy of a path or a name.
class CString {
public:
  explicit CString(abi::Str text) {
    const std::string_view view = viewOf(text);
    if (view.size() >= bytes_.size()) {
      failure_ = -ENAMETOOLONG;
    } else if (view.find('\0') != std::string_view::npos) {
      // C would see only the part before it, which names something else.
      failure_ = -EINVAL;
    } else {
      *copyBytes(bytes_.data(), view) = '\0';
    }
  }

  /// A negated `errno` value if C cannot be given this string, and else zero.
  int32_t failure() const { return failure_; }
  const char* get() const { return bytes_.data(); }

private:
  std::array<char, PATH_MAX> bytes_;
  int32_t failure_ = 0;
};

} // namespace glen::runtime
