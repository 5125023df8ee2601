// The externs for strings, the formatting of numbers, and interpolation.
#include "tests/interpreter/access.h"
#include "tests/interpreter/externs.h"
#include "tests/interpreter/formats.h"
#include "tests/interpreter/raw_memory.h"
#include "tests/interpreter/strings.h"

#include "llvm/Support/xxhash.h"

#include <bit>

namespace glen::interpreter {
namespace {

Value fixedText(const ExternCall& call) {
  call.machine.budget.spendSteps(call.bits(1));
  return makeString(call.machine,
                    formatFloat(call.f64(0), /*isSingle=*/false, {.precision = call.bits(1)}));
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

/// Reads an argument of the library's type `Format`, and pays for the text that it asks for.
Format formatAt(const ExternCall& call, size_t index) {
  enum Field : uint8_t { Fill, Width, Precision, Alignment, Notation, ShowsPlus, PadsWithZeros };
  const Value& fields = call.argument(index);
  Format format{.width = static_cast<size_t>(std::max<int64_t>(fields[Width].integer(), 0)),
                .alignment = static_cast<char>(fields[Alignment].bits()),
                .notation = static_cast<char>(fields[Notation].bits()),
                .showsPlus = fields[ShowsPlus].bits() != 0,
                .padsWithZeros = fields[PadsWithZeros].bits() != 0};
  for (uint64_t bytes = fields[Fill].bits(); bytes != 0 || format.fill.empty(); bytes >>= 8)
    format.fill += static_cast<char>(bytes);
  if (fields[Precision].integer() >= 0) format.precision = fields[Precision].bits();
  call.machine.budget.spendSteps(format.width + format.precision.value_or(0));
  return format;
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
  table["glen_append_formatted_string"] = [](const ExternCall& call) {
    return append(call, formatString(call.text(1), formatAt(call, 2)));
  };
  table["glen_append_formatted_integer"] = [](const ExternCall& call) {
    return append(call, formatInteger(call.bits(1), call.bits(2) != 0, formatAt(call, 3)));
  };
  table["glen_append_formatted_float"] = [](const ExternCall& call) {
    return append(call, formatFloat(call.f64(1), call.bits(2) != 0, formatAt(call, 3)));
  };
}

} // namespace

void addTextExterns(ExternTable& table) {
  addStringExterns(table);
  addNumberExterns(table);
  addInterpolationExterns(table);
}

} // namespace glen::interpreter
