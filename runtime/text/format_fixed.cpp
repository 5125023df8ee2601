// Floats with a given number of decimals. The C library is exact but slow, so it gets only the
// cases that do not fit in 128-bit arithmetic.
#include "runtime/library.h"
#include "runtime/text/copy_bytes.h"
#include "runtime/text/strings.h"

#include "runtime/text/float_digits.h"
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <limits>
#include <optional>

namespace glen::runtime {
namespace {

using Wide = unsigned __int128;

constexpr int SignificandBits = std::numeric_limits<double>::digits;
constexpr int MostQuickDecimals = std::numeric_limits<uint64_t>::digits10;

uint64_t powerOfTen(int exponent) {
  uint64_t power = 1;
  for (int step = 0; step < exponent; ++step) power *= 10;
  return power;
}

/// `value / 2^shift`, with a tie going to the even neighbour. `shift` is from 1 to 127.
Wide shiftAndRound(Wide value, int shift) {
  const Wide quotient = value >> shift;
  const Wide remainder = value - (quotient << shift);
  const Wide half = Wide{1} << (shift - 1);
  const bool roundsUp = remainder > half || (remainder == half && quotient % 2 == 1);
  return roundsUp ? quotient + 1 : quotient;
}

/// The magnitude of a finite value in units of the last decimal, if that is easy to find.
std::optional<uint64_t> countUnits(double value, int decimals) {
  int exponent = 0;
  const double fraction = std::frexp(std::fabs(value), &exponent);
  const auto significand = static_cast<uint64_t>(fraction * (uint64_t{1} << SignificandBits));
  const int shift = SignificandBits - exponent;
  if (decimals > MostQuickDecimals || shift < 1 || shift > 127) return std::nullopt;
  const Wide units = shiftAndRound(Wide{significand} * powerOfTen(decimals), shift);
  if (units > UINT64_MAX) return std::nullopt;
  return static_cast<uint64_t>(units);
}

std::string_view formatUnits(bool isNegative, uint64_t units, int decimals, FloatBuffer& buffer) {
  char* const end = buffer.data() + LongestNumber;
  char* start = end;
  for (int place = 0; units > 0 || place <= decimals; ++place) {
    if (place == decimals && decimals > 0) *--start = '.';
    *--start = static_cast<char>('0' + (units % 10));
    units /= 10;
  }
  if (isNegative) *--start = '-';
  return {start, end};
}

} // namespace

FloatText fixedText(double value, int decimals, FloatBuffer& buffer) {
  if (std::isnan(value)) return {"nan"};
  if (std::isinf(value)) return {value < 0 ? "-inf" : "inf"};
  if (const std::optional<uint64_t> units = countUnits(value, decimals))
    return {formatUnits(std::signbit(value), *units, decimals, buffer)};
  const int significant = std::min(decimals, MostSignificantDecimals);
  const size_t length = std::snprintf(buffer.data(), buffer.size(), "%.*f", significant, value);
  return {{buffer.data(), length}, static_cast<size_t>(decimals - significant)};
}

} // namespace glen::runtime

using namespace glen;
using namespace glen::runtime;

abi::Str glen_fixed(double value, int32_t decimals) {
  FloatBuffer buffer;
  const FloatText parts = fixedText(value, decimals, buffer);
  const abi::Str text = allocateString(parts.digits.size() + parts.zeroCount);
  std::fill_n(copyBytes(bytesOf(text.buffer), parts.digits), parts.zeroCount, '0');
  return text;
}
