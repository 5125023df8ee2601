#include "lower/memory.h"
#include "ir/bytes.h"

namespace glen::lower {
namespace {

using ir::TypeId;

/// Cells are aligned to a word at most, so no access promises more.
uint8_t alignmentOf(Emitter& emitter, const Address& address) {
  constexpr uint32_t Word = 8;
  bool mayBeCast = !emitter.context.source.castTypes.empty() &&
                   emitter.types.traits(address.type).isPlain &&
                   emitter.representationOf(address.type).isInMemory;
  return address.isPacked || mayBeCast ? 1
                                       : std::min(emitter.layoutOf(address.type).alignment, Word);
}

Access accessOf(Emitter& emitter, const Address& address, Leaf leaf) {
  uint64_t alignment = std::min<uint64_t>(alignmentOf(emitter, address), leaf.type.bytes());
  Access access{.alignment = static_cast<uint8_t>(llvm::MinAlign(alignment, leaf.offset))};
  if (!emitter.context.options.optimizes) return access;
  leaf.isInEnum |= address.isInEnum && !leaf.container.type;
  if (address.isTyped)
    access.aliasClass = emitter.context.aliasClasses.of(leaf, address.container);
  else if (!emitter.function.body.isOnOwnStack(address.pointer))
    access.aliasClass = ValueClass;
  // A view that was cast from another type may have any address.
  if (!emitter.context.source.castTypes.empty() && address.isTyped &&
      access.aliasClass == ValueClass && !leaf.overlaysObjects)
    access.alignment = 1;
  access.frozenIn = address.frozenIn;
  access.readableBytes = leaf.readableBytes;
  access.targetAlignment = leaf.targetAlignment;
  if (leaf.isLength) access.range = Access::Range::NotNegative;
  if (leaf.type == Bool) access.range = Access::Range::ZeroOrOne;
  return access;
}

/// Moves an address on by `offset` bytes of its value.
Address advanced(Emitter& emitter, Address address, uint64_t offset) {
  Columns& columns = address.columns;
  if (!columns.gap) {
    address.pointer = emitter.offsetBy(address.pointer, offset);
    return address;
  }
  uint64_t gapCount = (columns.start + offset) / columns.width;
  columns.start = (columns.start + offset) % columns.width;
  ValueId gaps = emitter.binary(BinaryOp::Multiply, columns.gap, emitter.i64(gapCount));
  address.pointer =
      emitter.offsetBy(emitter.add(Pointer, Offset{address.pointer, gaps, 1, true}), offset);
  return address;
}

ValueId loadLeaf(Emitter& emitter, const Address& address, const Leaf& leaf) {
  ValueId pointer = advanced(emitter, address, leaf.offset).pointer;
  ValueId loaded = emitter.add(leaf.type.stored(), Load{pointer, accessOf(emitter, address, leaf)});
  return emitter.cast(CastKind::TruncateExactly, loaded, leaf.type);
}

void copyByWords(Emitter& emitter, const Address& source, const Address& target) {
  const Layout& layout = emitter.layoutOf(target.type);
  Scalar word = Scalar::integer(layout.alignment * 8);
  for (uint64_t offset = 0; offset < layout.size; offset += layout.alignment)
    emitter.storeScalar(emitter.loadScalar(word, advanced(emitter, source, offset).pointer),
                        advanced(emitter, target, offset).pointer);
}

void copy(Emitter& emitter, const Address& source, const Address& target) {
  if (source.columns.gap || target.columns.gap) return copyByWords(emitter, source, target);
  emitter.add(Void, CopyBytes{.target = target.pointer,
                              .source = source.pointer,
                              .count = emitter.i64(emitter.layoutOf(target.type).size),
                              .targetAlignment = alignmentOf(emitter, target),
                              .sourceAlignment = alignmentOf(emitter, source)});
}

} // namespace

Address addSlot(Emitter& emitter, TypeId type, Symbol name) {
  const Layout& layout = emitter.layoutOf(type);
  ArrayRef<Leaf> leaves = emitter.representationOf(type).leaves;
  bool isOneScalar = leaves.size() == 1 && !leaves.front().isInEnum;
  Scalar contents = isOneScalar ? leaves.front().type.stored() : Void;
  return {emitter.slot(layout.size, layout.alignment, contents, name), type};
}

Address originalOf(Emitter& emitter, const Address& address) {
  if (!emitter.context.layouts.isIndirectSnapshot(address.type)) return address;
  return {.pointer = peek(emitter, address).front(), .type = emitter.types[address.type].element()};
}

Address fieldOf(Emitter& emitter, Address whole, uint32_t index, uint32_t variant) {
  ir::Types& types = emitter.types;
  Layouts& layouts = emitter.context.layouts;
  whole = originalOf(emitter, whole);
  TypeId shape = layouts.shapeOf(whole.type);
  TypeId part = types.project(whole.type, {ir::Projection::Kind::Field, index, variant});
  uint64_t offset = 0;
  if (types.isObject(shape)) {
    offset = layouts.ofFields(shape).offsets.front()[index];
    whole.container = {shape, index};
    whole.isInEnum = false;
  } else if (types.is(shape, ir::TypeKind::FixedArray)) {
    offset = index * layouts.of(part).size;
  } else {
    offset = layouts.of(shape).offsets[variant][index];
  }
  const ir::Nominal* nominal = types.nominalOf(shape);
  whole.isInEnum |= nominal && nominal->kind == ir::NominalKind::Enum;
  whole.isPacked |= nominal && nominal->isPacked;
  whole.isInUnion |= nominal && nominal->isUnion;
  whole.isTyped &= !whole.isInUnion;
  whole.type = part;
  return advanced(emitter, whole, offset);
}

ValueId elementAt(Emitter& emitter, ValueId first, TypeId element, ValueId index, bool isInBounds) {
  const Layout& layout = emitter.layoutOf(element);
  uint64_t stride = emitter.context.placements.hasColumns(element) ? layout.alignment : layout.size;
  return emitter.add(Pointer, Offset{first, index, stride, isInBounds});
}

Value peek(Emitter& emitter, const Address& address) {
  const Representation& representation = emitter.representationOf(address.type);
  if (representation.isInMemory)
    return address.columns.gap ? load(emitter, address) : Value{address.pointer};
  Value value;
  for (const Leaf& leaf : representation.leaves) value.push_back(loadLeaf(emitter, address, leaf));
  return value;
}

Value load(Emitter& emitter, const Address& address) {
  if (!emitter.representationOf(address.type).isInMemory) return peek(emitter, address);
  Address kept = addSlot(emitter, address.type);
  copy(emitter, address, kept);
  return {kept.pointer};
}

void store(Emitter& emitter, const Value& value, const Address& address) {
  const Representation& representation = emitter.representationOf(address.type);
  if (representation.isInMemory && value.front() != address.pointer)
    copy(emitter, {value.front(), address.type}, address);
  for (auto [leaf, part] : llvm::zip(representation.leaves, value)) {
    ValueId stored = emitter.cast(CastKind::ZeroExtend, part, leaf.type.stored());
    ValueId pointer = advanced(emitter, address, leaf.offset).pointer;
    emitter.add(Void, Store{pointer, stored, accessOf(emitter, address, leaf)});
  }
}

void clearPadding(Emitter& emitter, const Address& address) {
  ir::Types& types = emitter.types;
  if (!ir::hasPadding(types, address.type)) return;
  if (types.is(address.type, ir::TypeKind::FixedArray)) {
    ArrayRef<TypeId> arguments = types[address.type].arguments;
    return emitter.countDown(emitter.i32(types[arguments[1]].payload), [&](ValueId index) {
      clearPadding(emitter,
                   {elementAt(emitter, address.pointer, arguments[0], index), arguments[0]});
    });
  }
  const Layout& layout = emitter.layoutOf(address.type);
  uint64_t end = 0;
  auto clearUpTo = [&](uint64_t next) {
    if (next > end)
      emitter.add(Void,
                  ZeroBytes{emitter.offsetBy(address.pointer, end), emitter.i64(next - end), 1});
  };
  for (auto [index, offset] : llvm::enumerate(layout.offsets.front())) {
    Address field = fieldOf(emitter, address, index);
    clearUpTo(offset);
    clearPadding(emitter, field);
    end = offset + emitter.layoutOf(field.type).size;
  }
  clearUpTo(layout.size);
}

Address spill(Emitter& emitter, const Value& value, TypeId type) {
  if (emitter.representationOf(type).isInMemory) return {value.front(), type};
  Address slot = addSlot(emitter, type);
  store(emitter, value, slot);
  return slot;
}

Value borrow(Emitter& emitter, const Address& address) {
  if (!emitter.context.placements.holdsValueObject(address.type)) return load(emitter, address);
  TypeId borrowed = emitter.types.borrow(address.type);
  if (emitter.context.layouts.isReferenceIntoColumns(borrowed))
    return {address.pointer, address.columns.gap ? address.columns.gap : emitter.i64(0)};
  if (emitter.context.layouts.isAddress(borrowed)) return {address.pointer};
  SmallVector<Value> fields;
  for (uint32_t index : llvm::seq<uint32_t>(emitter.types.fields(address.type).size()))
    fields.push_back(borrow(emitter, fieldOf(emitter, address, index)));
  return assemble(emitter, borrowed, 0, fields);
}

ValueId tagOf(Emitter& emitter, const Address& place) {
  Address address = originalOf(emitter, place);
  const Layout& layout = emitter.layoutOf(address.type);
  bool isStored = layout.tag == Layout::Tag::Stored;
  Scalar type = isStored ? Scalar::integer(layout.tagBytes * 8) : Pointer;
  ValueId tag =
      loadLeaf(emitter, address,
               {.type = type,
                .isInEnum = true,
                .overlaysObjects = emitter.context.placements.holdsValueObject(address.type)});
  if (!isStored)
    tag = emitter.compareToZero(layout.nullVariant == 0 ? Comparison::NotEqual : Comparison::Equal,
                                tag);
  return emitter.resize(tag, I32, /*isSigned=*/false);
}

Value assemble(Emitter& emitter, TypeId type, uint32_t variant, ArrayRef<Value> fields) {
  const Layout& layout = emitter.layoutOf(type);
  const Representation& representation = emitter.representationOf(type);
  Value leaves;
  if (!representation.isInMemory && layout.tag == Layout::Tag::None) {
    for (const Value& field : fields) leaves.append(field);
    return leaves;
  }
  // The leaves of an enum cover all its variants, so those that this one lacks need a value.
  Address whole = addSlot(emitter, type);
  for (const Leaf& leaf : representation.leaves) leaves.push_back(emitter.zero(leaf.type));
  if (!leaves.empty()) store(emitter, leaves, whole);
  if (layout.tag == Layout::Tag::Stored)
    emitter.storeScalar(emitter.integer(Scalar::integer(layout.tagBytes * 8), variant),
                        whole.pointer);
  for (auto [index, field] : llvm::enumerate(fields))
    store(emitter, field, fieldOf(emitter, whole, index, variant));
  return peek(emitter, whole);
}

} // namespace glen::lower
