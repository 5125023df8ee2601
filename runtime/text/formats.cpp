// Insertions with a format. Nothing here allocates.
#include "runtime/text/float_digits.h"
#include "runtime/text/sink.h"
#include "runtime/text/strings.h"

#include <algorithm>
#include <cmath>

namespace glen::runtime {
namespace {

bool startsCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

void appendRun(Sink& sink, std::array<char, 4> character, size_t count) {
  if (character[1] != 0) {
    const std::string_view bytes(character.begin(), std::ranges::find(character, 0));
    for (; count > 0; --count) sink.append(bytes);
    return;
  }
  std::array<char, 32> run;
  run.fill(character[0]);
  for (; count > run.size(); count -= run.size()) sink.append({run.data(), run.size()});
  sink.append({run.data(), count});
}

/// Most counts are zero, and are not worth a call.
void appendRepeated(Sink& sink, std::array<char, 4> character, size_t count) {
  if (count > 0) appendRun(sink, character, count);
}

size_t roomBeside(size_t characters, const Format& format) {
  return std::max<int64_t>(format.width - static_cast<int64_t>(characters), 0);
}

/// `appendContents` writes that many characters.
template <typename Append>
void appendPadded(Sink& sink, size_t characters, const Format& format, char usualAlignment,
                  Append appendContents) {
  const size_t room = roomBeside(characters, format);
  const char alignment = format.alignment != 0 ? format.alignment : usualAlignment;
  size_t before = alignment == '>' ? room : 0;
  if (alignment == '^') before = room / 2;
  appendRepeated(sink, format.fill, before);
  appendContents();
  appendRepeated(sink, format.fill, room - before);
}

/// Zeros go between the sign and the digits, in place of any other padding.
void appendNumber(Sink& sink, std::string_view sign, const FloatText& text, const Format& format) {
  size_t characters = sign.size() + text.digits.size() + text.zeroCount + text.exponent.size();
  const size_t leadingZeros = format.padsWithZeros ? roomBeside(characters, format) : 0;
  appendPadded(sink, characters + leadingZeros, format, '>', [&] {
    if (!sign.empty()) sink.append(sign);
    appendRepeated(sink, {'0'}, leadingZeros);
    sink.append(text.digits);
    appendRepeated(sink, {'0'}, text.zeroCount);
    if (!text.exponent.empty()) sink.append(text.exponent);
  });
}

std::string_view signOf(bool isNegative, const Format& format) {
  if (isNegative) return "-";
  return format.showsPlus ? "+" : "";
}

std::string_view digitsOf(uint64_t bits, char notation, std::array<char, 64>& buffer) {
  if (notation == 0)
    return {buffer.data(), static_cast<size_t>(glen_format_u64(buffer.data(), bits))};
  const char* const alphabet = notation == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
  unsigned digitBits = 4;
  if (notation == 'o') digitBits = 3;
  if (notation == 'b') digitBits = 1;
  char* start = buffer.end();
  do {
    *--start = alphabet[bits & ((1U << digitBits) - 1)];
    bits >>= digitBits;
  } while (bits != 0);
  return {start, buffer.end()};
}

FloatText textOf(double value, bool isSingle, const Format& format, FloatBuffer& buffer) {
  if (format.notation == 'e') return scientificText(value, isSingle, format.precision, buffer);
  if (format.precision >= 0) return fixedText(value, format.precision, buffer);
  const size_t length = isSingle ? glen_format_f32(buffer.data(), static_cast<float>(value))
                                 : glen_format_f64(buffer.data(), value);
  return {{buffer.data(), length}};
}

} // namespace
} // namespace glen::runtime

using namespace glen;
using namespace glen::runtime;

void glen_append_formatted_string(Sink* sink, abi::Str text, Format format) {
  const std::string_view bytes = viewOf(text);
  // Characters past the width and the precision need not be counted.
  const size_t most = format.precision >= 0 ? format.precision : std::max(format.width, 0);
  size_t characters = 0;
  size_t end = 0;
  for (; end < bytes.size() && (characters < most || !startsCharacter(bytes[end])); ++end)
    characters += startsCharacter(bytes[end]) ? 1 : 0;
  appendPadded(*sink, characters, format, '<',
               [&] { sink->append({bytes.data(), format.precision >= 0 ? end : bytes.size()}); });
}

void glen_append_formatted_integer(Sink* sink, uint64_t magnitude, bool isNegative, Format format) {
  std::array<char, 64> buffer;
  appendNumber(*sink, signOf(isNegative, format), {digitsOf(magnitude, format.notation, buffer)},
               format);
}

void glen_append_formatted_float(Sink* sink, double value, bool isSingle, Format format) {
  FloatBuffer buffer;
  const std::string_view sign = std::isnan(value) ? "" : signOf(std::signbit(value), format);
  appendNumber(*sink, sign, textOf(std::fabs(value), isSingle, format, buffer), format);
}
