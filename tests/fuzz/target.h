// What each target for libFuzzer is written with.
#pragma once

#include "support/common.h"

namespace glen::fuzz {

/// Each target defines this. It returns if the input was handled well, and aborts otherwise.
void tryInput(StringRef input);

inline void require(bool holds, const char* promise) {
  if (!holds) llvm::report_fatal_error(llvm::Twine("a promise is broken: ") + promise);
}

} // namespace glen::fuzz
