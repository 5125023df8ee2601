// Floats with the fewest digits that read back exactly.
#include "runtime/library.h"
#include "runtime/text/copy_bytes.h"

#include "runtime/text/float_digits.h"
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <dragonbox/dragonbox.h>

namespace glen::runtime {
namespace {

/// The powers of ten between which a number is written without an exponent.
constexpr int LeastPlainExponent = -4;
constexpr int GreatestPlainExponent = 15;

// In these functions, `exponent` is the power of ten that the first digit stands for, and the
// result is the end of what was written.

char* writeWithPoint(char* out, std::string_view digits, size_t wholeCount) {
  out = copyBytes(out, {digits.data(), wholeCount});
  digits.remove_prefix(wholeCount);
  *out++ = '.';
  return copyBytes(out, digits);
}

char* writeScientific(char* out, std::string_view digits, int exponent) {
  out = digits.size() == 1 ? copyBytes(out, digits) : writeWithPoint(out, digits, 1);
  *out++ = 'e';
  std::array<char, LongestNumber> power;
  const size_t length = glen_format_i64(power.data(), exponent);
  return copyBytes(out, {power.data(), length});
}

char* writePlain(char* out, std::string_view digits, int exponent) {
  if (exponent < 0) {
    out = copyBytes(out, "0.");
    out = std::fill_n(out, -exponent - 1, '0');
    return copyBytes(out, digits);
  }
  const size_t wholeCount = exponent + 1;
  if (digits.size() > wholeCount) return writeWithPoint(out, digits, wholeCount);
  out = copyBytes(out, digits);
  out = std::fill_n(out, wholeCount - digits.size(), '0');
  return copyBytes(out, ".0");
}

char* writeDecimal(char* out, uint64_t significand, int lastDigitExponent, bool isScientific) {
  std::array<char, LongestNumber> buffer;
  const int32_t digitCount = glen_format_u64(buffer.data(), significand);
  const std::string_view digits(buffer.data(), digitCount);
  const int exponent = lastDigitExponent + digitCount - 1;
  const bool isPlain =
      !isScientific && exponent >= LeastPlainExponent && exponent <= GreatestPlainExponent;
  return isPlain ? writePlain(out, digits, exponent) : writeScientific(out, digits, exponent);
}

template <typename Float>
char* writeFloat(char* out, Float value, bool isScientific = false) {
  if (std::isnan(value)) return copyBytes(out, "nan");
  if (std::signbit(value)) *out++ = '-';
  if (std::isinf(value)) return copyBytes(out, "inf");
  if (value == 0) return copyBytes(out, isScientific ? "0e0" : "0.0");
  const auto decimal = jkj::dragonbox::to_decimal(value);
  return writeDecimal(out, decimal.significand, decimal.exponent, isScientific);
}

} // namespace

FloatText scientificText(double value, bool isSingle, int decimals, FloatBuffer& buffer) {
  char* const start = buffer.data();
  if (decimals < 0 || !std::isfinite(value)) {
    return {{start, isSingle ? writeFloat(start, static_cast<float>(value), /*isScientific=*/true)
                             : writeFloat(start, value, /*isScientific=*/true)}};
  }
  const int significant = std::min(decimals, MostSignificantDecimals);
  const size_t length = std::snprintf(start, buffer.size(), "%.*e", significant, value);
  // C gives the exponent a sign and two digits at least.
  char* const letter = std::find(start, start + length, 'e');
  const size_t exponentLength =
      1 + glen_format_i64(letter + 1, std::strtol(letter + 1, nullptr, 10));
  return {{start, letter}, static_cast<size_t>(decimals - significant), {letter, exponentLength}};
}

} // namespace glen::runtime

using namespace glen::runtime;

int32_t glen_format_f32(char* target, float value) {
  return static_cast<int32_t>(writeFloat(target, value) - target);
}

int32_t glen_format_f64(char* target, double value) {
  return static_cast<int32_t>(writeFloat(target, value) - target);
}
