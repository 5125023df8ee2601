// Types as a debugger should show a variable. DWARF expressions lead it to the data.
#include "lower/debug_types.h"
#include "runtime/abi.h"

#include "llvm/BinaryFormat/Dwarf.h"

namespace glen::lower {
namespace {

using namespace llvm::dwarf;
using ir::TypeId;
using ir::TypeKind;
using Steps = DebugSteps;

/// gdb refuses to print a larger value at all, and prints far fewer elements than this holds.
constexpr uint64_t MostShownBytes = 32 << 10;

/// From the address of an owner or a reference to that of its cell.
constexpr std::array<uint64_t, 4> ToCell{DW_OP_deref, DW_OP_constu, abi::AddressMask, DW_OP_and};

/// The same, but to address 0 if the cell no longer has the reference's generation.
constexpr std::array<uint64_t, 14> ToLiveCell{
    DW_OP_deref, DW_OP_dup,  DW_OP_constu,     abi::AddressMask,
    DW_OP_and,   DW_OP_swap, DW_OP_constu,     abi::GenerationShift,
    DW_OP_shr,   DW_OP_over, DW_OP_deref_size, sizeof(uint16_t),
    DW_OP_eq,    DW_OP_mul};

Steps operator+(Steps steps, ArrayRef<uint64_t> more) {
  llvm::append_range(steps, more);
  return steps;
}

Steps loadInt(const Steps& base, uint64_t offset) {
  return base + Steps{DW_OP_plus_uconst, offset, DW_OP_deref_size, sizeof(int32_t)};
}

/// `most + (count - most) * (count - most < 0)`, as LLVM has no branch in its expressions.
Steps atMost(const Steps& count, uint64_t most) {
  return count + Steps{DW_OP_constu, most,      DW_OP_minus,       DW_OP_dup, DW_OP_lit0,
                       DW_OP_lt,     DW_OP_mul, DW_OP_plus_uconst, most};
}

} // namespace

DebugTypes::Shown DebugTypes::shown(TypeId id) {
  if (types_[id].isRef()) {
    Shown target = shown(types_[id].element());
    target.steps.insert(target.steps.begin(), DW_OP_deref);
    return target;
  }
  if (DebugTypeId sequence = sequenceOf(id)) return {sequence, {}};
  TypeId target = types_.unborrowed(id);
  const ir::Nominal* nominal = types_.nominalOf(target);
  if (!nominal || nominal->kind >= ir::NominalKind::Enum) return {stored(id), {}};
  if (target == id && types_[id].nominal() == source_.program.sharedLocal) {
    Shown value = shown(types_[id].element());
    Steps toValue = stepsToObject(id) + Steps{DW_OP_plus_uconst, firstFieldOf(id)};
    value.steps.insert(value.steps.begin(), toValue.begin(), toValue.end());
    return value;
  }
  if (source_.program.isLibrary(*nominal)) return {stored(id), {}};
  if (types_.isObject(target)) return {showStruct(target), stepsToObject(id)};
  return {showStruct(layouts_.shapeOf(id)), {}};
}

/// From the address of an owner or a reference to that from which its fields' offsets count.
Steps DebugTypes::stepsToObject(TypeId id) {
  if (source_.placements.isValue(id)) return {};
  return source_.placements.isChecked(types_.unborrowed(id)) ? Steps() + ToLiveCell
                                                             : Steps{DW_OP_deref};
}

DebugTypeId DebugTypes::showStruct(TypeId id) {
  if (DebugTypeId known = shownStructs_.lookup(id)) return known;
  uint64_t size = layouts_.ofFields(id).size;
  DebugTypeId whole = addStruct(types_.name(id), size, fieldsOf(id, 0, /*areShown=*/true));
  return shownStructs_[id] = whole;
}

/// An array that finds its elements from the value's address; absent if the type is no sequence.
DebugTypeId DebugTypes::sequenceOf(TypeId id) {
  const ir::Type& type = types_[types_.unborrowed(id)];
  const ir::Nominal* nominal = types_.nominalOf(types_.unborrowed(id));
  bool isList = nominal && nominal->name == intern("List") && source_.program.isLibrary(*nominal);
  Steps value{DW_OP_push_object_address};
  Steps first;
  Steps count;
  if (id == ir::StrType) {
    first = value + Steps{DW_OP_deref} + loadInt(value, offsetof(abi::Str, offset)) +
            Steps{DW_OP_plus, DW_OP_plus_uconst, sizeof(abi::ArrayHeader)};
    count = loadInt(value, offsetof(abi::Str, length));
  } else if (type.isSpan()) {
    first = value + Steps{DW_OP_plus_uconst, offsetof(StoredSpan, first), DW_OP_deref};
    count = loadInt(value, offsetof(StoredSpan, length));
  } else if (isList || type.kind == TypeKind::Array || type.kind == TypeKind::SharedArray) {
    Steps cell = type.kind == TypeKind::SharedArray ? value + ToCell : value + stepsToObject(id);
    if (isList)
      cell = cell + Steps{DW_OP_plus_uconst, firstFieldOf(types_.unborrowed(id))} + ToCell;
    first = cell + Steps{DW_OP_plus_uconst, sizeof(abi::ArrayHeader)};
    count = loadInt(cell, offsetof(abi::Header, typeIdOrLength));
  } else {
    return {};
  }
  DebugTypeId element =
      id == ir::StrType ? described_.add({DebugType::Kind::Basic, "char", 1, DW_ATE_unsigned_char})
                        : stored(type.element());
  uint64_t most = MostShownBytes / std::max<uint64_t>(described_[element].bytes, 1);
  return described_.add({.kind = DebugType::Kind::Sequence,
                         .bytes = layouts_.of(id).size,
                         .element = element,
                         .first = first,
                         .length = atMost(count, std::max<uint64_t>(most, 1))});
}

} // namespace glen::lower
