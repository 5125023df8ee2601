#include "tests/interpreter/externs.h"

#include "tests/interpreter/access.h"
#include "tests/interpreter/raw_memory.h"
#include "tests/interpreter/strings.h"

#include <bit>
#include <cmath>

namespace glen::interpreter {
namespace {

template <double (*Function)(double)>
Value applyToOne(const ExternCall& call) {
  return numberValue(std::bit_cast<uint64_t>(Function(call.f64(0))));
}

template <double (*Function)(double, double)>
Value applyToTwo(const ExternCall& call) {
  return numberValue(std::bit_cast<uint64_t>(Function(call.f64(0), call.f64(1))));
}

void addMathExterns(ExternTable& table) {
  table["exp"] = applyToOne<std::exp>;
  table["log"] = applyToOne<std::log>;
  table["log2"] = applyToOne<std::log2>;
  table["log10"] = applyToOne<std::log10>;
  table["sin"] = applyToOne<std::sin>;
  table["cos"] = applyToOne<std::cos>;
  table["tan"] = applyToOne<std::tan>;
  table["asin"] = applyToOne<std::asin>;
  table["acos"] = applyToOne<std::acos>;
  table["atan"] = applyToOne<std::atan>;
  table["tanh"] = applyToOne<std::tanh>;
  table["pow"] = applyToTwo<std::pow>;
  table["atan2"] = applyToTwo<std::atan2>;
  table["hypot"] = applyToTwo<std::hypot>;
}

void addMemoryExterns(ExternTable& table) {
  table["glen_allocate_scratch"] = [](const ExternCall& call) {
    return pointerValue(allocateScratch(call.machine, call.bits(0)));
  };
  table["glen_free_scratch"] = [](const ExternCall& call) {
    freeScratch(call.machine, call.pointer(0));
    return Value();
  };
  table["glen_trap_too_long"] = [](const ExternCall&) -> Value { trapTooLong(); };
  table["memcmp"] = [](const ExternCall& call) {
    std::string left = readBytes(call.machine, call.pointer(0), call.bits(2));
    std::string right = readBytes(call.machine, call.pointer(1), call.bits(2));
    return numberValue(StringRef(left).compare(right));
  };
  table["strlen"] = [](const ExternCall& call) {
    uint64_t length = 0;
    while (readable(call.machine, call.pointer(0).advanced(length), 1).front().bits() != 0)
      ++length;
    return numberValue(length);
  };
  table["memchr"] = [](const ExternCall& call) {
    size_t index = readBytes(call.machine, call.pointer(0), call.bits(2))
                       .find(static_cast<char>(call.bits(1)));
    return pointerValue(index == std::string::npos ? rawPointerTo({})
                                                   : call.pointer(0).advanced(index));
  };
}

ExternTable makeTable() {
  ExternTable table;
  addMathExterns(table);
  addMemoryExterns(table);
  addTextExterns(table);
  addSystemExterns(table);
  addTaskExterns(table);
  return table;
}

} // namespace

double ExternCall::f64(size_t index) const { return std::bit_cast<double>(bits(index)); }

float ExternCall::f32(size_t index) const {
  return std::bit_cast<float>(static_cast<uint32_t>(bits(index)));
}

std::string ExternCall::text(size_t index) const { return readBytes(machine, pointer(index)); }

Value callExtern(Machine& machine, const mono::Instance& callee, ArrayRef<Value> arguments) {
  static const ExternTable table = makeTable();
  auto implementation = table.lookup(spelling(callee.linkName));
  // A program may declare one of these names with any signature.
  if (!implementation || !machine.module.program.isLibrary(callee))
    unsupported(format("the C function `{0}`", callee.linkName));
  return implementation(ExternCall(machine, arguments));
}

} // namespace glen::interpreter
