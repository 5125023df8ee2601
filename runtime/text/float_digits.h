// The text of a float in the notations that take a number of decimals.
#pragma once

#include "runtime/library.h"

#include <array>
#include <limits>
#include <string_view>

namespace glen::runtime {

/// The text is `digits`, then `zeroCount` zeros, and then `exponent`.
struct FloatText {
  std::string_view digits;
  size_t zeroCount = 0;
  std::string_view exponent{};
};

/// No double has a non-zero digit further than this after the point.
inline constexpr int MostSignificantDecimals = 1074;
using FloatBuffer = std::array<char, std::numeric_limits<double>::max_exponent10 +
                                         MostSignificantDecimals + LongestNumber>;

/// As C's `%.*f`, but for the sign of a NaN. `decimals` is not negative.
FloatText fixedText(double value, int decimals, FloatBuffer& buffer);
/// As in `1.25e-7`. With negative `decimals`, it has the fewest digits that read back exactly.
FloatText scientificText(double value, bool isSingle, int decimals, FloatBuffer& buffer);

} // namespace glen::runtime
