// What `stdlib.unicode` declares as `extern`, beside utf8proc's own functions.
#pragma once

#include <cstdint>

/// Writes the full case folding of a code point, and gives its length, which is at most three.
extern "C" int32_t glen_fold_char(int32_t code, int32_t* target, int32_t capacity);
