// Types as they lie in memory.
#include "lower/debug_types.h"
#include "lower/heap.h"
#include "runtime/abi.h"

#include "llvm/BinaryFormat/Dwarf.h"

namespace glen::lower {
namespace {

namespace dwarf = llvm::dwarf;
using ir::TypeId;
using ir::TypeKind;
using Kind = DebugType::Kind;

constexpr TypeId U16Type = ir::basicType(TypeKind::U16);
constexpr TypeId U32Type = ir::basicType(TypeKind::U32);

unsigned encodingOf(const ir::Type& type) {
  if (type.kind == TypeKind::Bool) return dwarf::DW_ATE_boolean;
  if (type.isFloat()) return dwarf::DW_ATE_float;
  return type.isSigned() ? dwarf::DW_ATE_signed : dwarf::DW_ATE_unsigned;
}

} // namespace

DebugTypeId DebugTypes::stored(TypeId id) {
  id = layouts_.shapeOf(id);
  if (DebugTypeId known = stored_.lookup(id)) return known;
  DebugTypeId type = describe(id);
  return stored_[id] = type;
}

DebugTypeId DebugTypes::describe(TypeId id) {
  const ir::Type& type = types_[id];
  uint64_t size = layouts_.of(id).size;
  if (type.isNumberOrBool())
    return described_.add({Kind::Basic, types_.name(id), size, encodingOf(type)});
  if (type.kind == TypeKind::Pointer) return pointerTo(stored(type.element()));
  if (type.kind == TypeKind::FixedArray || type.kind == TypeKind::Simd)
    return arrayOf(stored(type.element()), types_[type.arguments[1]].payload);
  DebugTypeId whole = addStruct(types_.name(id), size);
  if (needsMembers(id)) pending_.emplace_back(whole, [this, id] { return membersOf(id); });
  return whole;
}

/// A generic type may lead to ever larger ones, of which the program holds only the first few.
bool DebugTypes::needsMembers(TypeId id) {
  return !types_[id].nominal() || types_[id].arguments.empty() || source_.isHeld.grow(id);
}

/// The heap cell that a value of this type points to.
DebugTypeId DebugTypes::cellOf(TypeId type) {
  DebugTypeId& cell = cells_[type];
  if (cell) return cell;
  bool isStruct = types_.is(type, ir::NominalKind::Object);
  cell = addStruct(types_.name(type) + " cell",
                   isStruct ? layouts_.cellOf(type).size : sizeof(abi::ArrayHeader));
  if (needsMembers(type)) pending_.emplace_back(cell, [this, type] { return membersOfCell(type); });
  return cell;
}

DebugTypeId DebugTypes::addStruct(std::string name, uint64_t size, Members members) {
  return described_.add({.kind = Kind::Struct,
                         .name = std::move(name),
                         .bytes = size,
                         .members = std::move(members)});
}

void DebugTypes::finish() {
  while (!pending_.empty()) {
    auto [whole, describeMembers] = std::move(pending_.back());
    pending_.pop_back();
    described_[whole].members = describeMembers();
  }
}

DebugTypes::Members DebugTypes::membersOf(TypeId id) {
  const ir::Type& type = types_[id];
  if (id == ir::StrType)
    return {{"__buffer", offsetof(abi::Str, buffer), pointerTo(stored(ir::ByteType))},
            {"offset", offsetof(abi::Str, offset), stored(ir::IntType)},
            {"len", offsetof(abi::Str, length), stored(ir::IntType)}};
  if (type.isRef())
    return {{"__place", offsetof(StoredRef, address), pointerTo(stored(type.element()))}};
  if (type.isSpan())
    return {{"__first", offsetof(StoredSpan, first), pointerTo(stored(type.element()))},
            {"len", offsetof(StoredSpan, length), stored(ir::IntType)}};
  if (layouts_.isIndirectSnapshot(id)) return {{"__place", 0, pointerTo(stored(type.element()))}};
  if (type.kind == TypeKind::Borrow && source_.placements.isValue(type.element()))
    return {{"__object", 0, pointerTo(stored(type.element()))}};
  if (layouts_.isAddress(id)) {
    TypeId target = type.kind == TypeKind::Weak ? type.element() : types_.unborrowed(id);
    return {{"__cell", 0, pointerTo(cellOf(target)), abi::GenerationShift},
            {"generation", abi::GenerationShift / 8, stored(U16Type)}};
  }
  if (types_.is(id, ir::NominalKind::Enum)) return variantsOf(id);
  bool hasFields = type.kind == TypeKind::Tuple || type.kind == TypeKind::Borrow || type.nominal();
  return hasFields ? fieldsOf(id, 0) : Members();
}

DebugTypes::Members DebugTypes::membersOfCell(TypeId id) {
  if (types_.is(id, TypeKind::Array) || types_.is(id, TypeKind::SharedArray))
    return {{"len", offsetof(abi::Header, typeIdOrLength), stored(ir::IntType)},
            {"__elements", sizeof(abi::ArrayHeader), arrayOf(stored(types_[id].element()), 0)}};
  const ir::Nominal* nominal = types_.nominalOf(id);
  if (nominal && nominal->isInterface()) return implementersOf(id);
  return types_.isObject(id) ? fieldsOf(id, 0) : Members();
}

DebugTypes::Members DebugTypes::fieldsOf(TypeId id, uint32_t variant, bool areShown) {
  const Layout& layout = layouts_.ofFields(id);
  const ir::Nominal* nominal = types_.nominalOf(types_.unborrowed(id));
  Members members;
  for (auto [index, field] : llvm::enumerate(layouts_.fieldsOf(id, variant))) {
    std::string name = nominal ? spelling(nominal->variants[variant].fields[index].name).str()
                               : format("_{0}", index);
    DebugTypeId sequence = areShown ? sequenceOf(field) : DebugTypeId();
    members.push_back({name, layout.offsets[variant][index], sequence ? sequence : stored(field)});
  }
  return members;
}

/// The variants overlap. An enum with no `__tag` holds the one without fields if `__word` is zero.
DebugTypes::Members DebugTypes::variantsOf(TypeId id) {
  const Layout& layout = layouts_.of(id);
  Cases cases;
  Members members(1);
  for (auto [index, variant] : llvm::enumerate(types_.nominalOf(id)->variants)) {
    std::string name = spelling(variant.name).str();
    cases.emplace_back(name, index);
    members.push_back({name, 0, addStruct("", layout.size, fieldsOf(id, index))});
  }
  members.front() =
      layout.tag == Layout::Tag::Null
          ? DebugMember{"__word", 0, stored(ir::U64Type)}
          : DebugMember{"__tag", 0,
                        enumeration(cases, layout.tagBytes == 1 ? ir::ByteType : U32Type)};
  return members;
}

/// A pointer to the cell serves for each struct, of which `__instance` names the true one.
DebugTypes::Members DebugTypes::implementersOf(TypeId interface) {
  Cases cases;
  Members members(1);
  for (TypeId type : source_.implementers.lookup(interface)) {
    if (!source_.constructed.contains(type)) continue;
    std::string name = types_.name(type);
    cases.emplace_back(name, typeIds_.of(type));
    // An empty array marks where the struct is, without making the cell as large as it.
    bool isBoxed = !types_.isObject(type);
    members.push_back({name, isBoxed ? sizeof(abi::ArrayHeader) : 0,
                       arrayOf(isBoxed ? stored(type) : cellOf(type), 0)});
  }
  members.front() = {"__instance", offsetof(abi::Header, typeIdOrLength),
                     enumeration(cases, U32Type)};
  return members;
}

DebugTypeId DebugTypes::pointerTo(DebugTypeId type) {
  return described_.add({.kind = Kind::Pointer, .bytes = Pointer.bytes(), .element = type});
}

DebugTypeId DebugTypes::arrayOf(DebugTypeId element, uint64_t count) {
  return described_.add({.kind = Kind::Array,
                         .bytes = count * described_[element].bytes,
                         .element = element,
                         .count = count});
}

DebugTypeId DebugTypes::enumeration(Cases cases, TypeId storage) {
  return described_.add({.kind = Kind::Enumeration,
                         .bytes = layouts_.of(storage).size,
                         .element = stored(storage),
                         .cases = std::move(cases)});
}

} // namespace glen::lower
