// The externs for strings, the formatting of numbers, and interpolation.
#include "tests/interpreter/access.h"
#include "tests/interpreter/externs.h"
#include "tests/interpreter/raw_memory.h"
#include "tests/interpreter/strings.h"

#include "llvm/Support/xxhash.h"

#include <bit>
#include <charconv>
#include <cmath>

namespace glen::interpreter {
namespace {

/// The fewest digits that read back as `value`, with an exponent only if it is far from 1.
template <typename Float>
std::string shortestText(Float value) {
  constexpr int LeastPlainExponent = -4;
  constexpr int GreatestPlainExponent = 15;
  if (std::isnan(value)) return "nan";
  if (std::signbit(value)) return "-" + shortestText(-value);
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

Value fixedText(const ExternCall& call) {
  constexpr size_t LongestWholePart = 320;
  double value = call.f64(0);
  if (!std::isfinite(value)) return makeString(call.machine, shortestText(value));
  call.machine.budget.spendSteps(call.bits(1));
  std::string text(LongestWholePart + call.bits(1), '\0');
  text.resize(
      std::snprintf(text.data(), text.size(), "%.*f", static_cast<int>(call.integer(1)), value));
  return makeString(call.machine, text);
}

/// `strtod` also takes leading space, hexadecimal numbers and a NaN's payload, which Glen does not.
Value parseFloat(const ExternCall& call) {
  std::string text = call.text(0);
  if (text.empty() || text.find_first_of(" \t\n\v\f\rxX(") != std::string::npos)
    return numberValue(false);
  char* end = nullptr;
  double value = std::strtod(text.c_str(), &end);
  store(call.machine, call.pointer(1), numberValue(std::bit_cast<uint64_t>(value)));
  return numberValue(end == text.data() + text.size());
}

Value formatInto(const ExternCall& call, const std::string& text) {
  writeBytes(call.machine, call.pointer(0), text);
  return numberValue(text.size());
}

/// Interpolations never nest, so the sink that the library passes around can be null.
Value beginInterpolation(const ExternCall& call) {
  call.machine.interpolatedText.clear();
  return pointerValue(rawPointerTo({}));
}

Value append(const ExternCall& call, StringRef text) {
  call.machine.interpolatedText += text;
  return {};
}

void addStringExterns(ExternTable& table) {
  table["glen_zeroed_string"] = [](const ExternCall& call) {
    if (call.integer(0) > INT32_MAX) trapTooLong();
    if (call.bits(0) > Budget::MemoryBytes / sizeof(Scalar)) overBudget("memory");
    return makeString(call.machine, std::string(call.bits(0), '\0'));
  };
  table["glen_copy_string"] = [](const ExternCall& call) {
    return makeString(call.machine, call.text(0));
  };
  table["glen_concatenate"] = [](const ExternCall& call) {
    return concatenate(call.machine, call.pointer(0), call.pointer(1));
  };
  table["glen_find_bytes"] = [](const ExternCall& call) {
    size_t index = call.text(0).find(call.text(1));
    return numberValue(index == std::string::npos ? int64_t{-1} : static_cast<int64_t>(index));
  };
  // Unlike a compiled program's, hashes and seeds are the same in every run, so a run repeats.
  table["glen_hash_string"] = [](const ExternCall& call) {
    return numberValue(llvm::xxh3_64bits(call.text(0)));
  };
  table["glen_random_seed"] = [](const ExternCall& call) {
    return numberValue(llvm::xxh3_64bits(std::to_string(++call.machine.seedsGiven)));
  };
}

void addNumberExterns(ExternTable& table) {
  table["glen_format_i64"] = [](const ExternCall& call) {
    return formatInto(call, std::to_string(call.integer(1)));
  };
  table["glen_format_u64"] = [](const ExternCall& call) {
    return formatInto(call, std::to_string(call.bits(1)));
  };
  table["glen_format_f32"] = [](const ExternCall& call) {
    return formatInto(call, shortestText(call.f32(1)));
  };
  table["glen_format_f64"] = [](const ExternCall& call) {
    return formatInto(call, shortestText(call.f64(1)));
  };
  table["glen_fixed"] = fixedText;
  table["glen_parse_f64"] = parseFloat;
}

void addInterpolationExterns(ExternTable& table) {
  table["glen_begin_text"] = beginInterpolation;
  table["glen_begin_print"] = beginInterpolation;
  table["glen_finish_text"] = [](const ExternCall& call) {
    return makeString(call.machine, call.machine.interpolatedText);
  };
  table["glen_finish_print"] = [](const ExternCall& call) {
    llvm::outs() << call.machine.interpolatedText;
    return Value();
  };
  table["glen_append_string"] = [](const ExternCall& call) { return append(call, call.text(1)); };
  table["glen_append_bool"] = [](const ExternCall& call) {
    return append(call, llvm::toStringRef(call.bits(1) != 0));
  };
  table["glen_append_i64"] = [](const ExternCall& call) {
    return append(call, std::to_string(call.integer(1)));
  };
  table["glen_append_u64"] = [](const ExternCall& call) {
    return append(call, std::to_string(call.bits(1)));
  };
  table["glen_append_f32"] = [](const ExternCall& call) {
    return append(call, shortestText(call.f32(1)));
  };
  table["glen_append_f64"] = [](const ExternCall& call) {
    return append(call, shortestText(call.f64(1)));
  };
}

} // namespace

void addTextExterns(ExternTable& table) {
  addStringExterns(table);
  addNumberExterns(table);
  addInterpolationExterns(table);
}

} // namespace glen::interpreter
