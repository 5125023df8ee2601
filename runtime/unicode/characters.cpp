// The properties of characters that take more than a plain call to utf8proc.
#include "runtime/unicode/library.h"

#include <utf8proc.h>

int32_t glen_fold_char(int32_t code, int32_t* target, int32_t capacity) {
  return static_cast<int32_t>(
      utf8proc_decompose_char(code, target, capacity, UTF8PROC_CASEFOLD, nullptr));
}
