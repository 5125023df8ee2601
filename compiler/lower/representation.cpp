#include "lower/representation.h"

#include "runtime/abi.h"

namespace glen::lower {
namespace {

using ir::TypeId;
using ir::TypeKind;

constexpr size_t MostLeaves = 10;

/// The leaves that hold the `word` bytes of an enum from `start`. Where the variants agree on them
/// they are kept, and otherwise the whole word is one leaf.
SmallVector<Leaf, 4> leavesOfWord(ArrayRef<Leaf> ofAllVariants, uint64_t start, uint64_t word) {
  SmallVector<Leaf, 4> inside;
  bool agrees = true;
  for (const Leaf& leaf : ofAllVariants) {
    Scalar stored = leaf.type.stored();
    auto isSame = [&](const Leaf& other) {
      return other.offset == leaf.offset && other.type == stored;
    };
    bool isOutside = leaf.offset >= start + word || leaf.offset + stored.bytes() <= start;
    if (isOutside || llvm::any_of(inside, isSame)) continue;
    bool followsLast =
        inside.empty() || leaf.offset >= inside.back().offset + inside.back().type.bytes();
    agrees &= followsLast && leaf.offset % stored.bytes() == 0 && stored.bytes() <= word;
    inside.push_back({.offset = leaf.offset, .type = stored, .isInEnum = true});
  }
  if (agrees) return inside;
  bool hasPointer = word == Pointer.bytes() &&
                    llvm::any_of(inside, [](const Leaf& leaf) { return leaf.type == Pointer; });
  return {{.offset = start,
           .type = hasPointer ? Pointer : Scalar::integer(word * 8),
           .isInEnum = true}};
}

} // namespace

const Representation& Representations::of(TypeId type) {
  if (const auto& known = known_.grow(type)) return *known;
  auto representation = std::make_unique<Representation>(compute(layouts_.shapeOf(type)));
  if (representation->isInMemory || representation->leaves.size() > MostLeaves)
    *representation = {.isInMemory = true};
  return *(known_[type] = std::move(representation));
}

Scalar Representations::scalarOf(TypeId id) const {
  const ir::Type& type = types_[id];
  if (type.kind == TypeKind::Simd) {
    Scalar vector = scalarOf(type.element());
    vector.lanes = types_[type.arguments[1]].payload;
    return vector;
  }
  if (id == ir::BoolType) return Bool;
  return type.isFloat() ? F64.withBits(type.bits()) : Scalar::integer(type.bits());
}

/// The leaves of a `str`, a `ref` and a span are in the order of `StrValue` and its kin.
Representation Representations::compute(TypeId id) {
  const ir::Type& type = types_[id];
  auto length = [](size_t offset) { return Leaf{.offset = offset, .type = I32, .isLength = true}; };
  if (type.isNumberOrBool() || type.kind == TypeKind::Simd) return {{{0, scalarOf(id)}}};
  if (layouts_.isAddress(id) || type.kind == TypeKind::Pointer) return {{leafOfAddress(id)}};
  if (id == ir::StrType)
    return {{{offsetof(abi::Str, buffer), Pointer},
             length(offsetof(abi::Str, offset)),
             length(offsetof(abi::Str, length))}};
  if (layouts_.isReferenceIntoColumns(id))
    return {{{offsetof(StoredRef, address), Pointer}, {offsetof(StoredRef, guard), I64}}};
  if (type.isRef())
    return {{{offsetof(StoredRef, address), Pointer}, {offsetof(StoredRef, guard), Pointer}}};
  if (type.isSpan())
    return {{{offsetof(StoredSpan, first), Pointer},
             {offsetof(StoredSpan, guard), Pointer},
             length(offsetof(StoredSpan, length))}};

  Representation whole;
  if (layouts_.of(id).size == 0) return whole;
  if (type.kind == TypeKind::FixedArray) {
    uint32_t count = types_[type.arguments[1]].payload;
    whole.isInMemory = count > MostLeaves;
    for (uint32_t index : llvm::seq(whole.isInMemory ? 0 : count))
      addLeaves(whole, type.element(), index * layouts_.of(type.element()).size);
  } else if (types_.isUnion(id)) {
    // Any field may be read later, so every byte of it travels.
    whole.isInMemory = true;
  } else if (types_.is(id, ir::NominalKind::Enum)) {
    addEnumLeaves(whole, id);
  } else {
    TypeId object = placements_.isValue(id) ? id : TypeId();
    for (auto [index, field] : llvm::enumerate(layouts_.fieldsOf(id)))
      addLeaves(whole, field, layouts_.of(id).offsets.front()[index],
                {object, static_cast<uint32_t>(index)});
  }
  return whole;
}

/// An unchecked reference is never in use after its object is gone.
Leaf Representations::leafOfAddress(TypeId type) {
  TypeId object = types_.unborrowed(type);
  Leaf leaf{.type = Pointer};
  if (!types_.isObject(object) || placements_.isChecked(object)) return leaf;
  bool isStruct = types_.is(object, ir::NominalKind::Object);
  leaf.readableBytes = isStruct ? layouts_.ofFields(object).size : abi::SmallestCell;
  leaf.targetAlignment = placements_.isValue(object)
                             ? std::min<size_t>(layouts_.of(object).alignment, abi::Granule)
                             : abi::Granule;
  return leaf;
}

void Representations::addLeaves(Representation& whole, TypeId part, uint64_t offset,
                                Container container) {
  const Representation& inner = of(part);
  whole.isInMemory |= inner.isInMemory;
  for (Leaf leaf : inner.leaves) {
    leaf.offset += offset;
    if (!leaf.container.type) leaf.container = container;
    whole.leaves.push_back(leaf);
  }
}

void Representations::addEnumLeaves(Representation& whole, TypeId type) {
  const Layout& layout = layouts_.of(type);
  Representation fields;
  for (auto [variant, offsets] : llvm::enumerate(layout.offsets))
    for (auto [field, offset] : llvm::zip(types_.fields(type, variant), offsets))
      addLeaves(fields, field, offset);
  auto isVector = [](const Leaf& leaf) { return leaf.type.isVector(); };
  whole.isInMemory =
      fields.isInMemory || llvm::any_of(fields.leaves, isVector) || layout.size > MostLeaves * 8;
  if (whole.isInMemory) return;

  if (layout.tag == Layout::Tag::Stored)
    whole.leaves.push_back({.type = Scalar::integer(layout.tagBytes * 8), .isInEnum = true});
  uint64_t word = std::min<uint64_t>(layout.alignment, Pointer.bytes());
  for (uint64_t start = llvm::alignTo(layout.tagBytes, word); start < layout.size; start += word)
    whole.leaves.append(leavesOfWord(fields.leaves, start, word));
  for (Leaf& leaf : whole.leaves) leaf.overlaysObjects = placements_.holdsValueObject(type);
}

} // namespace glen::lower
