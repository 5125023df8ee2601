// Types as they lie in memory.
#include "codegen/debug/debug_types.h"
#include "runtime/abi.h"

namespace glen::codegen {
namespace {

namespace dwarf = llvm::dwarf;
using ir::TypeId;
using ir::TypeKind;

constexpr uint64_t Word = 8;
constexpr TypeId U16Type = ir::basicType(TypeKind::U16);
constexpr TypeId U32Type = ir::basicType(TypeKind::U32);

unsigned encodingOf(const ir::Type& type) {
  if (type.kind == TypeKind::Bool) return dwarf::DW_ATE_boolean;
  if (type.isFloat()) return dwarf::DW_ATE_float;
  return type.isSigned() ? dwarf::DW_ATE_signed : dwarf::DW_ATE_unsigned;
}

} // namespace

llvm::DIType* DebugTypes::stored(TypeId id) {
  id = layouts_.shapeOf(id);
  if (llvm::DIType* known = stored_.lookup(id)) return known;
  llvm::DIType* type = describe(id);
  return stored_[id] = type;
}

llvm::DIType* DebugTypes::describe(TypeId id) {
  const ir::Type& type = types_[id];
  uint64_t size = layouts_.of(id).size;
  if (type.isNumberOrBool())
    return builder_.createBasicType(types_.name(id), size * 8, encodingOf(type));
  if (type.kind == TypeKind::Pointer) return pointerTo(stored(type.element()));
  if (type.kind == TypeKind::FixedArray || type.kind == TypeKind::Simd)
    return arrayOf(type.element(), types_[type.arguments[1]].payload);
  llvm::DICompositeType* whole = addStruct(types_.name(id), size);
  if (needsMembers(id))
    pending_.emplace_back(whole, [this, id, whole] { return membersOf(id, whole); });
  return whole;
}

/// A generic type may lead to ever larger ones, of which the program holds only the first few.
bool DebugTypes::needsMembers(TypeId id) {
  return !types_[id].nominal() || types_[id].arguments.empty() || module_.isHeld.grow(id);
}

/// The heap cell that a value of this type points to.
llvm::DIType* DebugTypes::cellOf(TypeId type) {
  llvm::DIType*& cell = cells_[type];
  if (cell) return cell;
  bool isStruct = types_.is(type, ir::NominalKind::Object);
  llvm::DICompositeType* whole =
      addStruct(types_.name(type) + " cell",
                isStruct ? layouts_.cellOf(type).size : sizeof(abi::ArrayHeader));
  if (needsMembers(type))
    pending_.emplace_back(whole, [this, type, whole] { return membersOfCell(type, whole); });
  return cell = whole;
}

llvm::DICompositeType* DebugTypes::addStruct(StringRef name, uint64_t size) {
  return llvm::MDNode::replaceWithDistinct(llvm::TempDICompositeType(
      builder_.createReplaceableCompositeType(dwarf::DW_TAG_structure_type, name, nullptr, nullptr,
                                              0, 0, size * 8, 0, llvm::DINode::FlagZero)));
}

void DebugTypes::finish() {
  while (!pending_.empty()) {
    auto [whole, describeMembers] = std::move(pending_.back());
    pending_.pop_back();
    whole->replaceElements(builder_.getOrCreateArray(describeMembers()));
  }
}

DebugTypes::Members DebugTypes::membersOf(TypeId id, llvm::DICompositeType* whole) {
  const ir::Type& type = types_[id];
  if (id == ir::StrType)
    return {member(whole, "__buffer", 0, pointerTo(stored(ir::ByteType))),
            member(whole, "offset", offsetof(abi::Str, offset), stored(ir::IntType)),
            member(whole, "len", offsetof(abi::Str, length), stored(ir::IntType))};
  if (type.isRef()) return {member(whole, "__place", 0, pointerTo(stored(type.element())))};
  if (type.isSpan())
    return {member(whole, "__first", 0, pointerTo(stored(type.element()))),
            member(whole, "len", 2 * Word, stored(ir::IntType))};
  if (layouts_.isPointer(id)) {
    TypeId target = type.kind == TypeKind::Weak ? type.element() : types_.unborrowed(id);
    return {builder_.createBitFieldMemberType(whole, "__cell", nullptr, 0, abi::GenerationShift, 0,
                                              0, llvm::DINode::FlagZero, pointerTo(cellOf(target))),
            member(whole, "generation", abi::GenerationShift / 8, stored(U16Type))};
  }
  if (types_.is(id, ir::NominalKind::Enum)) return variantsOf(id, whole);
  return type.kind == TypeKind::Tuple || type.nominal() ? fieldsOf(id, 0, whole) : Members();
}

DebugTypes::Members DebugTypes::membersOfCell(TypeId id, llvm::DICompositeType* whole) {
  if (types_.is(id, TypeKind::Array) || types_.is(id, TypeKind::SharedArray))
    return {
        member(whole, "len", offsetof(abi::Header, typeIdOrLength), stored(ir::IntType)),
        member(whole, "__elements", sizeof(abi::ArrayHeader), arrayOf(types_[id].element(), 0))};
  const ir::Nominal* nominal = types_.nominalOf(id);
  if (nominal && nominal->isInterface()) return implementersOf(id, whole);
  return types_.isObject(id) ? fieldsOf(id, 0, whole) : Members();
}

DebugTypes::Members DebugTypes::fieldsOf(TypeId id, uint32_t variant, llvm::DICompositeType* whole,
                                         bool areShown) {
  const mono::Layout& layout = types_.isObject(id) ? layouts_.cellOf(id) : layouts_.of(id);
  const ir::Nominal* nominal = types_.nominalOf(id);
  Members members;
  for (auto [index, field] : llvm::enumerate(types_.fields(id, variant))) {
    std::string name = nominal ? spelling(nominal->variants[variant].fields[index].name).str()
                               : format("_{0}", index);
    llvm::DIType* sequence = areShown ? sequenceOf(field) : nullptr;
    members.push_back(
        member(whole, name, layout.offsets[variant][index], sequence ? sequence : stored(field)));
  }
  return members;
}

/// The variants overlap. An enum with no `__tag` holds the one without fields if `__word` is zero.
DebugTypes::Members DebugTypes::variantsOf(TypeId id, llvm::DICompositeType* whole) {
  const mono::Layout& layout = layouts_.of(id);
  Members cases;
  Members members{nullptr};
  for (auto [index, variant] : llvm::enumerate(types_.nominalOf(id)->variants)) {
    cases.push_back(builder_.createEnumerator(spelling(variant.name), index, /*IsUnsigned=*/true));
    llvm::DICompositeType* payload = addStruct("", layout.size);
    payload->replaceElements(builder_.getOrCreateArray(fieldsOf(id, index, payload)));
    members.push_back(member(whole, spelling(variant.name), 0, payload));
  }
  members.front() = layout.tag == mono::Layout::Tag::Null
                        ? member(whole, "__word", 0, stored(ir::U64Type))
                        : member(whole, "__tag", 0,
                                 enumeration(cases, layout.tagBytes == 1 ? ir::ByteType : U32Type));
  return members;
}

/// A pointer to the cell serves for each struct, of which `__instance` names the true one.
DebugTypes::Members DebugTypes::implementersOf(TypeId interface, llvm::DICompositeType* whole) {
  Members cases;
  Members members{nullptr};
  for (TypeId type : module_.implementers.lookup(interface)) {
    auto* made = module_.constructed.find(type);
    if (made == module_.constructed.end()) continue;
    std::string name = types_.name(type);
    cases.push_back(builder_.createEnumerator(
        name, abi::FirstTypeId + (made - module_.constructed.begin()), true));
    // An empty array marks where the struct is, without making the cell as large as it.
    bool isBoxed = !types_.isObject(type);
    llvm::DIType* marker = builder_.createArrayType(
        0, 0, isBoxed ? stored(type) : cellOf(type),
        builder_.getOrCreateArray(builder_.getOrCreateSubrange(0, int64_t{0})));
    members.push_back(member(whole, name, isBoxed ? sizeof(abi::ArrayHeader) : 0, marker));
  }
  members.front() = member(whole, "__instance", offsetof(abi::Header, typeIdOrLength),
                           enumeration(cases, U32Type));
  return members;
}

llvm::DIDerivedType* DebugTypes::member(llvm::DICompositeType* whole, StringRef name,
                                        uint64_t offset, llvm::DIType* type) {
  return builder_.createMemberType(whole, name, nullptr, 0, type->getSizeInBits(), 0, offset * 8,
                                   llvm::DINode::FlagZero, type);
}

llvm::DIType* DebugTypes::pointerTo(llvm::DIType* type) {
  return builder_.createPointerType(type, Word * 8);
}

llvm::DIType* DebugTypes::arrayOf(TypeId element, uint64_t count) {
  return builder_.createArrayType(
      count * layouts_.of(element).size * 8, 0, stored(element),
      builder_.getOrCreateArray(builder_.getOrCreateSubrange(0, static_cast<int64_t>(count))));
}

llvm::DIType* DebugTypes::enumeration(ArrayRef<llvm::Metadata*> cases, TypeId storage) {
  return builder_.createEnumerationType(nullptr, "", nullptr, 0, types_[storage].bits(), 0,
                                        builder_.getOrCreateArray(cases), stored(storage));
}

} // namespace glen::codegen
