#include "tests/interpreter/strings.h"

#include "tests/interpreter/access.h"
#include "tests/interpreter/drops.h"

namespace glen::interpreter {
namespace {

void copyBytes(StringRef bytes, Scalars target) {
  llvm::transform(bytes.bytes(), target.begin(), Scalar::number);
}

Pointer allocateText(Machine& machine, Allocation::Kind kind, StringRef text) {
  Pointer start = allocate(machine, kind, machine.shapes.of(ir::ByteType), text.size());
  copyBytes(text, machine.memory[start.allocation].scalars);
  return start.withLength(text.size());
}

} // namespace

Pointer stringLiteral(Machine& machine, Symbol text) {
  auto [known, isNew] = machine.stringLiterals.try_emplace(text);
  if (isNew) known->second = allocateText(machine, Allocation::Kind::Constant, spelling(text));
  return known->second;
}

Value makeString(Machine& machine, StringRef text) {
  if (text.empty()) return pointerValue(stringLiteral(machine, intern("")));
  return pointerValue(allocateText(machine, Allocation::Kind::Shared, text));
}

Value concatenate(Machine& machine, Pointer left, Pointer right) {
  if (left.length == 0 || right.length == 0) {
    Value whole = pointerValue(right.length == 0 ? left : right);
    retain(machine, machine.shapes.of(ir::StrType), whole);
    return whole;
  }
  Value joined = makeString(machine, readBytes(machine, left) + readBytes(machine, right));
  if (machine.memory[left.allocation].kind == Allocation::Kind::Shared)
    machine.joinedBuffers.unionSets(left.allocation.index,
                                    joined.front().pointer().allocation.index);
  return joined;
}

bool mayOutliveInCompiledCode(Machine& machine, AllocationId id) {
  return llvm::any_of(machine.joinedBuffers.members(id.index),
                      [&](uint32_t other) { return machine.memory[AllocationId(other)].isLive; });
}

std::string readBytes(Machine& machine, Pointer start, size_t count) {
  std::string bytes;
  for (const Scalar& byte : readable(machine, start, count))
    bytes.push_back(static_cast<char>(byte.bits()));
  return bytes;
}

void writeBytes(Machine& machine, Pointer target, StringRef bytes) {
  store(machine, target, llvm::map_to_vector(bytes.bytes(), Scalar::number));
}

} // namespace glen::interpreter
