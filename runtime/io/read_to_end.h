// Reading all that is left of a file or a stream.
#pragma once

#include "runtime/text/strings.h"

namespace glen::runtime {

/// Appends to `text`, and gives zero or a negated `errno` value.
int32_t readToEnd(int descriptor, GrowingString& text);

} // namespace glen::runtime
