// Types as a debugger should show a variable. DWARF expressions lead it to the data.
#include "codegen/debug/debug_types.h"
#include "runtime/abi.h"

namespace glen::codegen {
namespace {

using namespace llvm::dwarf;
using ir::TypeId;
using ir::TypeKind;
using Steps = SmallVector<uint64_t, 24>;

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
  if (llvm::DIType* sequence = sequenceOf(id)) return {sequence, {}};
  TypeId target = types_.unborrowed(id);
  const ir::Nominal* nominal = types_.nominalOf(target);
  if (!nominal || nominal->kind >= ir::NominalKind::Enum) return {stored(id), {}};
  if (target == id && nominal->name == intern("SharedLocal") &&
      module_.program.isLibrary(*nominal)) {
    Shown value = shown(types_[id].element());
    Steps toValue = Steps() + ToCell + Steps{DW_OP_plus_uconst, sizeof(abi::Header)};
    value.steps.insert(value.steps.begin(), toValue.begin(), toValue.end());
    return value;
  }
  if (module_.program.isLibrary(*nominal)) return {stored(id), {}};
  Shown whole{showStruct(target), {}};
  if (types_.isObject(target)) llvm::append_range(whole.steps, ToLiveCell);
  return whole;
}

llvm::DIType* DebugTypes::showStruct(TypeId id) {
  if (llvm::DIType* known = shownStructs_.lookup(id)) return known;
  llvm::DICompositeType* whole = addStruct(
      types_.name(id), (types_.isObject(id) ? layouts_.cellOf(id) : layouts_.of(id)).size);
  whole->replaceElements(builder_.getOrCreateArray(fieldsOf(id, 0, whole, /*areShown=*/true)));
  return shownStructs_[id] = whole;
}

/// An array that finds its elements from the value's address; null if the type is no sequence.
llvm::DIType* DebugTypes::sequenceOf(TypeId id) {
  const ir::Type& type = types_[types_.unborrowed(id)];
  const ir::Nominal* nominal = types_.nominalOf(types_.unborrowed(id));
  bool isList = nominal && nominal->name == intern("List") && module_.program.isLibrary(*nominal);
  Steps value{DW_OP_push_object_address};
  Steps first;
  Steps count;
  if (id == ir::StrType) {
    first = value + Steps{DW_OP_deref} + loadInt(value, offsetof(abi::Str, offset)) +
            Steps{DW_OP_plus, DW_OP_plus_uconst, sizeof(abi::ArrayHeader)};
    count = loadInt(value, offsetof(abi::Str, length));
  } else if (type.isSpan()) {
    first = value + Steps{DW_OP_deref};
    count = loadInt(value, 2 * sizeof(void*));
  } else if (isList || type.kind == TypeKind::Array || type.kind == TypeKind::SharedArray) {
    Steps cell = type.kind == TypeKind::SharedArray ? value + ToCell : value + ToLiveCell;
    if (isList) cell = cell + Steps{DW_OP_plus_uconst, sizeof(abi::Header)} + ToCell;
    first = cell + Steps{DW_OP_plus_uconst, sizeof(abi::ArrayHeader)};
    count = loadInt(cell, offsetof(abi::Header, typeIdOrLength));
  } else {
    return nullptr;
  }
  llvm::DIType* element = id == ir::StrType
                              ? builder_.createBasicType("char", 8, DW_ATE_unsigned_char)
                              : stored(type.element());
  uint64_t most = MostShownBytes / std::max<uint64_t>(element->getSizeInBits() / 8, 1);
  llvm::Metadata* range = builder_.getOrCreateSubrange(
      builder_.createExpression(atMost(count, std::max<uint64_t>(most, 1))), nullptr, nullptr,
      nullptr);
  return builder_.createArrayType(layouts_.of(id).size * 8, 0, element,
                                  builder_.getOrCreateArray(range),
                                  builder_.createExpression(first));
}

} // namespace glen::codegen
