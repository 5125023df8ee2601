#include "tests/interpreter/formats.h"

#include "llvm/ADT/APInt.h"

#include <charconv>
#include <cmath>

namespace glen::interpreter {
namespace {

template <typename Float>
std::string shortestTextOf(Float value) {
  constexpr int LeastPlainExponent = -4;
  constexpr int GreatestPlainExponent = 15;
  if (std::isnan(value)) return "nan";
  if (std::signbit(value)) return "-" + shortestTextOf(-value);
  if (std::isinf(value)) return "inf";

  std::array<char, 32> buffer;
  char* end = std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::scientific).ptr;
  auto [significand, power] = StringRef(buffer.data(), end - buffer.data()).split('e');
  int exponent = std::stoi(power.str());
  if (exponent < LeastPlainExponent || exponent > GreatestPlainExponent)
    return format("{0}e{1}", significand, exponent);

  std::string digits = significand.str();
  std::erase(digits, '.');
  if (exponent < 0) return "0." + std::string(-exponent - 1, '0') + digits;
  size_t wholeDigits = exponent + 1;
  digits.resize(std::max(digits.size(), wholeDigits + 1), '0');
  return digits.insert(wholeDigits, ".");
}

/// `precision` is the number of decimals, or is absent for the fewest that read back as `value`.
template <typename Float>
std::string textIn(std::chars_format notation, Float value, std::optional<size_t> precision) {
  constexpr size_t LongestWithoutDecimals = 320;
  std::string text(LongestWithoutDecimals + precision.value_or(0), '\0');
  char* limit = text.data() + text.size();
  auto [end, error] =
      precision ? std::to_chars(text.data(), limit, value, notation, static_cast<int>(*precision))
                : std::to_chars(text.data(), limit, value, notation);
  text.resize(end - text.data());
  return text;
}

template <typename Float>
std::string unsignedText(Float magnitude, const Format& layout) {
  if (!std::isfinite(magnitude)) return shortestText(magnitude);
  if (layout.notation == 'e') {
    std::string text = textIn(std::chars_format::scientific, magnitude, layout.precision);
    auto [significand, exponent] = StringRef(text).split('e');
    return format("{0}e{1}", significand, std::stoi(exponent.str()));
  }
  return layout.precision ? textIn(std::chars_format::fixed, magnitude, layout.precision)
                          : shortestText(magnitude);
}

/// Where each character starts, which is at every byte but UTF-8's continuation bytes.
std::vector<size_t> characterStarts(StringRef text) {
  std::vector<size_t> starts;
  for (auto [offset, byte] : llvm::enumerate(text.bytes()))
    if (byte >> 6 != 0b10) starts.push_back(offset);
  return starts;
}

std::string repeated(StringRef text, size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

std::string padded(StringRef text, const Format& format, char usualAlignment) {
  size_t missing = format.width - std::min(format.width, characterStarts(text).size());
  auto withLeft = [&](size_t left) {
    return repeated(format.fill, left) + text.str() + repeated(format.fill, missing - left);
  };
  switch (format.alignment != 0 ? format.alignment : usualAlignment) {
    case '<': return withLeft(0);
    case '^': return withLeft(missing / 2);
    default: return withLeft(missing);
  }
}

std::string paddedNumber(bool isNegative, StringRef digits, const Format& format) {
  std::string text;
  if (isNegative || (format.showsPlus && digits != "nan")) text = isNegative ? "-" : "+";
  if (format.padsWithZeros && format.width > text.size() + digits.size())
    text.resize(format.width - digits.size(), '0');
  return padded(text + digits.str(), format, '>');
}

unsigned radixOf(char notation) {
  switch (notation) {
    case 'b': return 2;
    case 'o': return 8;
    case 'x':
    case 'X': return 16;
    default: return 10;
  }
}

} // namespace

std::string shortestText(float value) { return shortestTextOf(value); }
std::string shortestText(double value) { return shortestTextOf(value); }

std::string formatString(StringRef text, const Format& format) {
  std::vector<size_t> starts = characterStarts(text);
  if (format.precision && *format.precision < starts.size())
    text = text.take_front(starts[*format.precision]);
  return padded(text, format, '<');
}

std::string formatInteger(uint64_t magnitude, bool isNegative, const Format& format) {
  std::string digits =
      llvm::toString(llvm::APInt(64, magnitude), radixOf(format.notation), /*Signed=*/false,
                     /*formatAsCLiteral=*/false, /*UpperCase=*/format.notation == 'X');
  return paddedNumber(isNegative, digits, format);
}

std::string formatFloat(double value, bool isSingle, const Format& format) {
  double magnitude = std::fabs(value);
  return paddedNumber(std::signbit(value) && !std::isnan(value),
                      isSingle ? unsignedText(static_cast<float>(magnitude), format)
                               : unsignedText(magnitude, format),
                      format);
}

} // namespace glen::interpreter
